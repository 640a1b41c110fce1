package live

import (
	"context"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/rpc"
)

// Create makes an empty session. As in Pi, it has no file until its first message.
func (h *Hub) Create(directory, title string) (chat.Session, error) {
	return h.server.Sessions.Create(directory, title)
}

// Prepare starts a session's Pi ahead of a prompt, if that ends no other worker. It does not wait for Pi.
func (h *Hub) Prepare(id string) error { return h.command(id, (*session.Session).Prepare) }

// Send delivers a prompt to the session's Pi, starting a worker if need be. It returns once the
// prompt has started, is queued or is unconfirmed, or with the reason why it cannot be sent.
func (h *Hub) Send(ctx context.Context, id string, prompt Prompt) (Receipt, error) {
	return query(h, id, func(s *session.Session) (Receipt, error) { return s.Send(ctx, prompt) })
}

// Stop aborts the session's run, and answers within two seconds. The prompts that were waiting go back
// to the draft, and it lists their texts. A second Stop for the same run kills a worker that has not obeyed.
func (h *Hub) Stop(ctx context.Context, id string) ([]string, error) {
	return query(h, id, func(s *session.Session) ([]string, error) { return s.Stop(ctx) })
}

// Abort is Stop for a client that does not read the draft. What a terminal had queued goes to its
// editor, as with Escape, and every prompt that is handed back goes out as a notice. It never kills.
func (h *Hub) Abort(ctx context.Context, id string) error {
	return h.command(id, func(s *session.Session) error { return s.Abort(ctx) })
}

// Configure sets the model, the thinking level, or both.
func (h *Hub) Configure(ctx context.Context, id string, model *rpc.ModelRef, thinking string) error {
	return h.command(id, func(s *session.Session) error { return s.Configure(ctx, model, thinking) })
}

// Compact summarises the session's context, and returns when that is done.
func (h *Hub) Compact(ctx context.Context, id, instructions string) error {
	return h.command(id, func(s *session.Session) error { return s.Compact(ctx, instructions) })
}

// CheckCommand refuses a name that the session's Pi would send to the model as plain text.
func (h *Hub) CheckCommand(ctx context.Context, id, name string) error {
	return h.command(id, func(s *session.Session) error { return s.CheckCommand(ctx, name) })
}

// Rename names a session.
func (h *Hub) Rename(ctx context.Context, id, title string) (chat.Session, error) {
	if err := h.command(id, func(s *session.Session) error { return s.Rename(ctx, title) }); err != nil {
		return chat.Session{}, err
	}
	return h.Session(id)
}

// Fork copies the active branch, up to but without a message if one is named, into a new session.
func (h *Hub) Fork(ctx context.Context, id, messageID string) (chat.Session, error) {
	return query(h, id, func(s *session.Session) (chat.Session, error) { return h.server.Sessions.Fork(ctx, s, messageID) })
}

// Delete moves a session to Easel's trash folder. It refuses one that a Pi is using.
func (h *Hub) Delete(ctx context.Context, id string) error {
	return h.command(id, func(s *session.Session) error { return s.Delete(ctx) })
}

// Release ends the worker that holds a session, unless it is in use.
func (h *Hub) Release(ctx context.Context, id string) error {
	if s := h.server.Sessions.Peek(id); s != nil {
		return s.Release(ctx)
	}
	return nil
}
