package live

import (
	"iter"
	"maps"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
)

// View is a session's transcript at one moment. Reading it holds up nothing.
type View struct {
	// EventID is the last event that the view contains. Later ones apply on top of it.
	EventID string

	transcript *history.Transcript
	leaf       string
	running    bool
	draft      *chat.Message
	progress   map[string]*chat.PiMessage
}

// View opens a session for reading. It starts no Pi.
func (h *Hub) View(id string) (View, error) {
	view := View{EventID: h.Feed.LastID()}
	if s := h.heldHere(id); s != nil {
		return s.view()
	}
	summary, err := h.find(id)
	if err != nil {
		return View{}, err
	}
	if summary.Path == "" {
		view.transcript = history.NewMemory(id, summary.Directory)
	} else if view.transcript, err = h.history.Transcript(summary.Path); err != nil {
		return View{}, err
	}
	view.leaf, view.running = view.transcript.Last(), summary.Status == chat.Running
	return view, nil
}

func (s *session) view() (View, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	transcript, err := s.transcript()
	view := View{
		EventID: s.feed.LastID(), transcript: transcript, leaf: s.started.LeafID,
		running: s.started.Busy, progress: maps.Clone(s.progress),
	}
	if s.draft != nil {
		view.draft = new(s.draft.project())
	}
	return view, err
}

// present completes a stored message with what its Pi is doing to it, or with the fact that none is.
func (v View) present(message chat.Message) chat.Message {
	if !v.running {
		message.Interrupt()
	}
	return withProgress(message, v.progress)
}

// Page returns up to limit messages, which must be positive, from before a message or from the end.
func (v View) Page(before string, limit int) (messages []chat.Message, more bool, err error) {
	withDraft := v.draft != nil && before == ""
	if v.draft != nil && before == v.draft.Info.ID {
		before = ""
	}
	if messages, more, err = v.transcript.Page(v.leaf, before, limit); err != nil {
		return nil, false, err
	}
	for i := range messages {
		messages[i] = v.present(messages[i])
	}
	if withDraft {
		if messages = append(messages, *v.draft); len(messages) > limit {
			messages, more = messages[1:], true
		}
	}
	return messages, more, nil
}

// All yields every message, oldest first, without holding them in memory.
func (v View) All() iter.Seq2[chat.Message, error] {
	return func(yield func(chat.Message, error) bool) {
		for message, err := range v.transcript.All(v.leaf) {
			if !yield(v.present(message), err) {
				return
			}
		}
		if v.draft != nil {
			yield(*v.draft, nil)
		}
	}
}

// Message returns one message.
func (v View) Message(id string) (chat.Message, error) {
	if v.draft != nil && id == v.draft.Info.ID {
		return *v.draft, nil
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
	return chat.Part{}, refuse(ErrNotFound, "part %.80q not found", id)
}

// Tree returns every branch.
func (v View) Tree() []history.Node { return v.transcript.Tree(v.leaf) }
