package session

import (
	"iter"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/reply"
)

// View is a session's transcript at one moment. Reading it holds up nothing.
type View struct {
	// EventID is the last event that the view contains. Later ones apply on top of it.
	EventID string

	transcript *history.Transcript
	leaf       string
	running    bool
	lean       bool
	unstored   []chat.Message // the reply that is streaming, and then "!commands"
	progress   reply.Progress
}

// View opens the session for reading. It starts no Pi.
func (s *Session) View() (View, error) {
	eventID := s.services.Feed.LastID()
	if b := s.Holder(); b != nil {
		return b.pi.view()
	}
	summary, err := s.Summary()
	if err != nil {
		return View{}, err
	}
	view, err := s.storedView(summary)
	view.EventID = eventID
	return view, err
}

// storedView reads the session from its file alone.
func (s *Session) storedView(summary history.Summary) (view View, err error) {
	if summary.Path == "" {
		view.transcript = history.NewMemory(s.id, summary.Directory)
	} else if view.transcript, err = s.services.History.Transcript(summary.Path); err != nil {
		return View{}, err
	}
	view.leaf, view.running = view.transcript.Last(), summary.Status == chat.Running
	return view, nil
}

// present completes a stored message with what its Pi is doing to it, or with the fact that none is.
func (v View) present(message chat.Message) chat.Message {
	if !v.running {
		message.Interrupt()
	}
	return v.progress.AddTo(message)
}

// Page returns up to limit messages, which must be positive, from before a message or from the end.
func (v View) Page(before string, limit int) (messages []chat.Message, more bool, err error) {
	var unstored []chat.Message
	if i := v.findUnstored(before); i >= 0 {
		unstored, before = v.unstored[:i], ""
	} else if before == "" {
		unstored = v.unstored
	}
	page := v.transcript.Page
	if v.lean {
		page = v.transcript.LeanPage
	}
	if messages, more, err = page(v.leaf, before, limit); err != nil {
		return nil, false, err
	}
	for i := range messages {
		messages[i] = v.present(messages[i])
	}
	if messages = append(messages, unstored...); len(messages) > limit {
		messages, more = messages[len(messages)-limit:], true
	}
	return messages, more, nil
}

// ForLean is the view for a caller that takes [chat.Message.Lean] of each message. Its pages may lack the rest.
func (v View) ForLean() View {
	v.lean = true
	return v
}

// Later is the id of the stored message that comes count after a message. It is empty past the end.
func (v View) Later(messageID string, count int) (string, error) {
	return v.transcript.Later(v.leaf, messageID, count)
}

func (v View) findUnstored(id string) int {
	return slices.IndexFunc(v.unstored, func(message chat.Message) bool { return message.Info.ID == id })
}

// All yields every message, oldest first, without holding them in memory.
func (v View) All() iter.Seq2[chat.Message, error] {
	return func(yield func(chat.Message, error) bool) {
		for message, err := range v.transcript.All(v.leaf) {
			if !yield(v.present(message), err) {
				return
			}
		}
		for _, message := range v.unstored {
			if !yield(message, nil) {
				return
			}
		}
	}
}

// Message returns one message.
func (v View) Message(id string) (chat.Message, error) {
	if i := v.findUnstored(id); i >= 0 {
		return v.unstored[i], nil
	}
	message, err := v.transcript.Message(v.leaf, id)
	return v.present(message), err
}

// Part returns one part.
func (v View) Part(id string) (chat.Part, error) {
	message, err := v.Message(chat.MessageIDOfPart(id))
	if err != nil {
		return chat.Part{}, err
	}
	for _, part := range message.Parts {
		if part.ID == id {
			return part, nil
		}
	}
	return chat.Part{}, refusal.New(refusal.ErrNotFound, "part %.80q not found", id)
}

// Tree returns every branch.
func (v View) Tree() []history.Node { return v.transcript.Tree(v.leaf) }
