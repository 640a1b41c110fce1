package surface

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

const maxPathBytes = 4096

// sharedNoteBudget is the bytes of rows that one message's notes share. No note gets more than a selection does.
const sharedNoteBudget = 64_000

// Note is a selection with the user's comment, pinned until it is sent or removed.
// It holds all that the model is told, so that it can be sent while no page is open.
type Note struct {
	ID       string   `json:"id"`
	Comment  string   `json:"comment"`
	Source   string   `json:"source"`
	Resource Resource `json:"resource"`
	Summary  string   `json:"summary,omitempty"`
	// Elements are the selection as its surface published it.
	Elements []json.RawMessage `json:"elements" ts:"{ id: string; type: string; [field: string]: unknown }[]"`
	// Prepared is what the model gets in place of Elements, where the surface adds to them.
	Prepared []json.RawMessage `json:"prepared,omitempty" ts:"{ id: string; type: string; [field: string]: unknown }[]"`
	Facts    []string          `json:"facts,omitempty"`
	// SourceLines are the places that the rows name as their sources. They follow their files until the note is sent.
	SourceLines []SourceLine `json:"sourceLines,omitempty"`
	// Anchor is what the page needs to find the content again.
	Anchor json.RawMessage `json:"anchor,omitempty" ts:"unknown"`
	// Incomplete marks a note that lacks Prepared and Anchor, which any page can add from the note's file.
	Incomplete bool `json:"incomplete,omitempty"`
	// Snapshot marks content that is not followed in a file, because it was too large to keep an anchor for.
	Snapshot bool `json:"snapshot,omitempty"`
	// Revision is the version of the file in which the page last looked for the content.
	Revision string `json:"revision,omitempty"`
	// Changed says that the content was not in that version.
	Changed bool `json:"changed,omitempty"`
	// Picture shows content that no checkpoint has, such as an element of a running app. It is for the note's receipt.
	Picture *Image `json:"picture,omitempty"`
	// HasPicture says that surface_read gives a picture of the content, which a model that takes only text will not see.
	HasPicture bool `json:"hasPicture,omitempty"`
	// Follows is the note that this one sends again.
	Follows EarlierNote `json:"follows,omitzero"`
}

// EarlierNote is one that has been sent.
type EarlierNote struct {
	ID      string `json:"id"`
	Comment string `json:"comment"`
}

// ContentSize is the bytes of what was noted, without the comment.
func (n Note) ContentSize() int {
	size := len(n.Anchor) + sizeOf(n.Elements) + sizeOf(n.Prepared) + sizeOf(n.Facts) + len(n.Follows.Comment)
	for _, source := range n.SourceLines {
		size += len(source.File) + len(source.Revision) + 4*(len(source.Exact)+len(source.Edited))
	}
	if n.Picture != nil {
		size += len(n.Picture.Data)
	}
	return size
}

// Validate says what a note lacks, if anything.
func (n Note) Validate() error {
	if !isName(n.ID) || !isName(n.Source) || n.Resource.Path == "" || len(n.Resource.Path) > maxPathBytes || len(n.Elements) == 0 {
		return errors.New("it needs an id, a source, resource.path and an element")
	}
	return cmp.Or(Rows{Elements: n.Elements}.validate(), Rows{Elements: n.Prepared}.validate())
}

func sizeOf[T string | json.RawMessage](list []T) (size int) {
	for _, item := range list {
		size += len(item)
	}
	return size
}

// Rows are what the model gets of the note.
func (n Note) Rows() []json.RawMessage {
	if len(n.Prepared) > 0 {
		return n.Prepared
	}
	return n.Elements
}

func (n Note) selection() Selection {
	selection := Selection{Source: n.Source, Resource: n.Resource, Rows: Rows{Elements: n.Elements, Facts: n.Facts}}
	if len(n.Anchor) > 0 {
		selection.Original = &chat.Original{Elements: n.Elements, Anchor: n.Anchor}
	}
	return selection
}

