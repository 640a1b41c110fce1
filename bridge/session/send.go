package session

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

const maxQueue = 100

var errEmpty = refusal.Coded(refusal.ErrInvalid, "prompt-empty", "the prompt is empty")

// Send delivers a prompt to the session's Pi, starting a worker if need be. It returns once the
// prompt has started, is queued or is unconfirmed, or with the reason why it cannot be sent.
func (s *Session) Send(ctx context.Context, prompt Prompt) (Receipt, error) {
	prompt.Delivery = cmp.Or(prompt.Delivery, rpc.FollowUp)
	switch {
	case prompt.isBlank() && prompt.Draft == nil: // a draft may have notes alone
		return Receipt{}, errEmpty
	case prompt.Delivery != rpc.FollowUp && prompt.Delivery != rpc.Steer:
		return Receipt{}, refusal.New(refusal.ErrInvalid, "delivery is %q or %q", rpc.FollowUp, rpc.Steer)
	}
	info, err := s.openUnsent(ctx)
	if err != nil {
		return Receipt{}, err
	}
	stored := s.toStore(prompt)
	delivered := prompt.MessageID != "" && s.transcriptHas(stored.ID)
	if delivered {
		prompt.Draft = nil // it is a retry, and the draft has moved on
	}
	var p *pendingPrompt
	if s.do(func() { p, err = s.accept(prompt, stored, info, delivered) }); err != nil {
		return Receipt{}, err
	}
	select {
	case <-p.accepted:
		return Receipt{p}, p.err
	case <-ctx.Done():
		return Receipt{}, ctx.Err()
	}
}

// toStore may be called from any goroutine.
func (s *Session) toStore(prompt Prompt) unsent.Prompt {
	stored := unsent.Prompt{
		ID: prompt.inputID(s.id), Text: prompt.Text, Stage: unsent.Sending, Keeper: registry.FindProcess(os.Getpid()),
		Delivery: prompt.Delivery, Model: prompt.Model, Thinking: prompt.Thinking,
	}
	for _, image := range prompt.Images {
		stored.Images = append(stored.Images, unsent.NewImage(image, ""))
	}
	return stored
}

// transcriptHas is not for the owner.
func (s *Session) transcriptHas(inputID string) bool {
	view, err := s.View()
	return err == nil && view.transcript.MessageOfInput(inputID) != ""
}

