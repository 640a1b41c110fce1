package unsent

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/surface"
)

func TestANoteIsInTheDraftOrInOnePrompt(t *testing.T) {
	note := func(id string) []surface.Note {
		rows := []json.RawMessage{[]byte(`{"id":"L1","type":"lines"}`)}
		return []surface.Note{{ID: id, Source: "text", Resource: surface.Resource{Path: "a.txt"}, Elements: rows}}
	}
	var r Record
	expectDraft := func(step string, err error, want string) {
		t.Helper()
		var ids []string
		for _, note := range r.Draft.Notes {
			ids = append(ids, note.ID)
		}
		if got := r.Draft.Text + ":" + strings.Join(ids, ""); err != nil || got != want {
			t.Fatalf("after %s the draft is %q (%v), want %q", step, got, err, want)
		}
	}
	expectDraft("a note", r.Edit(Draft{Notes: note("a")}), ":a")
	expectDraft("typing", r.Edit(Draft{Text: "typed", Revision: r.Draft.Revision}), "typed:a")
	expectDraft("a prompt from the terminal", r.Add(Prompt{ID: "p", Text: "sent", Notes: r.Draft.Notes}, nil), "typed:")
	expectDraft("another note", r.Edit(Draft{Notes: note("b"), Revision: r.Draft.Revision}), ":b")
	r.Return("p")
	expectDraft("its return", nil, "sent:ab")
	r.Unreturn("p")
	expectDraft("its late delivery", nil, ":b")
	expectDraft("sending the draft", r.Add(Prompt{ID: "q", Text: "sent", Notes: r.Draft.Notes}, new(r.Draft.Revision)), ":")
	r.ReturnAttachments("q", true)
	expectDraft("its move to the terminal's editor", nil, ":b")
}