// AddNotes puts notes in front of what a pre-step adds to an input: each one's mention
// and comment on a line of the user's message, and its rows in the hidden detail.
func (b *Broker) AddNotes(result rpc.PreStepResult, s Session, notes []Note, language string) rpc.PreStepResult {
	if len(notes) == 0 {
		return result
	}
	var lines strings.Builder
	var records []chat.Selection
	notes = slices.Clone(notes)
	for i := range notes {
		note := &notes[i]
		current := b.withCurrentLines(s.Directory, note.selection())
		note.Resource, note.Elements, note.Facts = current.Resource, current.Elements, current.Facts
		record := current.record(language)
		record.Note, record.Snapshot = i+1, note.Snapshot
		records = append(records, record)
		lines.WriteString(strings.TrimSpace(record.Mention+" "+strings.TrimSpace(note.Comment)) + "\n")
	}
	result.Mention = lines.String() + "\n" + result.Mention

	return withDetail(result, func(detail *chat.PiSelection) {
		detail.Text = strings.TrimSpace(describeNotes(s, notes, records) + detail.Text)
		detail.Selections = append(records, detail.Selections...)
	})
}

func describeNotes(s Session, notes []Note, records []chat.Selection) string {
	files := noteFiles{session: s, known: map[string]noteFile{}}
	needs, current := make([]int, len(notes)), make([][]json.RawMessage, len(notes))
	for i, note := range notes {
		current[i] = files.rowsWithCurrentSources(note)
		// Rows are written with their closing tags escaped.
		for _, row := range current[i] {
			needs[i] += len(escapeClosingTags(string(row)))
		}
		needs[i] = min(needs[i]+sizeOf(note.Facts), selectionBudget)
	}
	shares := fairShares(needs, sharedNoteBudget)

	var text strings.Builder
	text.WriteString("The user's message starts with notes, in this order. Each is a mention, then the user's comment on those elements. " + dataNotice + "\n")
	for i, note := range notes {
		fmt.Fprintf(&text, "<surface-note number=\"%d\" name=%s file=%s surface=%s count=\"%d\">\n",
			i+1, quote(records[i].Document), quote(note.Resource.name(s)), quote(note.Source), len(note.Elements))
		if note.Follows.ID != "" {
			fmt.Fprintf(&text, "The user has seen what you did about their earlier comment on this, %s, and sends it again.\n", quote(cut(note.Follows.Comment, factsBudget)))
		}
		if warning := files.warning(note); warning != "" {
			text.WriteString(warning + "\n")
		}
		rows, share := Rows{Elements: current[i]}, shares[i]
		if facts := strings.Join(note.Facts, "\n"); facts != "" {
			if share < needs[i] {
				facts = cut(facts, share/2)
			}
			rows.Facts, share = []string{facts}, share-min(sizeOf(note.Facts), len(facts), factsBudget, share)
		}
		if shown := writeRows(&text, rows, share); shown < len(note.Elements) {
			fmt.Fprintf(&text, "Cut at %d bytes: %d of %d elements are shown.\n", shares[i], shown, len(note.Elements))
		}
		text.WriteString("</surface-note>\n")
	}
	return text.String()
}

// CheckNotes has a page find out what became of some notes, and returns its answer.
func (q *Queue) CheckNotes(ctx context.Context, s Session, request any) (json.RawMessage, error) {
	result, err := q.do(ctx, Operation{SessionID: s.ID, Directory: s.Directory, Op: opCheckNotes, Payload: request}, settleWindow)
	return result.Value, err
}

// fairShares divides a budget evenly, except that what one does not need goes to the others.
func fairShares(needs []int, budget int) []int {
	order := make([]int, len(needs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(needs[a], needs[b]) })
	shares := make([]int, len(needs))
	for served, i := range order {
		shares[i] = min(needs[i], budget/(len(needs)-served))
		budget -= shares[i]
	}
	return shares
}

// noteFiles reads each noted file once.
type noteFiles struct {
	session Session
	known   map[string]noteFile
}

type noteFile struct {
	data     []byte
	revision string
	err      error
}

// warning tells the model if a note's rows may not be what the file holds now.
func (f noteFiles) warning(note Note) string {
	const asNoted = " The rows show what was noted."
	const changed = "This content has changed since the note was made, and its ids may now name other content." + asNoted
	switch {
	case IsAddress(note.Resource.Path) && note.Changed:
		return changed
	case IsAddress(note.Resource.Path) || note.Snapshot:
		return ""
	}
	switch file := f.read(note.Resource.Path); {
	case errors.Is(file.err, fs.ErrNotExist):
		return "This file has been deleted or moved since the note was made." + asNoted
	case note.Changed:
		return changed
	case file.err != nil || file.revision != note.Revision:
		return "This file has changed since the note was made, so this content may have changed or moved." + asNoted
	}
	return ""
}

func (f noteFiles) read(path string) noteFile {
	file, ok := f.known[path]
	if !ok {
		file.data, file.revision, file.err = workspace.Read(f.session.RootFor(path), path)
		f.known[path] = file
	}
	return file
}
