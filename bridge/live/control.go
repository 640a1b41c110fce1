package live

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/rpc"
)

// change runs one change on a session's Pi, in turn, and on a session that is up to date.
func (h *Hub) change(ctx context.Context, id string, change func(*session) error) error {
	s, release, err := h.hold(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	s.turn.Lock()
	defer s.turn.Unlock()
	if err := s.refresh(ctx); err != nil {
		return err
	}
	return change(s)
}

func (s *session) mustBeIdle() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.working() {
		return refuse(ErrConflict, "this session is running; wait for it, or stop it first")
	}
	return nil
}

// abortPatience bounds the wait for a tool that ignores the abort.
const abortPatience = 5 * time.Second

// Stop aborts the session's run and returns the prompts that were queued, which will not be sent.
func (h *Hub) Stop(ctx context.Context, id string) ([]string, error) { return h.stop(ctx, id, true) }

// Abort is Stop for a client that cannot take prompts back. They go to the terminal's editor, as
// with Escape, and to the page as notices.
func (h *Hub) Abort(ctx context.Context, id string) error {
	queued, err := h.stop(ctx, id, false)
	if s := h.heldHere(id); s != nil {
		s.returnTexts(queued)
	}
	return err
}

func (h *Hub) stop(ctx context.Context, id string, keepEditor bool) ([]string, error) {
	if h.stopStarting(id) {
		return nil, nil
	}
	s := h.heldHere(id)
	if s == nil {
		return nil, h.mustBeUnheld(id)
	}
	h.rejectDialogs(func(q *Question) bool { return q.SessionID == id }) // a run that waits on one cannot end
	s.turn.Lock()
	defer s.turn.Unlock()
	s.mu.Lock()
	queue, running := s.started.Queue, s.started.Busy
	s.inputs = nil
	s.mu.Unlock()

	var err error
	if w := s.peer.hire; running && w != nil {
		err = w.process.Abort()
	} else if running {
		err = s.call(ctx, rpc.SessionAbort, rpc.AbortParams{Target: s.target, KeepEditor: keepEditor}, nil)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, abortPatience)
	defer cancel()
	_ = s.await(ctx, func() bool { return !s.started.Busy }) // if it takes longer, the status says so

	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publishState()
	return s.takeBack(queue), nil
}

const maxTitleRunes = 200

func cleanTitle(title string) (string, error) {
	title = strings.Join(strings.Fields(title), " ")
	if utf8.RuneCountInString(title) > maxTitleRunes {
		return "", refuse(ErrInvalid, "a title may have at most %d characters", maxTitleRunes)
	}
	return title, nil
}

// Rename names a session.
func (h *Hub) Rename(ctx context.Context, id, title string) (chat.Session, error) {
	title, err := cleanTitle(title)
	if err != nil {
		return chat.Session{}, err
	}
	if title == "" {
		return chat.Session{}, refuse(ErrInvalid, "the title is empty")
	}
	if !h.renameBlank(id, title) {
		err = h.change(ctx, id, func(s *session) error {
			return s.call(ctx, rpc.SessionRename, rpc.RenameParams{Target: s.target, Name: title}, nil)
		})
	}
	return h.after(id, err)
}

// after is the session as a change has left it.
func (h *Hub) after(id string, err error) (chat.Session, error) {
	if err != nil {
		return chat.Session{}, err
	}
	return h.Session(id)
}

// Configure sets the model, the thinking level, or both.
func (h *Hub) Configure(ctx context.Context, id string, model *rpc.ModelRef, thinking string) error {
	return h.change(ctx, id, func(s *session) error { return s.configure(ctx, model, thinking) })
}

func (s *session) configure(ctx context.Context, model *rpc.ModelRef, thinking string) error {
	s.mu.Lock()
	current := s.started.State
	s.mu.Unlock()
	if model != nil && current.Model != nil && *model == *current.Model {
		model = nil
	}
	if model == nil && (thinking == "" || thinking == current.Thinking) {
		return nil
	}
	return s.call(ctx, rpc.SessionModel, rpc.ConfigureParams{Target: s.target, Model: model, Thinking: thinking}, nil)
}

// Compact summarises the session's context, and returns when that is done.
func (h *Hub) Compact(ctx context.Context, id, instructions string) error {
	var result error
	var held *session
	finished := false
	// The turn is kept only until Pi has begun, so that Stop works and prompts are queued.
	err := h.change(ctx, id, func(s *session) error {
		if err := s.mustBeIdle(); err != nil {
			return err
		}
		held = s
		go func() {
			err := s.call(h.ctx, rpc.SessionCompact, rpc.CompactParams{Target: s.target, Instructions: instructions}, nil)
			s.mu.Lock()
			defer s.mu.Unlock()
			result, finished = err, true
			s.publishState()
		}()
		return s.await(ctx, func() bool { return finished || s.started.Compacting })
	})
	if err == nil {
		err = held.await(ctx, func() bool { return finished })
	}
	if err != nil {
		return err
	}
	return result
}
