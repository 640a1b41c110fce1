package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// A prompt that Pi has been given ends in the transcript, in the terminal's editor or in the draft.
// On the way it may be seen in Pi's queue. While another extension's input hook holds it, or if
// that hook has swallowed it, it is seen nowhere.

// confirmTimeout is how long a prompt may be seen nowhere before it is shown as unconfirmed.
const confirmTimeout = 10 * time.Second

var errUnconfirmed = errors.New("unconfirmed")

// followPrompts brings the prompts that Pi has up to date with its state.
func (b *Binding) followPrompts() {
	s := b.session
	for _, queued := range b.started.Queue {
		if s.prompts.find(queued.ID) == nil {
			b.adoptFromQueue(queued)
		}
	}
	withPi := s.prompts.at(unsent.WithPi)
	b.findMessages(withPi...)
	for _, p := range withPi {
		switch {
		case p.messageID != "" && !b.fileLost:
			s.finish(p)
		case p.messageID != "" || p.delivered || b.inQueue(p) || b.started.Waiting != nil: // the hook may be asking the user
			p.found()
		case p.missing == nil:
			b.awaitConfirmation(p)
		}
	}
}

// findMessages sets the message id of the prompts that the transcript has.
func (b *Binding) findMessages(prompts ...*pendingPrompt) {
	if len(prompts) == 0 {
		return
	}
	if t, err := b.transcript(); err == nil {
		for _, p := range prompts {
			p.messageID = cmp.Or(p.messageID, t.MessageOfInput(p.id))
		}
	}
}

func (b *Binding) inQueue(p *pendingPrompt) bool {
	return slices.ContainsFunc(b.started.Queue, func(queued rpc.Queued) bool { return queued.ID == p.id })
}

// adoptFromQueue keeps a prompt that was queued in the terminal, which Pi would lose when it quits.
func (b *Binding) adoptFromQueue(queued rpc.Queued) {
	stored := unsent.Prompt{
		ID: queued.ID, Text: queued.Text, Delivery: queued.Delivery, Stage: unsent.WithPi, Keeper: b.pi.Process, FromPi: true,
	}
	b.session.record(func(record *unsent.Record) {
		describeIn(record, b.info())
		_ = record.Add(stored, nil) // if the record has it, all is well
	})
	b.adopt(stored)
}

// found says that the prompt is not missing.
func (p *pendingPrompt) found() {
	if p.missing != nil {
		p.missing.Stop()
	}
	p.missing, p.unconfirmed = nil, false
}

func (b *Binding) awaitConfirmation(p *pendingPrompt) {
	s := b.session
	var timer *time.Timer
	timer = s.after(confirmTimeout, func() {
		switch {
		case p.missing != timer:
		case p.fromPi: // whoever queued it has taken it back
			s.leaveInEditor(p)
		default:
			p.unconfirmed = true
			p.interrupt(errUnconfirmed)
			s.publishState()
		}
	})
	p.missing = timer
}

func (s *Session) unconfirmed() (unconfirmed []rpc.Queued) {
	for _, p := range s.prompts.open {
		if p.unconfirmed {
			unconfirmed = append(unconfirmed, p.queued())
		}
	}
	return unconfirmed
}

// noteDelivery takes Pi's word that the next user message is an input.
func (b *Binding) noteDelivery(inputID string) {
	s := b.session
	if b.next = s.prompts.find(inputID); b.next != nil {
		b.next.delivered = true
		b.next.found()
	} else if record, _ := s.services.Unsent.Read(s.id); len(record.Returned) > 0 { // it may have been too late to withdraw it
		s.record(func(record *unsent.Record) { record.Unreturn(inputID) })
	}
}

// noteDequeued takes Pi's word that it has moved a queued input to the terminal's editor.
func (b *Binding) noteDequeued(inputID string) {
	s := b.session
	if p := s.prompts.find(inputID); s.prompts.isOpen(p) && !p.stopped { // a Stop knows where it has put it
		s.leaveInEditor(p)
	}
}

// leaveInEditor gives up a prompt that Pi has moved to the terminal's editor. That holds no images or notes, so they go to the draft.
func (s *Session) leaveInEditor(p *pendingPrompt) {
	s.prompts.close(p)
	s.record(func(record *unsent.Record) { record.ReturnAttachments(p.id, true) })
}

// Withdraw returns an unconfirmed prompt to the draft.
func (s *Session) Withdraw(ctx context.Context, id string) error {
	var p *pendingPrompt
	s.do(func() {
		if found := s.prompts.find(id); found != nil && found.unconfirmed {
			p = found
		}
	})
	taken := refusal.Coded(refusal.ErrConflict, "prompt-taken", "this prompt is no longer unconfirmed")
	if p == nil {
		return taken
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	_ = p.binding.withdraw(ctx, []string{id}) // a Pi that does not answer now reads the request when it goes on
	return ask(s, func() error {
		if !p.unconfirmed {
			return taken
		}
		s.returnToDraft(p)
		s.publishState()
		return nil
	})
}

// withdraw asks Pi to drop inputs that it has neither queued nor started.
func (b *Binding) withdraw(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return b.call(ctx, rpc.SessionWithdraw, rpc.WithdrawParams{Target: b.target, InputIDs: ids}, nil)
}
