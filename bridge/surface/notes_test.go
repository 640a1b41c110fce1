package surface

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

func noteOf(t *testing.T, id string, count int) Note {
	t.Helper()
	note := Note{ID: id, Comment: "fix " + id, Source: "text", Resource: Resource{Path: "a.txt", Display: id}}
	if err := json.Unmarshal([]byte("["+rows(count)+"]"), &note.Elements); err != nil {
		t.Fatal(err)
	}
	return note
}

// noteBlocks gives each note's part of the model's text.
func noteBlocks(s Session, notes ...Note) []string {
	detail := newTestBroker().AddNotes(rpc.PreStepResult{}, s, notes, "").Detail
	return strings.Split(gjson.GetBytes(detail, "text").Str, "<surface-note ")[1:]
}

func TestTheMentionOfANoteKeepsItsAnchorUnlessThatIsTooLarge(t *testing.T) {
	small, large := noteOf(t, "a", 2), noteOf(t, "b", 2)
	small.Anchor, large.Anchor = []byte(`{"version":1}`), fmt.Appendf(nil, "%q", strings.Repeat("x", maxOriginalBytes))
	detail := newTestBroker().AddNotes(rpc.PreStepResult{}, Session{Directory: t.TempDir()}, []Note{small, large}, "").Detail
	expect(t, "original", gjson.GetBytes(detail, "selections.0.original").Raw, `{"elements":[`+rows(2)+`],"anchor":{"version":1}}`)
	expect(t, "a large one", gjson.GetBytes(detail, "selections.1.original").Exists(), false)
}

func TestNotesGoInFrontOfTheSelection(t *testing.T) {
	b, s := page(t, func(Operation) string { return "[" + selectionOf("main", rows(2)) + "]" })
	result := newTestBroker().AddNotes(b.PreStep(t.Context(), s, Sender{}), s, []Note{noteOf(t, "a", 1), noteOf(t, "b", 3)}, "")
	expect(t, "mention", result.Mention, "@\"a · 1 element\" fix a\n@\"b · 3 elements\" fix b\n\n@\"main · 2 elements\"")
	expect(t, "what was typed", chat.TrimMentions(result.Mention+" go"), "fix a\nfix b\ngo")
	expect(t, "records", gjson.GetBytes(result.Detail, "selections.#.document").Raw, `["a","b","main"]`)
	expect(t, "numbers", gjson.GetBytes(result.Detail, "selections.#.note").Raw, `[1,2]`)
	expect(t, "rows", strings.Count(gjson.GetBytes(result.Detail, "text").Str, `{"id":`), 6)
}

func TestNotesShareTheBudgetFairly(t *testing.T) {
	const maxNotes = 200
	notes := make([]Note, maxNotes)
	for i := range notes {
		notes[i] = noteOf(t, fmt.Sprint(i), 500)
	}
	notes[maxNotes-1] = noteOf(t, "small", 2)
	blocks, size := noteBlocks(Session{Directory: t.TempDir()}, notes...), 0
	for i, block := range blocks {
		if i < maxNotes-1 && !strings.Contains(block, "6 of 500 elements are shown") {
			t.Fatalf("note %d did not get an even share: %s", i+1, block)
		}
		for line := range strings.Lines(block) {
			if strings.HasPrefix(line, "{") {
				size += len(line) - 1
			}
		}
	}
	expect(t, "the small note's rows", strings.Count(blocks[maxNotes-1], `{"id":`), 2)
	expect(t, "within the budget", size <= sharedNoteBudget, true)
	expect(t, "what one does not need", fmt.Sprint(fairShares([]int{900, 10, 900}, 110)), "[50 10 50]")
}

func TestTheModelIsToldWhenANotesContentIsNotCurrent(t *testing.T) {
	s := Session{Directory: t.TempDir()}
	revision := workspace.Revision([]byte("text"))
	if err := os.WriteFile(filepath.Join(s.Directory, "a.txt"), []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, edit := range map[string]func(*Note){
		`{"id":"e0"`:               func(*Note) {},
		`{"id":"prepared"`:         func(n *Note) { n.Prepared = []json.RawMessage{[]byte(`{"id":"prepared"}`)} },
		`{"id":"e0","type"`:        func(n *Note) { n.Snapshot, n.Resource.Path = true, "http://localhost/" },
		"This content has changed": func(n *Note) { n.Changed = true },
		"This file has changed":    func(n *Note) { n.Revision = "older" },
		"This file has been delet": func(n *Note) { n.Resource.Path = "gone.txt" },
	} {
		note := noteOf(t, "a", 1)
		note.Revision = revision
		edit(&note)
		if got := strings.Split(noteBlocks(s, note)[0], "\n")[1]; !strings.HasPrefix(got, want) {
			t.Errorf("the note starts with %s, want %s", got, want)
		}
	}
}
