package unsent

import (
	"encoding/json"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// Limits on the notes of one draft.
const (
	maxNotes     = 200
	maxNoteBytes = 16 << 20
)

// Note is a note in a record. A record that has been read has only its id, source and path, and the fields
// that are edited often: Comment, Revision and Changed. [Store.LoadNotes] reads the rest, which is its content.
type Note struct {
	surface.Note
	// Digest names the file with the content.
	Digest string `json:"digest,omitempty"`
	// Size is what the content counts towards a draft's limit.
	Size int `json:"size,omitempty"`
	// Unedited is for [Record.Edit]. It marks a note that has only its id, and stays as the draft has it.
	Unedited bool `json:"-"`
}

// newNote names a note's content.
func newNote(whole surface.Note) Note {
	note := Note{Note: whole, Size: whole.ContentSize()}
	note.Digest = digestOf(note.content())
	return note
}

func (n Note) hasContent() bool { return len(n.Elements) > 0 }

// content is what the note's file holds.
func (n Note) content() []byte {
	return encode(withEdits(n.Note, surface.Note{}))
}

func (n Note) withoutContent() Note {
	n.Note = withEdits(surface.Note{ID: n.ID, Source: n.Source, Resource: surface.Resource{Path: n.Resource.Path}}, n.Note)
	return n
}

// withEdits gives a note the fields that are kept in the record, and not in the file of its content.
func withEdits(note, edited surface.Note) surface.Note {
	note.Comment, note.Revision, note.Changed = edited.Comment, edited.Revision, edited.Changed
	return note
}

// withLostContent stands in for a note whose file is gone or damaged, so that the user's comment can still be sent.
func (n Note) withLostContent() surface.Note {
	note := n.Note
	note.Elements = []json.RawMessage{[]byte(`{"id":"lost","type":"lost"}`)}
	note.Facts = []string{"What the user selected for this note has been lost. Only the comment is left."}
	note.Snapshot, note.Changed = true, true
	return note
}

// editNotes checks the notes that are to replace a draft's. A note without elements keeps the content that the
// draft has for it. Returned prompts can take a draft past the limits, so those apply only if a note is added.
func editNotes(before, next []Note) ([]Note, error) {
	known := byID(before, noteID)
	notes, seen := make([]Note, len(next)), make(map[string]bool, len(next))
	size, adds := 0, false
	for i, note := range next {
		stored, isKnown := known[note.ID]
		switch {
		case seen[note.ID]:
			return nil, refusal.New(refusal.ErrInvalid, "note %d has the id of an earlier one", i+1)
		case isKnown && note.Unedited:
		case isKnown && note.Elements == nil:
			stored.Note = withEdits(stored.Note, note.Note)
		default:
			if err := note.Validate(); err != nil {
				return nil, refusal.New(refusal.ErrInvalid, "note %d: %v", i+1, err)
			}
			stored = newNote(note.Note)
		}
		notes[i], seen[note.ID], adds = stored, true, adds || !isKnown
		size += stored.Size + len(stored.Comment)
	}
	if adds && (len(notes) > maxNotes || size > maxNoteBytes) {
		return nil, refusal.New(refusal.ErrInvalid, "a draft may have at most %d notes, of %d MB together", maxNotes, maxNoteBytes>>20)
	}
	return notes, nil
}

func noteID(note Note) string { return note.ID }

func withoutNotes(notes, removed []Note) []Note {
	isRemoved := byID(removed, noteID)
	return slices.DeleteFunc(slices.Clone(notes), func(note Note) bool {
		_, ok := isRemoved[note.ID]
		return ok
	})
}
