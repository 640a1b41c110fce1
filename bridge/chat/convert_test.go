package chat

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

var start = Position{SessionID: "00000000-0000-4000-8000-000000000001", Directory: "/project"}

func pi(t *testing.T, text string) *PiMessage {
	t.Helper()
	var m PiMessage
	if err := Decode([]byte(text), &m); err != nil {
		t.Fatal(err)
	}
	return &m
}

func encode(t *testing.T, m Message) string {
	t.Helper()
	data, err := json.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// expect checks the JSON that a client gets at each path; "" means absent.
func expect(t *testing.T, m Message, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := gjson.Get(encode(t, m), path).Raw; got != value {
			t.Errorf("%s is %s, want %s", path, got, value)
		}
	}
}

func reply(stopReason string) string {
	return `{"role":"assistant","provider":"acme","model":"m1","timestamp":1000,"stopReason":"` + stopReason + `",
		"usage":{"input":7,"output":5,"reasoning":2,"cacheRead":1,"cost":{"total":0.5}},
		"content":[{"type":"thinking","thinking":""},
			{"type":"toolCall","id":"a","name":"edit","arguments":{"path":"x.go","edits":[{"oldText":"1","newText":"2"}]}},
			{"type":"toolCall","id":"b","name":"bash","arguments":{"command":"false"}}]}`
}

func TestPromptCarriesItsImagesAndSelectionsButNotTheHiddenDetail(t *testing.T) {
	m := start.Convert(pi(t, `{"role":"user","content":[{"type":"text","text":"hi"},{"type":"image","mimeType":"image/png","data":"QQ=="}],
		"easelSelection":{"version":1,"text":"hidden table","selections":[{"path":"/a"}]}}`))
	expect(t, m, map[string]string{
		"info.selections.#.path": `["/a"]`, "info.model.modelID": `""`, "info.parentID": "",
		"parts.#.type": `["text","file"]`, "parts.1.url": `"data:image/png;base64,QQ=="`,
	})
	if strings.Contains(encode(t, m), "hidden table") {
		t.Error("the hidden detail is served")
	}
}

func TestStoredMentionsOpenWithAndWithoutTheirOriginal(t *testing.T) {
	const released = `{"mention":"@\"a.csv · 1 element\"","surface":"table","document":"a.csv","path":"/a.csv","elements":["A2"]`
	const original = `,"original":{"elements":[{"id":"A2","type":"cell"}],"anchor":{"values":7}}`
	mentions := "[" + released + "}," + released + original + "}]"
	m := start.Convert(pi(t, `{"role":"user","content":"hi","easelSelection":{"version":1,"text":"","selections":`+mentions+`}}`))
	expect(t, m, map[string]string{"info.selections": mentions})
}

func TestSelectionOfItsOwnIsACustomMessage(t *testing.T) {
	m := start.Convert(pi(t, `{"role":"custom","customType":"surface-selection","display":true,"content":"x","details":{"selections":[{"path":"/a"}]}}`))
	expect(t, m, map[string]string{"info.kind": `"custom"`, "info.selections.#.path": `["/a"]`, "parts.#.text": `["x"]`})
}

func TestStreamingReplyIsOpenAndHasItsEmptyParts(t *testing.T) {
	m := start.Convert(pi(t, reply(StopPending)))
	expect(t, m, map[string]string{
		"info.time": `{"created":1000}`, "info.finish": "", "parts.#.type": `["step-start","reasoning","tool","tool"]`,
		"parts.1.text": `""`, "parts.1.id": `"` + PartID(m.Info.ID, 0) + `"`, "parts.2.state.status": `"pending"`,
	})
	if got := MessageIDOfPart(m.Parts[2].ID); got != m.Info.ID {
		t.Errorf("a part of %s leads to %s", m.Info.ID, got)
	}
	m.Interrupt()
	expect(t, m, map[string]string{"info.error.name": `"MessageAbortedError"`, "parts.1.time.end": "1000", "parts.4.type": `"step-finish"`})
}

