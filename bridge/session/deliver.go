package session

import (
	"context"
	"errors"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/rpc"
)

// canTake reports whether a prompt is safe with Pi now.
func (b *bindingState) canTake(prompt prompts.Content) bool {
	switch {
	case b.pi.Compacting, b.stop != nil: // Pi would lose it, or stop it too
		return false
	case !b.pi.Busy:
		return true
	case b.client.Worker == nil && !b.client.hasEditor(): // Stop could not clear this Pi's queue
		return false
	}
	// Pi has one model, so a follow-up with another would switch the run that is under way.
	return prompt.Delivery == rpc.Steer || hasChoice(b.pi.State, events.ModelChoice{Model: prompt.Model, Thinking: prompt.Thinking})
}

// canSteer is canTake for the moment between two steps of a run.
func (b *bindingState) canSteer(prompt prompts.Content) bool {
	return prompt.Delivery == rpc.Steer && b.stop == nil
}

// assign makes a prompt this Pi's, by the event Offer or Defer. It fails if the prompt has been withdrawn, or Pi has left.
func (b *bindingState) assign(ctx context.Context, id string, event prompts.Event) error {
	state := b.prompts.Progress(id).State
	switch {
	case b.ended:
		return errPiLeft
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case state.Next(event) == state:
		return errStopped
	}
	b.prompts.Apply(event, id)
	b.followPrompts()
	return nil
}

// drainOutbox queues a job for the outbox's first prompt that Pi can take, if there is one.
func (b *bindingState) drainOutbox() {
	if id, _ := b.prompts.FirstDue(b.canTake); id == "" || b.draining || !b.holds {
		return
	}
	b.draining = true
	pi := b.client
	b.jobs.add(pi.ctx, func() error {
		pi.deliverFromOutbox(pi.ctx, (*bindingState).canTake)
		pi.state.Do(func(b *bindingState) { b.draining = false })
		return nil
	})
}

// deliverFromOutbox delivers the first prompt that is due, if any is. It is part of a job.
func (pi *piClient) deliverFromOutbox(ctx context.Context, canTake func(*bindingState, prompts.Content) bool) {
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	var id string
	var content prompts.Content
	pi.state.Do(func(b *bindingState) {
		id, content = b.prompts.FirstDue(func(prompt prompts.Content) bool { return b.holds && canTake(b, prompt) })
		if id != "" {
			b.prompts.SetInterrupt(id, interrupt)
		}
	})
	if id == "" {
		return
	}
	err := pi.deliver(ctx, id, content)
	pi.state.Do(func(b *bindingState) {
		if err != nil && ctx.Err() == nil && b.holds && b.prompts.Progress(id).State.Open() {
			b.events.Failure(err)
			b.events.NotSent(b.prompts.Apply(prompts.Fail, id))
		}
	})
}

// dispositions are the events that follow from Pi's answer to a prompt. After "started", Pi's reports tell the rest.
var dispositions = map[string]prompts.Event{
	rpc.SentQueued:      prompts.SeeInQueue,
	rpc.SentHandled:     prompts.Handle,
	rpc.SentDeferred:    prompts.Defer,
	rpc.SentUnconfirmed: prompts.TimeOut,
}

// deliver offers a prompt to Pi, and is part of a job. An error means that the prompt will not run.
func (pi *piClient) deliver(ctx context.Context, id string, prompt prompts.Content) error {
	if err := pi.reopenIfStale(ctx); err != nil {
		return err
	}
	if err := pi.requireModel(ctx, prompt.Model); err != nil {
		return err
	}
	if err := pi.configure(ctx, prompt.Model, prompt.Thinking); err != nil {
		return err
	}
	images, err := pi.fitPromptImages(ctx, prompt)
	if err != nil {
		return err
	}
	// This is the last moment at which the prompt can be withdrawn without asking Pi.
	err = actor.Ask(pi.state, func(b *bindingState) error {
		err := b.assign(ctx, id, prompts.Offer)
		b.offering = err == nil
		return err
	})
	if err != nil {
		return err
	}
	var sent rpc.Sent
	send := rpc.Send{Target: pi.target, InputID: id, Text: prompt.Text, Images: images.Content, ImageNotes: images.Notes, Delivery: prompt.Delivery}
	err = pi.call(ctx, rpc.SendUserMessage, send, &sent)
	pi.state.Do(func(b *bindingState) {
		b.offering = false
		if event, known := dispositions[sent.Disposition]; known && b.holds {
			b.prompts.Apply(event, id)
			b.followPrompts()
		}
	})
	if _, refused := errors.AsType[*rpc.Error](err); refused {
		return err
	}
	return nil // without an answer, Pi may have the prompt or not, and what it does next will tell
}

// withdraw asks Pi to drop inputs that it has neither queued nor started.
func (pi *piClient) withdraw(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return pi.call(ctx, rpc.SessionWithdraw, rpc.WithdrawParams{Target: pi.target, InputIDs: ids}, nil)
}
