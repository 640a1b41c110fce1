package unsent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// note makes a list of one note, whose row has "content of ID".
func note(id string) []Note {
	rows := []json.RawMessage{[]byte(`{"id":"L1","type":"lines","text":"<content of ` + id + `>"}`)}
	return []Note{{Note: surface.Note{ID: id, Source: "text", Resource: surface.Resource{Path: "a.txt"}, Elements: rows}}}
}

func TestANoteIsInTheDraftOrInOnePrompt(t *testing.T) {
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
	r.unreturn("p")
	expectDraft("its late delivery", nil, ":b")
	expectDraft("sending the draft", r.Add(Prompt{ID: "q", Text: "sent", Notes: r.Draft.Notes}, new(r.Draft.Revision)), ":")
	r.ReturnNotes("q")
	expectDraft("its move to the terminal's editor", nil, ":b")
}

func TestOnlyAddingIsRefusedPastTheLimit(t *testing.T) {
	var notes []Note
	for i := range maxNotes + 2 {
		notes = append(notes, note(fmt.Sprint(i))...)
	}
	large := note("large")
	large[0].Size = maxNoteBytes
	for name, test := range map[string]struct {
		before, next []Note
		valid        bool
	}{
		"at the limit":             {nil, notes[:maxNotes], true},
		"past it":                  {nil, notes[:maxNotes+1], false},
		"removing one of too many": {notes, notes[1:], true},
		"a repeated id":            {nil, []Note{notes[0], notes[0]}, false},
		"no elements":              {nil, []Note{notes[0].withoutContent()}, false},
		"beside stored content":    {large, []Note{large[0].withoutContent(), notes[0]}, false},
	} {
		if _, err := editNotes(test.before, test.next); (err == nil) != test.valid {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheRecordHoldsNoContent(t *testing.T) {
	store := Open(t.TempDir())
	selection := &rpc.PreStepResult{Mention: "content of the selection"}
	mustUpdate(t, store, editDraft(Draft{Notes: note("a"), Images: []Image{dot}}))
	mustUpdate(t, store, func(r *Record) error {
		return r.Add(Prompt{ID: "p", Notes: r.Draft.Notes, Stage: InOutbox, Selection: selection}, nil)
	})
	mustUpdate(t, store, editDraft(Draft{Text: "typed", Notes: note("b")}))
	if data, _ := os.ReadFile(store.files(id).record()); strings.Contains(string(data), "content of") || strings.Contains(string(data), "data:") {
		t.Errorf("the record is %s", data)
	}

	prompt, err := Open(store.dir).LoadPrompt(id, mustRead(t, store).Prompts[0])
	if err != nil || !reflect.DeepEqual(prompt.Selection, selection) {
		t.Errorf("the prompt is %+v, %v", prompt, err)
	}
	if notes, err := store.LoadNotes(id, prompt.Notes); err != nil || !reflect.DeepEqual(notes[0], note("a")[0].Note) {
		t.Errorf("its notes are %+v, %v", notes, err)
	}

	mustUpdate(t, store, func(r *Record) error {
		r.Remove("p")
		return nil
	})
	if left, _ := os.ReadDir(store.files(id).selections()); len(left) != 1 {
		t.Errorf("for one note there are the files %v", left)
	}
}

func TestADraftIsLoadedWithoutTheContentThatTheCallerHas(t *testing.T) {
	store := Open(t.TempDir())
	mustUpdate(t, store, editDraft(Draft{Notes: append(note("a"), note("b")...), Images: []Image{dot}}))
	since := mustRead(t, store).Draft.Revision
	commented, moved := Note{Note: surface.Note{ID: "a", Comment: "edited"}}, note("b")[0]
	moved.Summary = "moved"
	mustUpdate(t, store, editDraft(Draft{Notes: []Note{commented, moved, note("c")[0]}}))

	draft, err := store.LoadDraft(id, since)
	must(t, err)
	if a := draft.Notes[0]; a.Comment != "edited" || a.hasContent() || draft.Images[0].URL != "" {
		t.Errorf("known content: %+v", draft)
	}
	if !draft.Notes[1].hasContent() || !draft.Notes[2].hasContent() {
		t.Errorf("new content: %+v", draft)
	}
	draft, err = store.LoadDraft(id, 0)
	if err != nil || draft.Notes[0].Comment != "edited" || !draft.Notes[0].hasContent() || draft.Images[0] != dot {
		t.Errorf("all content: %+v, %v", draft, err)
	}
}

func TestANoteWhoseContentIsLostKeepsItsComment(t *testing.T) {
	store, notes := Open(t.TempDir()), note("a")
	notes[0].Comment = "typed"
	mustUpdate(t, store, editDraft(Draft{Notes: notes}))
	must(t, os.Truncate(filepath.Join(store.files(id).selections(), mustRead(t, store).Draft.Notes[0].Digest), 0))
	draft, err := store.LoadDraft(id, 0)
	if err != nil || draft.Notes[0].Comment != "typed" || !draft.Notes[0].Changed || draft.Notes[0].Validate() != nil {
		t.Errorf("got %+v, %v", draft, err)
	}
}