// accept stores a prompt and queues its delivery, which goes on if the client hangs up, so that a retry finds it.
// The prompt takes the draft's notes, unless it has been delivered before.
func (s *Session) accept(prompt Prompt, stored unsent.Prompt, info chat.Session, delivered bool) (*pendingPrompt, error) {
	if p := s.prompts.find(stored.ID); p != nil {
		return p, nil
	}
	_, err := s.updateUnsent(s.services.Unsent.UpdateOrKeep, func(record *unsent.Record) error {
		describeIn(record, info)
		if !delivered {
			stored.Notes = record.Draft.Notes
		}
		if err := record.Add(stored, prompt.Draft); err != nil {
			return err
		}
		if !delivered && prompt.isBlank() && len(stored.Notes) == 0 {
			return errEmpty
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	ctx, interrupt := context.WithCancelCause(s.ctx)
	p := &pendingPrompt{Prompt: prompt, id: stored.ID, stage: unsent.Sending, interrupt: interrupt, accepted: make(chan struct{})}
	s.prompts.add(p)

	// The selection is read now. By the prompt's turn, the user may have selected something else.
	selection := make(chan rpc.PreStepResult, 1)
	background(func() {
		defer close(selection)
		if prompt.ClientID == "" {
			s.services.Surfaces.PreferLastUsed(ctx, s.id)
		}
		s.services.Surfaces.Prefer(s.id, prompt.ClientID)
		selected := s.readSelection(ctx, s.publisher(info.Directory), prompt.Language)
		selection <- surface.AddNotes(selected, surface.Session{ID: s.id, Directory: info.Directory}, stored.Notes, prompt.Language)
	})
	result := s.queueChange(ctx, s.changes.push, func() error { return s.submit(ctx, p, selection) })
	background(func() {
		defer close(p.accepted)
		defer interrupt(nil)
		if p.err = s.awaitSubmission(ctx, p, result); p.err != nil {
			s.do(func() { s.refuse(p, info.Directory) })
		}
	})
	return p, nil
}

// awaitSubmission returns at once if the prompt is withdrawn, and does not wait for its change to have its turn.
func (s *Session) awaitSubmission(ctx context.Context, p *pendingPrompt, result <-chan error) error {
	select {
	case err := <-result:
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	case <-ctx.Done():
	}
	if ask(s, func() bool { return p.stage == unsent.Sending }) {
		return context.Cause(ctx)
	}
	return <-result
}

// refuse gives a prompt back to where it came from.
func (s *Session) refuse(p *pendingPrompt, directory string) {
	switch {
	case p.Draft != nil:
		s.returnToDraft(p)
	case errors.Is(p.err, errAborted):
		s.publisher(directory).StoppedUnsent(s.returnToDraft(p))
	default:
		if s.prompts.isOpen(p) {
			s.record(func(record *unsent.Record) { record.ReturnAttachments(p.id, false) })
		}
		s.prompts.forget(p)
	}
	s.publishState()
}

// submit gives a prompt to Pi, or puts it in the outbox.
func (s *Session) submit(ctx context.Context, p *pendingPrompt, selection <-chan rpc.PreStepResult) error {
	b, err := s.hold(ctx)
	if err != nil {
		return err
	}
	selected := <-selection
	selected.Warning = "" // it is for the sender, and the page has been told

	var due bool
	err = ask(s, func() error {
		p.binding, p.selection = b, selected
		if b.findMessages(p); p.messageID != "" { // an earlier sidecar has sent it
			s.finish(p)
			return nil
		}
		if len(b.queue()) >= maxQueue {
			return refusal.Coded(refusal.ErrTooMany, "queue-full", "%d prompts are queued already, which is the limit", maxQueue)
		}
		if due = b.isDue(p); due {
			return nil
		}
		return b.addToOutbox(ctx, p)
	})
	if err != nil || !due {
		return err
	}
	return b.deliver(ctx, p)
}

// deliver offers a prompt to Pi, and is part of a change. An error means that the prompt will not run.
func (b *Binding) deliver(ctx context.Context, p *pendingPrompt) error {
	s := b.session
	prompt := ask(s, func() Prompt { return p.Prompt })
	if err := b.refresh(ctx); err != nil {
		return err
	}
	if err := b.requireModel(ctx, prompt.Model); err != nil {
		return err
	}
	if err := b.configure(ctx, prompt.Model, prompt.Thinking); err != nil {
		return err
	}
	if err := ask(s, func() error { return b.handOver(ctx, p) }); err != nil {
		return err
	}
	var sent rpc.Sent
	send := rpc.Send{Target: b.target, InputID: p.id, Text: prompt.Text, Images: prompt.Images, Delivery: prompt.Delivery}
	err := b.call(ctx, rpc.SendUserMessage, send, &sent)
	s.do(func() { s.prompts.offering = false })
	if _, refused := errors.AsType[*rpc.Error](err); refused {
		return err
	}
	// Without an answer, Pi may have the prompt or not. What it does next will tell.
	s.do(func() { b.noteDisposition(p, sent.Disposition) })
	return nil
}

// handOver is the last moment at which a prompt can be withdrawn without asking Pi.
func (b *Binding) handOver(ctx context.Context, p *pendingPrompt) error {
	if err := b.mustAccept(ctx, p); err != nil {
		return err
	}
	b.session.prompts.offering = true
	b.assign(p, unsent.WithPi)
	b.followPrompts()
	return nil
}

// mustAccept refuses a prompt that has been withdrawn, or whose Pi has left.
func (b *Binding) mustAccept(ctx context.Context, p *pendingPrompt) error {
	switch {
	case b.ended:
		return errEnded
	case !b.session.prompts.isOpen(p):
		return errStopped
	}
	return context.Cause(ctx)
}

func (b *Binding) noteDisposition(p *pendingPrompt, disposition string) {
	s := b.session
	if p.disposition = disposition; !s.prompts.isOpen(p) {
		return
	}
	switch disposition {
	case rpc.SentDeferred:
		p.found()
		b.assign(p, unsent.InOutbox)
	case rpc.SentHandled:
		s.finish(p)
	case rpc.SentUnconfirmed:
		p.unconfirmed = p.missing != nil
	}
	s.publishState()
}

func (s *Session) readSelection(ctx context.Context, events event.Publisher, language string) rpc.PreStepResult {
	result := s.services.Surfaces.PreStep(ctx, surface.Session{ID: s.id, Directory: events.Directory}, language)
	if result.Warning != "" && ctx.Err() == nil {
		events.Publish("easel.notice", event.Properties{Level: "warning", Message: result.Warning, Code: "selection-dropped"})
	}
	return result
}
