package peer

import (
	"context"
	"os"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/events"

	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

func (p *peer) runTool(ctx context.Context, b *session.Binding, params rpc.ToolParams) (rpc.ToolResult, error) {
	ctx, done := p.calls.begin(ctx, params.CallID)
	defer done()
	result, err := p.server.Surfaces.Tools.Call(ctx, b.Surface(), params)
	result.Content = b.FitToolImages(ctx, result.Content)
	return result, err
}

func (p *peer) planTool(ctx context.Context, b *session.Binding, params rpc.ToolParams) (rpc.Plan, error) {
	ctx, done := p.calls.begin(ctx, params.CallID)
	defer done()
	return p.server.Surfaces.Tools.Plan(ctx, b.Surface(), params)
}

func (p *peer) isSurfaceLive(_ context.Context, b *session.Binding, _ rpc.Target) (bool, error) {
	return p.server.Surfaces.Queue.IsLive(b.Session().ID()), nil
}

func (p *peer) readSelections(ctx context.Context, b *session.Binding, params rpc.Call) ([]surface.Selection, error) {
	ctx, done := p.calls.begin(ctx, params.CallID)
	defer done()
	if !p.server.Surfaces.Queue.IsLive(b.Session().ID()) {
		return []surface.Selection{}, nil
	}
	return p.server.Surfaces.Queue.ReadSelections(ctx, b.Surface())
}

func (p *peer) applyOps(ctx context.Context, b *session.Binding, params rpc.ApplyParams) (surface.Applied, error) {
	ctx, done := p.calls.begin(ctx, params.CallID)
	defer done()
	return p.server.Surfaces.Queue.Apply(ctx, b.Surface(), params.Source, "", params.Ops)
}

func (p *peer) registerSurface(params rpc.RegisterParams) (err error) {
	var added bool
	if directory := p.directory.Load(); directory != nil {
		added, err = p.server.Surfaces.Modules.RegisterFor(p.server.Tasks.ProjectOf(*directory), p.server.AgentDir, params.ID, p.inProject(params.ModulePath))
	} else { // a Pi that has named no session belongs to no project
		added, err = p.server.Surfaces.Modules.Register(params.ID, params.ModulePath)
	}
	if added {
		p.server.Feed.Publish("", events.SurfaceRegistered{ID: params.ID})
	}
	return err
}

// inProject prefers the project's own version of a file in a task, since the task's goes when that is archived.
func (p *peer) inProject(path string) string {
	if t := p.server.Tasks.At(path); t != nil {
		if _, err := os.Stat(t.ToProject(path)); err == nil {
			return t.ToProject(path)
		}
	}
	return path
}

// surfaceCalls are one Pi's running calls to the surface bridge.
type surfaceCalls struct {
	mu      sync.Mutex
	running map[string]context.CancelFunc
	aborted string // the latest call to be aborted while it was not running
}

// begin returns a context that abort ends, even if the abort overtook the call.
func (c *surfaceCalls) begin(ctx context.Context, callID string) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.aborted == callID && callID != "" {
		cancel()
	}
	if c.running == nil {
		c.running = map[string]context.CancelFunc{}
	}
	c.running[callID] = cancel
	return ctx, func() {
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.running, callID)
	}
}

func (c *surfaceCalls) abort(call rpc.Call) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel, running := c.running[call.CallID]; running {
		cancel()
	} else {
		c.aborted = call.CallID
	}
	return nil
}
