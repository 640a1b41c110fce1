package session

import (
	"context"
	"time"

	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// decisionWindow is well inside the extension's own deadline, after which the input goes ahead.
const decisionWindow = 500 * time.Millisecond

// PreStep runs once for each input, whoever sent it, and says what joins it.
func (b *Binding) PreStep(ctx context.Context, input rpc.PreStepParams) rpc.PreStepResult {
	result := b.pointedAt(ctx, input)
	if result.Refused || result.Taken {
		return result
	}
	return surface.AddHiddenText(result, b.undoNotice(input.InputID))
}

// pointedAt gives an input its selections and notes, unless it cannot be sent through this Pi now.
func (b *Binding) pointedAt(ctx context.Context, input rpc.PreStepParams) rpc.PreStepResult {
	s, arrived := b.session, time.Now()
	if selection := ask(s, func() *rpc.PreStepResult { return s.takeSelection(input.InputID) }); selection != nil {
		return *selection
	}
	select {
	case <-b.decided:
	case <-time.After(decisionWindow):
		return rpc.PreStepResult{Refused: true, Warning: "Not sent: this session is still being taken over from a worker. Send it again."}
	}
	if b.denied != nil {
		return rpc.PreStepResult{Refused: true, Warning: "Not sent: " + b.denied.Error() + "."}
	}
	if input.Text != "" && ask(s, b.stale) && time.Since(arrived) < decisionWindow {
		background(func() { b.resend(s.ctx, Prompt{Text: input.Text, Images: input.Images}) })
		return rpc.PreStepResult{Taken: true}
	}
	s.services.Surfaces.PreferLastUsed(ctx, s.id)
	selected := s.readSelection(ctx, b.events, "")
	notes := ask(s, func() []surface.Note { return b.takeNotes(input) })
	return surface.AddNotes(selected, surface.Session{ID: s.id, Directory: b.events.Directory}, notes, "")
}

// takeNotes moves the draft's notes to an input from the terminal. The input is then
// followed like a queued one, so that its notes return if it never becomes a message.
func (b *Binding) takeNotes(input rpc.PreStepParams) []surface.Note {
	s := b.session
	if record, _ := s.services.Unsent.Read(s.id); input.Text == "" || len(record.Draft.Notes) == 0 {
		return nil
	}
	stored := unsent.Prompt{ID: input.InputID, Text: input.Text, Stage: unsent.WithPi, Keeper: b.pi.Process, FromPi: true}
	s.record(func(record *unsent.Record) {
		stored.Notes = record.Draft.Notes
		_ = record.Add(stored, nil) // an input's id is new
	})
	b.adopt(stored)
	b.followPrompts()
	return stored.Notes
}

// takeSelection hands over what was selected when a client sent an input, or nil if no client did.
// It lets go of it, because it may hold megabytes of images.
func (s *Session) takeSelection(inputID string) *rpc.PreStepResult {
	p := s.prompts.find(inputID)
	if p == nil {
		return nil
	}
	selection := p.selection
	p.selection = rpc.PreStepResult{}
	return &selection
}

// resend sends a terminal's input as a client's, which reopens a stale session first.
func (b *Binding) resend(ctx context.Context, prompt Prompt) {
	if _, err := b.session.Send(ctx, prompt); err != nil {
		b.warn(ctx, "Not sent ("+err.Error()+"): "+prompt.Text)
	}
}
