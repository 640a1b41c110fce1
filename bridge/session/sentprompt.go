package session

import (
	"context"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
)

// SentPrompt is a prompt that Pi has started or queued, or that is unconfirmed.
type SentPrompt struct {
	session *Session
	id      string
}

// SessionID is the session that took the prompt.
func (p SentPrompt) SessionID() string { return p.session.id }

func (p SentPrompt) progress() prompts.Progress {
	return actor.Ask(p.session.state, func(st *sessionState) prompts.Progress { return st.prompts.Progress(p.id) })
}

// messageIDTimeout bounds the wait for the id of a prompt that Pi has started.
const messageIDTimeout = 5 * time.Second

// MessageID is the id of the user's message. It is empty while the prompt is queued, and for a command.
func (p SentPrompt) MessageID(ctx context.Context) string {
	if holder := p.session.Holder(); holder != nil {
		ctx, cancel := context.WithTimeout(ctx, messageIDTimeout)
		defer cancel()
		_ = holder.pi.await(ctx, func(b *bindingState) bool { // not knowing the id is no failure
			state := b.prompts.Progress(p.id).State
			return !b.pi.Busy || state != prompts.Missing && state != prompts.Held && state != prompts.Delivering
		})
	}
	return p.progress().MessageID
}

// Reply waits until Pi is idle, and returns the last message that answers the prompt.
// For a command that the model never saw, that is an empty message, which is not stored.
func (p SentPrompt) Reply(ctx context.Context) (chat.Message, error) {
	if holder := p.session.Holder(); holder != nil {
		if err := p.awaitEnd(ctx, holder.pi); err != nil {
			return chat.Message{}, err
		}
	}
	prompt := p.progress()
	view, err := p.session.View()
	switch {
	case err != nil:
		return chat.Message{}, err
	case prompt.MessageID == "" && prompt.State != prompts.Handled:
		return chat.Message{}, refusal.Coded(refusal.ErrConflict, "prompt-stopped", "the prompt was stopped before the model saw it")
	case prompt.MessageID != "":
		turn, err := tailFrom(view.transcript, view.leaf, func(id string) bool { return id == prompt.MessageID })
		if err != nil {
			return chat.Message{}, err
		}
		if reply, ok := lastReply(turn, prompt.MessageID); ok {
			reply.Interrupt()
			return reply, nil
		}
	}
	empty := &chat.PiMessage{Role: chat.RoleAssistant, StopReason: "stop", Timestamp: time.Now().UnixMilli()}
	return view.transcript.Position(view.leaf).Convert(empty), nil
}

// unconfirmedTimeout is how long Reply waits for a prompt once it is unconfirmed.
const unconfirmedTimeout = 20 * time.Second

var errStillUnconfirmed = refusedForPi("prompt-unconfirmed", "Pi has not started on the prompt in 30 s. Another extension may be holding it "+
	"or may have taken it, or the model's login may have expired. It may still run.")

// awaitEnd waits until Pi is idle and the prompt is no longer on its way.
func (p SentPrompt) awaitEnd(ctx context.Context, pi *piClient) error {
	for {
		var state prompts.State
		err := pi.await(ctx, func(b *bindingState) bool {
			state = b.prompts.Progress(p.id).State
			onItsWay := state.Open() && state != prompts.InLostFile
			return state == prompts.Unconfirmed || b.holds && !b.answering() && !onItsWay
		})
		if err != nil || state != prompts.Unconfirmed {
			return err
		}
		late, cancel := context.WithTimeoutCause(ctx, unconfirmedTimeout, errStillUnconfirmed)
		err = pi.await(late, func(b *bindingState) bool { return b.prompts.Progress(p.id).State != prompts.Unconfirmed })
		cancel()
		if err != nil {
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
