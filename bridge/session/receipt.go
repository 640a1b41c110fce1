package session

import (
	"context"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// Receipt is a prompt that Pi has started or queued, or that is unconfirmed.
type Receipt struct{ prompt *pendingPrompt }

// SessionID is the session that took the prompt.
func (r Receipt) SessionID() string { return r.prompt.binding.session.id }

// messageIDTimeout bounds the wait for the id of a prompt that Pi has started.
const messageIDTimeout = 5 * time.Second

// MessageID is the id of the user's message. It is empty while the prompt is queued, and for a command.
func (r Receipt) MessageID(ctx context.Context) (id string) {
	ctx, cancel := context.WithTimeout(ctx, messageIDTimeout)
	defer cancel()
	p, b := r.prompt, r.prompt.binding
	_ = b.await(ctx, func() bool { // not knowing the id is no failure
		id = p.messageID
		return id != "" || p.disposition != rpc.SentStarted || !b.started.Busy
	})
	return id
}

// unconfirmedTimeout is how long Reply waits for a prompt once it is unconfirmed.
const unconfirmedTimeout = 20 * time.Second

var errStillUnconfirmed = &rpc.Error{Message: "Pi has not started on the prompt in 30 s. Another extension may be holding it " +
	"or may have taken it, or the model's login may have expired. It may still run."}

// Reply waits until Pi is idle, and returns the last message that answers the prompt.
// For a command that the model never saw, that is an empty message, which is not stored.
func (r Receipt) Reply(ctx context.Context) (chat.Message, error) {
	p, b := r.prompt, r.prompt.binding
	var promptID, disposition string
	if err := r.awaitEnd(ctx); err != nil {
		return chat.Message{}, err
	}
	b.session.do(func() { promptID, disposition = p.messageID, p.disposition })
	view, err := b.View()
	switch {
	case err != nil:
		return chat.Message{}, err
	case promptID == "" && disposition != rpc.SentHandled:
		return chat.Message{}, refusal.Coded(refusal.ErrConflict, "prompt-stopped", "the prompt was stopped before the model saw it")
	case promptID != "":
		turn, err := tailFrom(view.transcript, view.leaf, func(id string) bool { return id == promptID })
		if err != nil {
			return chat.Message{}, err
		}
		if reply, ok := lastReply(turn, promptID); ok {
			reply.Interrupt()
			return reply, nil
		}
	}
	empty := &chat.PiMessage{Role: chat.RoleAssistant, StopReason: "stop", Timestamp: time.Now().UnixMilli()}
	return view.transcript.Position(view.leaf).Project(empty), nil
}

// awaitEnd waits until Pi is idle and the prompt is no longer on its way.
func (r Receipt) awaitEnd(ctx context.Context) error {
	p, b := r.prompt, r.prompt.binding
	for {
		var unconfirmed bool
		err := b.await(ctx, func() bool {
			unconfirmed = p.unconfirmed
			return unconfirmed || !b.answering() && p.missing == nil && !b.ended
		})
		if err != nil || !unconfirmed {
			return err
		}
		late, cancel := context.WithTimeoutCause(ctx, unconfirmedTimeout, errStillUnconfirmed)
		err = b.await(late, func() bool { return !p.unconfirmed })
		if cancel(); err != nil {
			return err
		}
	}
}

// lastReply finds the model's last word on a prompt, or failing that on the prompts queued with it.
func lastReply(turn []chat.Message, promptID string) (reply chat.Message, ok bool) {
	for _, message := range turn {
		if info := message.Info; info.Assistant != nil && info.Kind == "" {
			if ok && reply.Info.ParentID == promptID && reply.Info.Finish == "stop" && info.ParentID != promptID {
				break
			}
			reply, ok = message, true
		}
	}
	return reply, ok
}
