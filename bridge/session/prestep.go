package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// decisionWindow is well inside the extension's own deadline, after which the input goes ahead.
const decisionWindow = 500 * time.Millisecond

// PreStep runs once for each input, whoever sent it, and says what joins it. Its context ends once the answer has been sent.
func (b *Binding) PreStep(ctx context.Context, input rpc.PreStepParams) rpc.PreStepResult {
	var result rpc.PreStepResult
	var known bool
	b.pi.state.Do(func(state *bindingState) { result, known = state.prompts.Selection(input.InputID) })
	if !known {
		result = b.preStepInTerminal(ctx, input)
	}
	if result.Refused || result.Taken {
		return result
	}
	result = b.fitSelectionImages(ctx, input, result, !known)
	result = surface.AddHiddenText(result, b.session.services.Attachments.Briefing(input.Text))
	if t := b.session.task(); t != nil {
		result = surface.AddHiddenText(result, t.Briefing.Take())
	}
	return surface.AddHiddenText(result, b.undoNotice(input.InputID))
}

// TimeOutPreStep takes Pi's word that an input goes ahead without the answer to its pre-step, which may still be running.
func (b *Binding) TimeOutPreStep(params rpc.PreStepTimeoutParams) error {
	b.pi.state.Do(func(state *bindingState) { state.prompts.TimeOutPreStep(params.InputID) })
	return nil
}

// preStepInTerminal gives an input that no client sent its selections and notes, unless it cannot be sent through this Pi now.
func (b *Binding) preStepInTerminal(ctx context.Context, input rpc.PreStepParams) rpc.PreStepResult {
	s := b.session
	select {
	case <-b.decided:
	case <-time.After(decisionWindow):
		return rpc.PreStepResult{Refused: true, Warning: "Not sent: this session is still being taken over from a worker. Send it again."}
	}
	if b.denied != nil {
		return rpc.PreStepResult{Refused: true, Warning: "Not sent: " + b.denied.Error() + "."}
	}
	if input.Text != "" && b.pi.isStale() {
		context.AfterFunc(ctx, func() { actor.Go(func() { b.resend(input) }) })
		return rpc.PreStepResult{Taken: true}
	}
	result := s.readSelection(ctx, b.Surface(), surface.Sender{})
	var notes []surface.Note
	var err error
	b.pi.state.Do(func(state *bindingState) {
		state.prompts.ExpectImages(input.InputID, input.Images)
		if state.holds && input.Text != "" {
			state.prompts.SetSelection(input.InputID, result)
			notes, err = state.prompts.TakeNotes(input.InputID, input.Text)
			state.followPrompts()
		}
	})
	if err != nil {
		return rpc.PreStepResult{Refused: true, Warning: "Not sent, because its notes cannot be read: " + err.Error() + "."}
	}
	hasPicture := len(result.Images) > 0 || slices.ContainsFunc(notes, func(note surface.Note) bool { return note.HasPicture })
	if input.TextOnly && hasPicture {
		result.Warning = strings.TrimSpace(result.Warning + " This model cannot see images. It gets only the text of what you pointed at.")
	}
	return s.addNotes(result, b.Surface(), input.InputID, notes, "")
}

// resend sends a terminal's input as a client's, which reopens a stale session first. Pi has been told to drop
// the input, but may have stopped waiting by then. If so, it says that before it answers the next request.
func (b *Binding) resend(input rpc.PreStepParams) {
	err := b.pi.call(b.pi.ctx, rpc.SessionSync, b.pi.target, nil)
	if actor.Ask(b.pi.state, func(state *bindingState) bool { return state.prompts.WentAhead(input.InputID) }) {
		return
	}
	if err == nil {
		_, err = b.session.Composer().Send(b.pi.ctx, Prompt{Content: prompts.Content{Text: input.Text, Images: input.Images}})
	}
	if err != nil {
		b.pi.warn(events.ResendFailed, err, input.Text)
	}
}
