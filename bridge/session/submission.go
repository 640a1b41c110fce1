package session

import (
	"context"
	"errors"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// submission takes a new prompt to Pi, or to the outbox.
type submission struct {
	session *Session
	id      string
	prompt  Prompt
	info    chat.Session
}

// start stores the prompt and queues its job.
func (sub submission) start(list *prompts.List) (*prompts.Attempt, error) {
	ctx, interrupt := context.WithCancelCause(sub.session.ctx)
	attempt, notes, err := list.Add(prompts.Request{
		Content: sub.prompt.Content, ID: sub.id, Session: sub.info, Draft: sub.prompt.Draft, Interrupt: interrupt,
	})
	if err != nil {
		interrupt(nil)
		return nil, err
	}
	// The selection is read now. By the prompt's turn, the user may have selected something else.
	selection := make(chan rpc.PreStepResult, 1)
	actor.Go(func() {
		defer close(selection)
		selection <- sub.readSelection(ctx, notes)
	})
	result := sub.session.jobs.add(ctx, func() error { return sub.run(ctx, selection) })
	actor.Go(func() {
		defer interrupt(nil)
		err := sub.awaitJob(ctx, result)
		if err != nil {
			sub.session.state.Do(func(st *sessionState) { sub.giveBack(st, err) })
		}
		attempt.End(err)
	})
	return attempt, nil
}

func (sub submission) readSelection(ctx context.Context, notes []surface.Note) rpc.PreStepResult {
	s, prompt := sub.session, sub.prompt
	where := s.surfaceIn(sub.info.Directory)
	selected := s.readSelection(ctx, where, prompt.Sender)
	selected.Warning = "" // it is for the terminal, and the sender's page has been told
	return s.addNotes(selected, where, sub.id, notes, prompt.Language)
}

// maxQueue is how many prompts may wait in one session.
const maxQueue = 100

func (sub submission) run(ctx context.Context, selection <-chan rpc.PreStepResult) error {
	pi, err := sub.session.hold(ctx)
	if err != nil {
		return err
	}
	selected := <-selection
	var due bool
	pi.state.Do(func(b *bindingState) {
		if b.holds {
			b.followPrompts()
		}
		b.prompts.SetSelection(sub.id, selected)
		switch {
		case b.prompts.Progress(sub.id).MessageID != "": // an earlier sidecar has sent it
		case len(b.queue()) >= maxQueue:
			err = refusal.Coded(refusal.ErrTooMany, "queue-full", "%d prompts are queued already, which is the limit", maxQueue)
		case b.canTake(sub.prompt.Content) && b.prompts.IsFirstOfItsKind(sub.id, sub.prompt.Delivery):
			due = true
		default:
			err = b.assign(ctx, sub.id, prompts.Defer)
		}
	})
	if !due {
		return err
	}
	return pi.deliver(ctx, sub.id, sub.prompt.Content)
}

// awaitJob returns at once if the prompt is withdrawn before Pi has it, and does not wait for the job to have its turn.
func (sub submission) awaitJob(ctx context.Context, result <-chan error) error {
	select {
	case err := <-result:
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	case <-ctx.Done():
	}
	if actor.Ask(sub.session.state, func(st *sessionState) bool { return st.prompts.Progress(sub.id).State == prompts.Sending }) {
		return context.Cause(ctx)
	}
	return <-result
}

// giveBack returns a prompt that will not run to where it came from.
func (sub submission) giveBack(st *sessionState, cause error) {
	switch {
	case sub.prompt.Draft != nil:
		st.prompts.Apply(prompts.Fail, sub.id)
	case errors.Is(cause, errAborted):
		st.events.Aborted(st.prompts.Apply(prompts.Fail, sub.id))
	default:
		st.prompts.Apply(prompts.Refuse, sub.id)
	}
}

// readSelection asks the page what is selected, unless the sender has said so, and tells it if that has failed.
func (s *Session) readSelection(ctx context.Context, where surface.Session, from surface.Sender) rpc.PreStepResult {
	result := s.services.Surfaces.PreStep(ctx, where, from)
	if result.Warning != "" && ctx.Err() == nil {
		s.publish(func(p events.Publisher) { p.Notice(events.Warning, events.SelectionDropped, result.Warning) })
	}
	return result
}
