package live

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/rpc"
)

// Prompt is a message from a client.
type Prompt struct {
	Text     string
	Images   []rpc.Content
	Model    *rpc.ModelRef
	Thinking string
	Delivery string

	MessageID string // the client's own, to recognise a retry
	ClientID  string // the browser that holds its selection
	Language  string
}

// Receipt is a prompt that Pi has started or queued.
type Receipt struct{ ticket *ticket }

const maxQueue = 100

// Send delivers a prompt to the session's Pi, starting a worker if need be. It returns once the
// prompt has started or is queued, or with the reason why it cannot.
func (h *Hub) Send(ctx context.Context, id string, prompt Prompt) (Receipt, error) {
	prompt.Delivery = cmp.Or(prompt.Delivery, rpc.FollowUp)
	switch {
	case strings.TrimSpace(prompt.Text) == "" && len(prompt.Images) == 0:
		return Receipt{}, refuse(ErrInvalid, "the prompt is empty")
	case prompt.Delivery != rpc.FollowUp && prompt.Delivery != rpc.Steer:
		return Receipt{}, refuse(ErrInvalid, "delivery is %q or %q", rpc.FollowUp, rpc.Steer)
	}
	t, fresh := h.tickets.issue(id, prompt)
	if fresh {
		go func() { // it goes on if the client hangs up, so that a retry finds it
			if t.err = h.submit(h.ctx, id, t); t.err != nil {
				h.tickets.void(t.id)
			}
			close(t.accepted)
		}()
	}
	select {
	case <-t.accepted:
		return Receipt{t}, t.err
	case <-ctx.Done():
		return Receipt{}, ctx.Err()
	}
}

func (h *Hub) submit(ctx context.Context, id string, t *ticket) error {
	directory, err := h.Directory(id)
	if err != nil {
		return err
	}
	// Read first: starting a worker takes a second, in which the user may select something else.
	h.Surfaces.Prefer(id, t.ClientID)
	h.tickets.attach(t, h.readSelection(ctx, h.announcer(id, directory), t.Language))

	s, release, err := h.hold(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	t.session = s
	s.turn.Lock()
	defer s.turn.Unlock()

	s.mu.Lock()
	full := len(s.outbox)+len(s.started.Queue) >= maxQueue
	now := s.canTake() && len(s.outbox) == 0
	s.mu.Unlock()
	if full {
		return refuse(ErrTooMany, "%d prompts are queued already, which is the limit", maxQueue)
	}
	if now {
		if taken, err := s.deliver(ctx, t); taken || err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return errEnded
	}
	s.outbox = append(s.outbox, t)
	s.publishState()
	if !s.draining {
		s.draining = true
		go s.drain(ctx)
	}
	return nil
}

// deliver offers a prompt to Pi. The caller has the turn.
func (s *session) deliver(ctx context.Context, t *ticket) (taken bool, err error) {
	if err := s.refresh(ctx); err != nil {
		return false, err
	}
	if err := s.configure(ctx, t.Model, t.Thinking); err != nil {
		return false, err
	}
	var sent rpc.Sent
	send := rpc.Send{Target: s.target, InputID: t.id, Text: t.Text, Images: t.Images, Delivery: t.Delivery}
	if err := s.call(ctx, rpc.SendUserMessage, send, &sent); err != nil || sent.Disposition == rpc.SentDeferred {
		return false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t.disposition, t.Text, t.Images = sent.Disposition, "", nil // the ticket is remembered; its content need not be
	return true, nil
}

// deliveryPatience bounds the wait for the id of a prompt that Pi has started.
const deliveryPatience = 5 * time.Second

// MessageID is the id of the user's message. It is empty while the prompt is queued, and for a command.
func (r Receipt) MessageID(ctx context.Context) (id string) {
	ctx, cancel := context.WithTimeout(ctx, deliveryPatience)
	defer cancel()
	t, s := r.ticket, r.ticket.session
	_ = s.await(ctx, func() bool { // not knowing the id is no failure
		id = t.messageID
		return id != "" || t.disposition != rpc.SentStarted || !s.started.Busy
	})
	return id
}

// Reply waits until Pi is idle, and returns the last message that answers the prompt.
// For a command that the model never saw, that is an empty message, which is not stored.
func (r Receipt) Reply(ctx context.Context) (chat.Message, error) {
	t, s := r.ticket, r.ticket.session
	var promptID, disposition string
	err := s.await(ctx, func() bool {
		promptID, disposition = t.messageID, t.disposition
		return !s.working() && !s.ended
	})
	if err != nil {
		return chat.Message{}, err
	}
	view, err := s.view()
	switch {
	case err != nil:
		return chat.Message{}, err
	case promptID == "" && disposition != rpc.SentHandled:
		return chat.Message{}, refuse(ErrConflict, "the prompt was stopped before the model saw it")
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

// SessionID is the session that took the prompt.
func (r Receipt) SessionID() string { return r.ticket.session.id }
