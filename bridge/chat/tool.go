package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// interruptedMetadata marks a call that will get no result, such as one that was running when its session was forked.
// It need not have failed, but the SDK has no other status for it than an error.
var interruptedMetadata = json.RawMessage(`{"interrupted":true}`)

// Progress marks a call that has no result yet as running, with the text of partial (which may be nil)
// as its output so far. Copies of m are left as they were.
func (m *Message) Progress(callID string, partial *PiMessage) (Part, bool) {
	i := slices.IndexFunc(m.Parts, func(part Part) bool { return part.CallID == callID && part.AwaitsResult() })
	if i < 0 {
		return Part{}, false
	}
	m.Parts = slices.Clone(m.Parts)
	m.Parts[i] = m.Running(m.Parts[i], partial)
	return m.Parts[i], true
}

// Running is one of m's calls, marked as running with the text of partial (which may be nil) as its output so far.
func (m *Message) Running(call Part, partial *PiMessage) Part {
	metadata, calls := object{}, []Part(nil)
	if partial != nil {
		metadata.set("output", partial.Content.Text())
		calls = m.nestedCalls(call, partial, ToolRunning)
	}
	input := call.State.Input
	call.State = &ToolState{
		Status:   ToolRunning,
		Input:    input,
		Title:    toolTitle(input),
		Metadata: metadata.encode(),
		Time:     &Span{Start: m.Ended},
		Calls:    calls,
	}
	return call
}

// Answered is one of m's calls with its result.
func (m *Message) Answered(call Part, result *PiMessage) Part {
	call.State = m.resultState(call, result)
	return call
}

// AwaitsResult reports whether the part is a call that has no result yet.
func (p Part) AwaitsResult() bool {
	return p.Type == PartTool && (p.State.Status == ToolPending || p.State.Status == ToolRunning)
}

func (m *Message) callPart(contentIndex int, call PiBlock) Part {
	part := m.part(contentIndex, PartTool)
	// The SDK requires both, and a call that has only begun to stream may have neither.
	part.CallID, part.Tool = cmp.Or(call.ID, part.ID), cmp.Or(call.Name, "unknown")
	part.State = &ToolState{Status: ToolPending, Input: toolInput(call), Raw: new("")}
	return part
}

// resolve folds results into their calls. Some providers repeat a call id; those pair up in order.
func (m *Message) resolve(results []*PiMessage) {
	byCall := make(map[string][]*PiMessage, len(results))
	for _, result := range results {
		byCall[result.ToolCallID] = append(byCall[result.ToolCallID], result)
	}
	for i, part := range m.Parts {
		callID := strings.TrimPrefix(part.CallID, part.ID) // empty again if the call came without one
		if waiting := byCall[callID]; part.Type == PartTool && len(waiting) > 0 {
			m.Parts[i].State = m.resultState(part, waiting[0])
			byCall[callID] = waiting[1:]
		}
	}
}

func (m *Message) resultState(call Part, result *PiMessage) *ToolState {
	text := result.Content.Text()
	metadata := decodeObject(result.Details)
	if patch, ok := metadata["patch"]; ok && call.Tool == "edit" {
		metadata["diff"] = patch // Pi's own diff is numbered for the terminal
		delete(metadata, "patch")
	}
	if code, ok := exitCode(text, result.IsError); ok && (call.Tool == "bash" || call.Tool == "powershell") {
		metadata.set("exit", code)
	}
	state := endedState(call.State.Input, text, result.IsError)
	state.Metadata, state.Calls = metadata.encode(), m.nestedCalls(call, result, ToolError)
	state.Time = &Span{Start: m.Ended, End: max(m.Ended, result.Timestamp)}
	if took := int64(result.DurationMs); took > 0 { // calls may run one after another
		state.Time.Start = max(m.Ended, state.Time.End-took)
	}
	for i, block := range result.Content {
		if block.Type == BlockImage {
			state.Attachments = append(state.Attachments, m.imagePart(PartID(call.ID, i), block))
		}
	}
	return state
}

