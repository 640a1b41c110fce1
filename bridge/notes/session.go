package notes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// Conversation is what notes need of their session.
type Conversation struct {
	// MessageOf is the message on the branch that an input became, or empty.
	MessageOf func(inputID string) string
	// IsReverted reports whether a revert has set a message aside.
	IsReverted func(messageID string) bool
	// EndOfRun gives the last message of the run that answers a prompt, once that has ended.
	EndOfRun func(messageID string) (lastID string, ended bool)
	// AskPage answers with a [Check] for each note's id.
	AskPage func(context.Context, CheckRequest) (json.RawMessage, error)
	// OnUpdate is called when a note has been resolved, or a page has checked one.
	OnUpdate func()
}

// Session reads and resolves the notes that one session has sent.
type Session struct {
	store        *Store
	where        surface.Session
	conversation Conversation
	changes      changes.Session
}

// Session reads nothing.
func (s *Store) Session(where surface.Session, conversation Conversation, recorded changes.Session) Session {
	return Session{s, where, conversation, recorded}
}

// message is a round that the conversation has.
type message struct {
	round
	id string
}

func (m message) scope() changes.Scope {
	scope := changes.Scope{MessageID: m.id}
	if r := m.Notes[0].Result; r != nil {
		scope.Through = r.Through
	}
	return scope
}

// messages lists the wanted ones, oldest first.
func (s Session) messages(wanted func(messageID string) bool) (messages []message) {
	for _, stored := range s.store.rounds(s.where.ID, func(inputID string) bool {
		id := s.conversation.MessageOf(inputID)
		return id != "" && wanted(id)
	}) {
		messages = append(messages, message{stored, s.conversation.MessageOf(stored.InputID)})
	}
	slices.SortFunc(messages, func(a, b message) int { return strings.Compare(a.id, b.id) })
	return messages
}

func (s Session) isCurrent(messageID string) bool { return !s.conversation.IsReverted(messageID) }

// concluded is [Session.messages] with all that can be known of their notes by now.
func (s Session) concluded(ctx context.Context, wanted func(messageID string) bool) []message {
	messages := s.messages(wanted)
	var asked []<-chan struct{}
	for i := range messages {
		m := &messages[i]
		if m.Notes[0].Result == nil {
			if err := s.conclude(ctx, m); err != nil {
				slog.Warn("cannot store what became of some notes", "session", s.where.ID, "error", err)
			}
		}
		if slices.ContainsFunc(m.Notes, sent.awaitsPage) {
			asked = append(asked, s.askPage(ctx, *m))
		}
	}
	if len(asked) == 0 {
		return messages
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	for _, done := range asked {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	return s.messages(wanted)
}

// Listed is a note that has been sent.
type Listed struct {
	ID        string `json:"id"`
	MessageID string `json:"messageID"`
	Comment   string `json:"comment"`
	// Outcome is absent until the run has ended, and where it cannot be known.
	Outcome  Outcome `json:"outcome,omitempty"`
	Resolved bool    `json:"resolved"`
	// Number is its place among its message's notes, from 1.
	Number int `json:"number"`
	// Ended says that the run which answered it has. LastMessageID is then that run's last message, but not in a fork.
	Ended         bool   `json:"ended,omitempty"`
	LastMessageID string `json:"lastMessageID,omitempty"`
	// SentAgain says that a later note follows it up.
	SentAgain bool `json:"sentAgain,omitempty"`
	// Path is the document that it was made in, and File the absolute path of the file that it is about.
	Path string `json:"path"`
	File string `json:"file,omitempty"`
	// Lines is where an open note about lines is now, if they can be found.
	Lines *Lines `json:"lines,omitempty"`
}

// Lines are some of a file's at one revision.
type Lines struct {
	Revision string `json:"revision"`
	// ElementIDs are those of the text view.
	ElementIDs []string `json:"elementIds"`
}

// List gives the notes of the branch in the order in which they were sent.
func (s Session) List(ctx context.Context) []Listed {
	listed, files := []Listed{}, s.store.textFiles(s.where)
	messages := s.concluded(ctx, s.isCurrent)
	followed := followedIn(messages)
	for _, m := range messages {
		for i := range m.Notes {
			listed = append(listed, s.describe(m, i, followed, files))
		}
	}
	return listed
}

// followedIn has the ids of the notes that have been sent again.
func followedIn(messages []message) map[string]bool {
	followed := map[string]bool{}
	for _, m := range messages {
		for _, note := range m.Notes {
			followed[note.Follows.ID] = true
		}
	}
	return followed
}

func (s Session) describe(m message, index int, followed map[string]bool, files textFiles) Listed {
	note := m.Notes[index]
	listed := Listed{
		ID: note.ID, MessageID: m.id, Comment: note.Comment, Resolved: note.Resolved, Number: index + 1, SentAgain: followed[note.ID],
		Path: note.Resource.Path, File: fileOf(note.Resource, s.where.Directory),
	}
	stretches := note.Stretches
	if r := note.Result; r != nil {
		listed.Ended, listed.Outcome, listed.LastMessageID = true, r.Outcome, r.Through
		if r.Versions != nil {
			listed.File = filepath.Join(s.where.Directory, r.Versions.File)
		}
		stretches = slices.Concat(r.Stretches, stretches)
	}
	if len(stretches) > 0 && !listed.Resolved && !listed.SentAgain {
		listed.Lines = files.read(listed.File).linesOf(stretches, len(note.Stretches))
	}
	return listed
}

// linesOf finds each of a note's targets. After the first count stretches come the same targets in an earlier version,
// which an undo may have brought back.
func (f textFile) linesOf(stretches []stretch, count int) *Lines {
	lines := &Lines{Revision: f.revision}
	for i := range count {
		start, end, found := f.find(stretches[i], stretches[len(stretches)-count+i])
		if !found || len(f.lines) == 0 {
			return nil
		}
		start = min(start, len(f.lines)-1) // a place between two lines is shown on the second
		lines.ElementIDs = append(lines.ElementIDs, fmt.Sprintf("L%d-L%d", start+1, max(end, start+1)))
	}
	return lines
}

// Resolve closes a note, or opens it again. The notes that it follows up go with it.
func (s Session) Resolve(id string, resolved bool) error {
	var errs []error
	thread, found := map[string]bool{id: true}, false
	for _, m := range slices.Backward(s.messages(s.isCurrent)) {
		if !slices.ContainsFunc(m.Notes, func(note sent) bool { return thread[note.ID] }) {
			continue
		}
		found = true
		errs = append(errs, s.store.update(s.where.ID, m.InputID, func(note *sent) {
			if thread[note.ID] {
				note.Resolved, thread[note.Follows.ID] = resolved, true
			}
		}))
	}
	if !found {
		return refusal.New(refusal.ErrNotFound, "note %.80q not found", id)
	}
	s.conversation.OnUpdate()
	return errors.Join(errs...)
}
