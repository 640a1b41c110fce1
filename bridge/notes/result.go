package notes

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// Outcome is what became of a note's target.
type Outcome string

// The outcomes.
const (
	Changed   Outcome = "changed"
	Gone      Outcome = "gone"
	Untouched Outcome = "untouched"
)

// Check is what is found out about a target, here or by a page.
type Check struct {
	Outcome Outcome `json:"outcome,omitempty"`
	// Parts has the ids of the differences in its file that concern it, and Differences counts all in that file.
	Parts       []string `json:"parts,omitempty"`
	Differences int      `json:"differences,omitempty"`
	// Text and Picture show the target afterwards, where no checkpoint does.
	Text    string         `json:"text,omitempty"`
	Picture *surface.Image `json:"picture,omitempty"`
}

// Versions is the change of a note's file. A side is empty if the file did not exist then, or is not stored.
type Versions struct {
	// File is its path afterwards, from the session's folder.
	File   string `json:"file"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// result is stored once the run that answered a note has ended.
type result struct {
	Check
	// Through is the last message of that run. It is empty in a fork, which has no checkpoints.
	Through  string    `json:"through,omitempty"`
	Versions *Versions `json:"versions,omitempty"`
	// AwaitsPage says that only a surface can tell the outcome.
	AwaitsPage bool `json:"awaitsPage,omitempty"`

	// These are for lines: what they looked like, the hunk of each part, and the lines that they have become.
	Excerpts  []Excerpt `json:"excerpts,omitempty"`
	Hunks     []int     `json:"hunks,omitempty"`
	Stretches []stretch `json:"stretches,omitempty"`
}

func (r *result) withoutCheckpoints() *result {
	if r == nil {
		return &result{}
	}
	return &result{Check: Check{Outcome: r.Outcome, Text: r.Text, Picture: r.Picture}, Excerpts: r.Excerpts, Stretches: r.Stretches}
}

// conclude gives the notes of a message their results, if its run has ended.
func (s Session) conclude(ctx context.Context, m *message) error {
	through, ended := s.conversation.EndOfRun(m.id)
	if !ended {
		return nil
	}
	var paths []string
	for _, note := range m.Notes {
		paths = append(paths, fileOf(note.Resource, s.where.Directory))
	}
	compared, err := s.changes.Reviews.Compare(ctx, changes.Scope{MessageID: m.id, Through: through}, slices.DeleteFunc(paths, func(path string) bool { return path == "" }))
	if err != nil || ctx.Err() != nil { // the turn's recording may not have ended yet, and the next request tries again
		return nil //nolint:nilerr // as above
	}
	lines, files := map[string]*linesChange{}, s.store.textFiles(s.where)
	for i, note := range m.Notes {
		r := resultOf(note, compared, lines, files)
		r.Through, m.Notes[i].Result = through, &r
	}
	return s.keepResults(*m)
}

func resultOf(note sent, compared changes.Comparison, lines map[string]*linesChange, files textFiles) result {
	path := fileOf(note.Resource, files.where.Directory)
	file, isChanged := compared.Files[path]
	isCovered := compared.IsComplete && !compared.Ignored[path]
	switch {
	case isLive(note.Note) && (compared.ChangedAny || !compared.IsComplete):
		return result{AwaitsPage: true}
	case !isChanged && (isCovered || path == "" || note.Revision != "" && note.Revision == files.read(path).revision):
		return result{Check: Check{Outcome: Untouched}}
	case !isChanged:
		return result{}
	}
	var r result
	switch {
	case !isAboutLines(note.Note):
		r.AwaitsPage = true
	case file.Lines != nil:
		if lines[path] == nil {
			lines[path] = newLinesChange(*file.Lines)
		}
		r = lines[path].follow(note.Stretches)
	}
	r.Versions = &Versions{File: file.File.File}
	if file.Before != nil {
		r.Versions.Before = file.Before.Revision
	}
	if file.After != nil {
		r.Versions.After = file.After.Revision
	} else {
		r.Outcome, r.AwaitsPage = Gone, false
	}
	return r
}

func (s Session) keepResults(m message) error {
	results := map[string]*result{}
	for _, note := range m.Notes {
		results[note.ID] = note.Result
	}
	return s.store.update(s.where.ID, m.InputID, func(note *sent) {
		if note.Result == nil {
			note.Result = results[note.ID]
		}
	})
}

// CheckRequest asks a page what became of the notes that only a surface understands.
type CheckRequest struct {
	changes.Scope
	// IsLatest says that no later turn has run, so that what the page can see now is what the turn left.
	IsLatest bool          `json:"isLatest"`
	Notes    []NoteToCheck `json:"notes"`
}

// NoteToCheck is answered by a [Check] under the note's id.
type NoteToCheck struct {
	Note     surface.Note `json:"note"`
	Versions *Versions    `json:"versions,omitempty"`
}

// pageWait is how long a list waits for a page's checks. Later ones are announced by an event.
const pageWait = 3 * time.Second

// askPage has a page check the notes that wait for one, unless that is under way. The channel is closed when it has.
func (s Session) askPage(ctx context.Context, m message) <-chan struct{} {
	done, key := make(chan struct{}), s.store.path(s.where.ID, m.InputID)
	if underWay, loaded := s.store.asking.LoadOrStore(key, done); loaded {
		return underWay.(chan struct{})
	}
	go func() {
		defer close(done)
		defer s.store.asking.Delete(key)
		if err := s.checkInPage(context.WithoutCancel(ctx), m); err != nil {
			slog.Debug("notes wait for a page", "session", s.where.ID, "error", err)
		}
	}()
	return done
}

func (s Session) checkInPage(ctx context.Context, m message) error {
	request := CheckRequest{Scope: m.scope()}
	compared, err := s.changes.Reviews.Compare(ctx, request.Scope, nil)
	if err != nil {
		return err
	}
	request.IsLatest = compared.IsLatest
	for _, note := range m.Notes {
		if note.awaitsPage() && (note.Result.Versions != nil || request.IsLatest) {
			request.Notes = append(request.Notes, NoteToCheck{note.Note, note.Result.Versions})
		}
	}
	if len(request.Notes) == 0 {
		return nil
	}
	answer, err := s.conversation.AskPage(ctx, request)
	if err != nil {
		return err
	}
	var checks map[string]Check
	if err := json.Unmarshal(answer, &checks); err != nil || len(checks) == 0 {
		return err
	}
	learnt := false
	err = s.store.update(s.where.ID, m.InputID, func(note *sent) {
		if check := checks[note.ID]; note.awaitsPage() && slices.Contains([]Outcome{Changed, Gone, Untouched}, check.Outcome) {
			note.Result.Check, note.Result.AwaitsPage, learnt = check, false, true
		}
	})
	if learnt && err == nil {
		s.conversation.OnUpdate()
	}
	return err
}

func (note sent) awaitsPage() bool { return note.Result != nil && note.Result.AwaitsPage }
