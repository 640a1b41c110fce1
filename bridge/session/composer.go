package session

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// Composer is where clients keep a session's draft, and send its prompts.
type Composer struct{ session *Session }

// Composer returns the session's composer.
func (s *Session) Composer() Composer { return Composer{s} }

// Draft returns the draft, as [unsent.Store.LoadDraft] does.
func (c Composer) Draft(ctx context.Context, since int64) (unsent.Draft, error) {
	s := c.session
	if _, err := c.open(ctx); err != nil {
		return unsent.Draft{}, err
	}
	return s.services.Unsent.LoadDraft(s.id, since)
}

// SetDraft replaces the draft as [unsent.Record.Edit] does, and returns it without its notes and the content of its images.
func (c Composer) SetDraft(ctx context.Context, next unsent.Draft) (draft unsent.Draft, err error) {
	c.session.state.Do((*sessionState).restoreIfLeftUnwritten)
	info, err := c.open(ctx)
	if err != nil {
		return draft, err
	}
	c.session.state.Do(func(st *sessionState) { draft, err = st.unsent.EditDraft(info, next) })
	draft.Notes, draft.Images = nil, append([]unsent.Image{}, draft.Images...)
	return draft, err
}

// QueuedImage returns an image that the session's state names.
func (c Composer) QueuedImage(id string) (unsent.Image, error) {
	return c.session.services.Unsent.LoadPromptImage(c.session.id, id)
}

// open comes before each use of the unsent text. It describes the session, and recovers the prompts that an earlier sidecar has left.
func (c Composer) open(ctx context.Context) (chat.Session, error) {
	s := c.session
	if actor.Ask(s.state, func(st *sessionState) bool { return len(st.prompts.Abandoned()) > 0 }) {
		s.Lease.AwaitOrphans(ctx)
		s.state.Do((*sessionState).recoverPrompts)
	}
	summary, err := s.Summary()
	if err == nil && summary.Path == "" && summary.Holder == nil {
		s.state.Do(func(st *sessionState) {
			if st.holder == nil && st.blank == nil { // only its unsent text says that it exists, and it must outlast that
				st.blank = &summary.Session
			}
		})
	}
	return summary.Session, err
}

// Prompt is a message from a client.
type Prompt struct {
	prompts.Content
	surface.Sender
	MessageID string // the client's own, to recognise a retry
	// Draft, if set, says that the prompt is this revision of the session's draft. Sending empties
	// the draft, and a refusal puts the prompt back in it.
	Draft *int64
}

// Send delivers a prompt to the session's Pi, starting a worker if need be. It returns once the prompt has started,
// is queued or is unconfirmed, or with the reason why it cannot be sent. The delivery goes on if ctx ends.
func (c Composer) Send(ctx context.Context, prompt Prompt) (SentPrompt, error) {
	sent, attempt, err := c.submit(ctx, prompt)
	if err != nil {
		return sent, err
	}
	return sent, attempt.Wait(ctx)
}

// post is Send for a caller that must not wait for a task's set-up. It returns once the prompt is stored. If that cannot
// be sent later, clients are told why.
func (c Composer) post(ctx context.Context, prompt Prompt) error {
	_, attempt, err := c.submit(ctx, prompt)
	if err != nil {
		return err
	}
	s := c.session
	actor.Go(func() {
		if err := attempt.Wait(s.ctx); err != nil && !errors.Is(err, errStopped) && s.ctx.Err() == nil {
			s.publish(func(p events.Publisher) { p.Failure(err) })
		}
	})
	return nil
}

func (c Composer) submit(ctx context.Context, prompt Prompt) (SentPrompt, *prompts.Attempt, error) {
	s := c.session
	prompt.Delivery = cmp.Or(prompt.Delivery, rpc.FollowUp)
	switch {
	case strings.TrimSpace(prompt.Text) == "" && len(prompt.Images) == 0 && prompt.Draft == nil: // a draft may have notes alone
		return SentPrompt{}, nil, prompts.ErrEmpty
	case prompt.Delivery != rpc.FollowUp && prompt.Delivery != rpc.Steer:
		return SentPrompt{}, nil, refusal.New(refusal.ErrInvalid, "delivery is %q or %q", rpc.FollowUp, rpc.Steer)
	}
	info, err := c.open(ctx)
	if err != nil {
		return SentPrompt{}, nil, err
	}
	if t := s.task(); t != nil { // its selections and notes are read from its files
		if err := t.Restore(context.WithoutCancel(ctx)); err != nil {
			return SentPrompt{}, nil, err
		}
	}
	if err := prompt.ValidateSelections(s.surfaceIn(info.Directory)); err != nil {
		return SentPrompt{}, nil, err
	}
	id, storedAs := uuid.NewString(), ""
	if prompt.MessageID != "" { // a retry gets the same id, by which Pi and the transcript know it
		id = uuid.NewSHA1(uuid.NameSpaceURL, []byte(s.id+prompt.MessageID)).String()
		if view, err := s.View(); err == nil {
			storedAs = view.transcript.MessageOfInput(id)
		}
	}
	var attempt *prompts.Attempt
	s.state.Do(func(st *sessionState) {
		prompt = st.withNextModel(prompt)
		var sent bool
		if attempt, sent = st.prompts.Submitted(id, storedAs); !sent {
			attempt, err = submission{s, id, prompt, info}.start(st.prompts)
		}
	})
	if t := s.task(); t != nil && err == nil {
		s.announceWaiting(t, attempt)
	}
	return SentPrompt{s, id}, attempt, err
}

// Withdraw returns an unconfirmed prompt to the draft.
func (c Composer) Withdraw(ctx context.Context, id string) error {
	taken := refusal.Coded(refusal.ErrConflict, "prompt-taken", "this prompt is no longer unconfirmed")
	isUnconfirmed := func(st *sessionState) bool { return st.prompts.Progress(id).State == prompts.Unconfirmed }
	holder := c.session.Holder()
	if holder == nil || !actor.Ask(c.session.state, isUnconfirmed) {
		return taken
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	_ = holder.pi.withdraw(ctx, []string{id}) // a Pi that does not answer now reads the request when it goes on
	return actor.Ask(c.session.state, func(st *sessionState) error {
		if !isUnconfirmed(st) {
			return taken
		}
		st.prompts.Apply(prompts.Withdraw, id)
		return nil
	})
}
