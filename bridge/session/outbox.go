package session

import (
	"context"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

func (s *Session) outbox() []*pendingPrompt { return s.prompts.at(unsent.InOutbox) }

// queue is what waits for its turn, with Pi or in the outbox.
func (b *Binding) queue() []rpc.Queued {
	queue := append([]rpc.Queued{}, b.started.Queue...)
	for _, p := range b.session.outbox() {
		queue = append(queue, p.queued())
	}
	return queue
}

// isDue reports whether a prompt is safe with Pi now, and would overtake none of its kind.
func (b *Binding) isDue(p *pendingPrompt) bool {
	outbox := b.session.outbox()
	if i := slices.IndexFunc(outbox, func(other *pendingPrompt) bool { return other.Delivery == p.Delivery }); i >= 0 && outbox[i] != p {
		return false
	}
	pi := b.started
	switch {
	case pi.Compacting, b.stop != nil: // Pi would lose it, or stop it too
		return false
	case !pi.Busy:
		return true
	case b.pi.Worker == nil && b.pi.Mode != "tui": // Stop could not clear this Pi's queue
		return false
	}
	// Pi has one model, so a follow-up with another would switch the run that is under way.
	return p.Delivery == rpc.Steer || !changesModel(pi.State, p.Model, p.Thinking)
}

func (b *Binding) addToOutbox(ctx context.Context, p *pendingPrompt) error {
	if err := b.mustAccept(ctx, p); err != nil {
		return err
	}
	b.assign(p, unsent.InOutbox)
	b.session.publishState()
	return nil
}

// drainOutbox queues the delivery of the outbox's first prompt that is due, if any is.
func (b *Binding) drainOutbox() {
	s := b.session
	if s.prompts.draining || !slices.ContainsFunc(s.outbox(), b.isDue) {
		return
	}
	s.prompts.draining = true
	s.queueChange(s.ctx, s.changes.push, func() error {
		b.deliverFromOutbox(s.ctx, b.isDue)
		s.do(func() {
			s.prompts.draining = false
			s.publishState()
		})
		return nil
	})
}

// StepEnded lets the first steer out of the outbox. Pi is between two steps, and will take it at once.
func (b *Binding) StepEnded(ctx context.Context) error {
	return b.session.inTurn(ctx, func() error {
		b.deliverFromOutbox(ctx, func(p *pendingPrompt) bool { return p.Delivery == rpc.Steer && b.stop == nil })
		return nil
	})
}

// deliverFromOutbox delivers the first prompt that is due, if any is. It is part of a change.
func (b *Binding) deliverFromOutbox(ctx context.Context, due func(*pendingPrompt) bool) {
	s := b.session
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	p := ask(s, func() *pendingPrompt {
		outbox := s.outbox()
		i := slices.IndexFunc(outbox, due)
		if i < 0 || !b.holds() {
			return nil
		}
		outbox[i].interrupt = interrupt
		return outbox[i]
	})
	if p == nil {
		return
	}
	err := b.deliver(ctx, p)
	s.do(func() {
		if err != nil && ctx.Err() == nil && s.prompts.isOpen(p) {
			b.events.Failure(err.Error())
			b.events.NotSent(s.returnToDraft(p))
			s.publishState()
		}
	})
}

// returnOutboxIfEscaped keeps the outbox from running after the user has stopped the run in the terminal.
func (b *Binding) returnOutboxIfEscaped() {
	if b.pi.Mode == "tui" && b.stop == nil && b.failure != nil && b.failure.Name == chat.AbortedError {
		b.events.NotSent(b.session.returnToDraft(b.session.outbox()...))
	}
}