// nestedCalls are the calls that a call has made. One that has not finished gets the given status.
func (m *Message) nestedCalls(parent Part, result *PiMessage, unfinished string) (parts []Part) {
	for i, nested := range result.NestedCalls.Calls {
		part := m.callPart(0, PiBlock{ID: nested.ID, Name: nested.Name, Arguments: nested.Arguments})
		part.ID, part.State = parent.ID+"-call"+strconv.Itoa(i), &ToolState{Status: unfinished, Input: part.State.Input}
		switch nested.Status {
		case "ok":
			part.State.Status = ToolCompleted
		case "error":
			part.State.Status, part.State.Error = ToolError, &nested.Error
		default:
			if unfinished == ToolError {
				part.State.Metadata = interruptedMetadata
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// bashPart is the one part of a command that the user ran with "!".
func (m *Message) bashPart(run *PiMessage) Part {
	input, metadata := object{}, object{}
	input.set("command", run.Command)
	if run.ExitCode != nil {
		metadata.set("exit", *run.ExitCode)
	}
	if run.ExcludeFromContext {
		metadata.set("excludeFromContext", true)
	}
	text := run.Output
	if run.Cancelled {
		text = strings.TrimLeft(text+"\n\nCommand cancelled", "\n")
	}
	part := m.part(0, PartTool)
	part.CallID, part.Tool = part.ID, "bash"
	part.State = endedState(input.encode(), text, run.Cancelled)
	part.State.Metadata = metadata.encode()
	part.State.Time = &Span{Start: m.Info.Time.Created, End: m.Ended}
	return part
}

func endedState(input json.RawMessage, text string, failed bool) *ToolState {
	if failed {
		return &ToolState{Status: ToolError, Input: input, Error: &text}
	}
	return &ToolState{Status: ToolCompleted, Input: input, Title: toolTitle(input), Output: &text}
}

// exitCode reads the last line of a shell's result, the only place where Pi stores the code.
func exitCode(text string, failed bool) (int, bool) {
	if !failed {
		return 0, true
	}
	digits, found := strings.CutPrefix(text[strings.LastIndexByte(text, '\n')+1:], "Command exited with code ")
	code, err := strconv.Atoi(digits)
	return code, found && err == nil
}

func toolInput(call PiBlock) json.RawMessage {
	input := decodeObject(call.Arguments)
	if path, ok := input["path"]; ok && (call.Name == "read" || call.Name == "write" || call.Name == "edit") {
		input["filePath"] = path
	}
	if call.Name == "edit" {
		edit := gjson.ParseBytes(call.Arguments) // older versions of Pi take one edit, at the top
		if edits := edit.Get("edits").Array(); len(edits) == 1 {
			edit = edits[0]
		}
		if old := edit.Get("oldText"); old.Exists() {
			input.set("oldString", old.Str)
			input.set("newString", edit.Get("newText").Str)
		}
	}
	return input.encode()
}

const maxToolTitle = 200

func toolTitle(input json.RawMessage) *string {
	for _, key := range []string{"command", "pattern", "path"} {
		if title := gjson.GetBytes(input, key).Str; title != "" {
			return new(prefix(title, maxToolTitle))
		}
	}
	return new("")
}

// object is a JSON object whose values stay as Pi wrote them.
type object map[string]json.RawMessage

// decodeObject is empty for anything but an object, since the SDK allows nothing else.
func decodeObject(data json.RawMessage) object {
	var members object
	if json.Unmarshal(data, &members) != nil || members == nil {
		return object{}
	}
	return members
}

// set takes strings, numbers and booleans, which always encode.
func (o object) set(key string, value any) {
	o[key], _ = json.Marshal(value)
}

func (o object) encode() json.RawMessage {
	data, _ := json.Marshal(o) // every value was decoded or encoded before
	return data
}