func TestResultsFoldIntoTheirCalls(t *testing.T) {
	m := start.Convert(pi(t, reply(StopToolUse)),
		pi(t, `{"toolCallId":"b","isError":true,"timestamp":3000,"durationMs":250,"content":"oops\n\nCommand exited with code 3"}`),
		pi(t, `{"toolCallId":"a","timestamp":2000,"details":{"diff":"numbered","patch":"unified"},
			"content":[{"type":"text","text":"done"},{"type":"image","mimeType":"image/png","data":"QQ=="}]}`))
	expect(t, m, map[string]string{
		"info.time.completed": "3000", "info.finish": `"tool-calls"`, "parts.4.cost": "0.5",
		"info.tokens": `{"input":7,"output":3,"reasoning":2,"cache":{"read":1,"write":0}}`,

		"parts.2.state.[status,output,title]":                `["completed","done","x.go"]`,
		"parts.2.state.input.[filePath,oldString,newString]": `["x.go","1","2"]`,
		"parts.2.state.metadata":                             `{"diff":"unified"}`,
		"parts.2.state.attachments.#.mime":                   `["image/png"]`,
		"parts.3.state.[status,metadata,time]":               `["error",{"exit":3},{"start":2750,"end":3000}]`,
	})
}

func TestAbortedAndFailedRepliesWaitForNoResult(t *testing.T) {
	for reason, name := range map[string]string{StopAborted: AbortedError, StopError: APIError} {
		expect(t, start.Convert(pi(t, reply(reason))), map[string]string{
			"info.error.name": `"` + name + `"`, "info.time.completed": "1000", "parts.#.state.status": `["error","error"]`,
		})
	}
}

func TestProgressLeavesNoTraceOnceInterrupted(t *testing.T) {
	waiting := start.Convert(pi(t, reply(StopToolUse)))
	running := waiting
	if _, ok := running.Progress("b", pi(t, `{"content":"so far"}`)); !ok {
		t.Fatal("no such call")
	}
	expect(t, running, map[string]string{"parts.3.state.[status,metadata]": `["running",{"output":"so far"}]`})
	expect(t, waiting, map[string]string{"parts.3.state.status": `"pending"`})

	running.Interrupt()
	waiting.Interrupt()
	if encode(t, running) != encode(t, waiting) {
		t.Errorf("%s differs from %s", encode(t, running), encode(t, waiting))
	}
	if _, ok := running.Progress("b", nil); ok {
		t.Error("a call that had ended ran again")
	}
}

func TestLeanCutsBulkAndKeepsWhatACardShows(t *testing.T) {
	bulk := strings.Repeat("画", 40_000)
	m := start.Convert(pi(t, `{"role":"assistant","stopReason":"toolUse","content":[{"type":"text","text":"short"},{"type":"text","text":"`+bulk+`"},
		{"type":"toolCall","id":"a","name":"write","arguments":{"content":"`+bulk+`","path":"x.go"}}]}`),
		pi(t, `{"toolCallId":"a","details":{"rows":["`+bulk+`"]},"content":[{"type":"text","text":"`+bulk+`"},{"type":"image","data":"`+bulk+`"}]}`))
	whole, lean := encode(t, m), m.Lean()
	expect(t, lean, map[string]string{
		"parts.1.deferred": "", "parts.2.deferred": "true", "parts.3.deferred": "true",
		"parts.3.state.input.path": `"x.go"`, "parts.3.state.attachments.0.url": `""`,
	})
	if size := len(encode(t, lean)); size > leanText+2*leanObject || !utf8.ValidString(*lean.Parts[2].Text) {
		t.Errorf("the lean message has %d bytes, or half a character", size)
	}
	if encode(t, m) != whole {
		t.Error("the whole message was changed")
	}
}

func TestIDsStillAscendWhenTheSubIndexIsUsedUp(t *testing.T) {
	p, note := start, &PiMessage{Role: RoleBash}
	p.Sub = math.MaxUint16 - 1
	if full := p.After(note); full.After(note).MessageID <= full.MessageID {
		t.Errorf("%s follows %s", full.After(note).MessageID, full.MessageID)
	}
}

func TestTheCallsThatACallMadeArePartsOfItsState(t *testing.T) {
	m := start.Convert(pi(t, reply("toolUse")))
	call := m.Parts[len(m.Parts)-2]
	result := pi(t, `{"role":"toolResult","content":[],"nestedCalls":{"calls":[
		{"id":"b/1","name":"read","arguments":{"path":"a"},"status":"ok"},
		{"id":"b/2","name":"read","status":"error","error":"no such file"},
		{"id":"b/3","name":"bash","status":"unfinished"}]}}`)
	m.Parts = []Part{m.Running(call, result), m.Answered(call, result)}
	expect(t, m, map[string]string{
		"parts.0.state.calls.#.state.status":     `["completed","error","running"]`,
		"parts.1.state.calls.#.state.status":     `["completed","error","error"]`,
		"parts.1.state.calls.0.state.input.path": `"a"`, "parts.1.state.calls.1.state.error": `"no such file"`,
	})
}
