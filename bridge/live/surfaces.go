package live

import (
	"context"
	"time"

	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// decisionWindow is well inside the extension's own deadline, after which the input goes ahead.
const decisionWindow = 500 * time.Millisecond

// preStep runs once for each input, whoever sent it.
func (s *session) preStep(ctx context.Context, input rpc.PreStepParams) (rpc.PreStepResult, error) {
	if t := s.hub.tickets.find(input.InputID); t != nil {
		return s.hub.tickets.selectionOf(t), nil // it was read when the user sent it
	}
	arrived := time.Now()
	select {
	case <-s.claimed:
	case <-time.After(decisionWindow):
		return rpc.PreStepResult{Refused: true, Warning: "Not sent: this session is still being taken over from a worker. Send it again."}, nil
	}
	if s.barred != "" {
		return rpc.PreStepResult{Refused: true, Warning: "Not sent: " + s.barred + "."}, nil
	}
	if input.Text != "" && s.stale() && time.Since(arrived) < decisionWindow {
		go s.resend(Prompt{Text: input.Text, Images: input.Images})
		return rpc.PreStepResult{Taken: true}, nil
	}
	return s.hub.readSelection(ctx, s.announcer, ""), nil
}

// resend sends a terminal's input the long way, which reopens a stale session first.
func (s *session) resend(prompt Prompt) {
	if _, err := s.hub.Send(s.hub.ctx, s.id, prompt); err != nil {
		s.warn("Not sent (" + err.Error() + "): " + prompt.Text)
	}
}

func (h *Hub) readSelection(ctx context.Context, a announcer, language string) rpc.PreStepResult {
	result := h.Surfaces.PreStep(ctx, surface.Session{ID: a.id, Directory: a.directory}, language)
	if result.Warning != "" {
		a.publish("easel.notice", properties{Level: "warning", Message: result.Warning, Code: "selection-dropped"})
	}
	return result
}

func (s *session) runTool(ctx context.Context, params rpc.ToolParams) (rpc.ToolResult, error) {
	ctx, done := s.peer.abortable(ctx, params.CallID)
	defer done()
	content, err := s.hub.Surfaces.RunTool(ctx, s.surface(), params.Name, params.Arguments)
	return rpc.ToolResult{Content: content}, err
}

func (s *session) isSurfaceLive(context.Context, rpc.Target) (bool, error) {
	return s.hub.Surfaces.IsLive(s.id), nil
}

func (s *session) readSelections(ctx context.Context, params rpc.Call) ([]surface.Selection, error) {
	ctx, done := s.peer.abortable(ctx, params.CallID)
	defer done()
	if !s.hub.Surfaces.IsLive(s.id) {
		return []surface.Selection{}, nil
	}
	return s.hub.Surfaces.ReadSelections(ctx, s.surface())
}

func (s *session) applyOps(ctx context.Context, params rpc.ApplyParams) (surface.Applied, error) {
	ctx, done := s.peer.abortable(ctx, params.CallID)
	defer done()
	return s.hub.Surfaces.Apply(ctx, s.surface(), params.Source, "", params.Ops)
}

// abortable returns a context that surface/abort ends, even if that overtook the call.
func (p *peer) abortable(ctx context.Context, callID string) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.aborted == callID && callID != "" {
		cancel()
	}
	p.calls[callID] = cancel
	return ctx, func() {
		cancel()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.calls, callID)
	}
}

func (p *peer) abortCall(call rpc.Call) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if cancel, running := p.calls[call.CallID]; running {
		cancel()
	} else {
		p.aborted = call.CallID
	}
	return nil
}

func (h *Hub) registerSurface(params rpc.RegisterParams) error {
	added, err := h.Surfaces.Register(params.ID, params.ModulePath)
	if added {
		h.Feed.Publish("", "easel.surfaces", struct{}{})
	}
	return err
}
