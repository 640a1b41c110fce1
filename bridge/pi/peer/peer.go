// Package peer speaks to the extension inside one Pi process. It follows Pi from session to
// session, and passes each message to the session that Pi has open, or to the surface bridge.
package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/rpc"
)

// Server serves the extensions of terminals and workers.
type Server struct {
	*session.Services
	Sessions *session.Map
	AgentDir string

	mu        sync.Mutex
	terminals []*Terminal // those with a session; the one that moved to its session last is last
}

// role is where terminals, workers and probes differ.
type role interface {
	initialize(rpc.InitializeParams) (rpc.InitializeResult, error)
	start(rpc.Started) error
	openPage(context.Context, rpc.OpenParams) (rpc.Opened, error)
}

// peer is one Pi's extension.
type peer struct {
	server    *Server
	pi        session.Pi // Process and Mode are set by initialize, before any session starts
	directory atomic.Pointer[string]
	binding   atomic.Pointer[session.Binding]
	calls     surfaceCalls
	// isProbe is set for a Pi that only answers requests. Its session is not served, so its reports are dropped.
	isProbe bool
	// onLoginStep is nil unless this Pi was started to log in.
	onLoginStep func(rpc.LoginStep)
}

// route makes the connection on which the peer's messages are handled.
func (p *peer) route(r role) {
	p.pi.Conn = rpc.NewConn(map[string]rpc.Handler{
		rpc.Initialize: rpc.Request(func(_ context.Context, params rpc.InitializeParams) (rpc.InitializeResult, error) {
			if err := p.introduce(params); err != nil {
				return rpc.InitializeResult{}, err
			}
			return r.initialize(params)
		}),
		rpc.SessionStarted: rpc.Notification(func(started rpc.Started) error {
			if p.pi.Mode == "" || started.SessionID == "" || started.Cwd == "" {
				return errors.New("a session starts after initialize, and has an id and a cwd")
			}
			p.directory.Store(&started.Cwd)
			return r.start(started)
		}),
		rpc.OpenPage:         rpc.Request(r.openPage),
		rpc.Claim:            rpc.Request(p.reserve),
		rpc.SessionEnded:     rpc.Notification(func(rpc.Target) error { p.leave(""); return nil }),
		rpc.SessionChanged:   notification(p, (*session.Binding).Update),
		rpc.SessionEntry:     notification(p, (*session.Binding).AddEntry),
		rpc.SessionEvent:     notification(p, (*session.Binding).Apply),
		rpc.UINotify:         notification(p, (*session.Binding).Notify),
		rpc.UIEditorText:     notification(p, (*session.Binding).SetEditorText),
		rpc.UIScreen:         notification(p, (*session.Binding).ShowScreen),
		rpc.Renderable:       notification(p, (*session.Binding).ExpectRenderings),
		rpc.RunningChanged:   notification(p, (*session.Binding).RedrawRunningCalls),
		rpc.SubagentMessages: notification(p, (*session.Binding).AddSubagentMessages),
		rpc.ShellOutput:      notification(p, (*session.Binding).AddShellOutput),
		rpc.PreStep:          request(p, preStep),
		rpc.PreStepTimeout:   notification(p, (*session.Binding).TimeOutPreStep),
		rpc.StepEnded:        request(p, stepEnded),
		rpc.BeforeTool:       request(p, beforeTool),
		rpc.AfterTool:        request(p, afterTool),
		rpc.SurfacePlan:      request(p, p.planTool),
		rpc.SurfaceTool:      request(p, p.runTool),
		rpc.SurfaceIsLive:    request(p, p.isSurfaceLive),
		rpc.SurfaceRead:      request(p, p.readSelections),
		rpc.SurfaceApply:     request(p, p.applyOps),
		rpc.SurfaceAbort:     rpc.Notification(p.calls.abort),
		rpc.LoginStepped:     rpc.Notification(p.passLoginStep),
		rpc.SurfaceRegister:  rpc.Notification(p.registerSurface),
	})
}

type addressed interface{ Session() string }

// request routes a method to the session that its params name.
func request[P addressed, R any](p *peer, serve func(context.Context, *session.Binding, P) (R, error)) rpc.Handler {
	return rpc.Request(func(ctx context.Context, params P) (result R, err error) {
		b := p.binding.Load()
		if b == nil || params.Session() != b.Target().SessionID && params.Session() != b.Session().ID() {
			return result, fmt.Errorf("session %q is not the one that this Pi holds", params.Session())
		}
		return serve(ctx, b, params)
	})
}

func notification[P addressed](p *peer, serve func(*session.Binding, P) error) rpc.Handler {
	if p.isProbe {
		return rpc.Notification(func(P) error { return nil })
	}
	return request(p, func(_ context.Context, b *session.Binding, params P) (any, error) { return nil, serve(b, params) })
}

func preStep(ctx context.Context, b *session.Binding, input rpc.PreStepParams) (rpc.PreStepResult, error) {
	return b.PreStep(ctx, input), nil
}

func stepEnded(ctx context.Context, b *session.Binding, _ rpc.Target) (any, error) {
	return nil, b.StepEnded(ctx)
}

func beforeTool(_ context.Context, b *session.Binding, params rpc.BeforeToolParams) (any, error) {
	b.BeforeTool(params)
	return nil, nil
}

func afterTool(_ context.Context, b *session.Binding, call rpc.Call) (any, error) {
	b.AfterTool(call)
	return nil, nil
}

func (p *peer) passLoginStep(step rpc.LoginStep) error {
	if p.onLoginStep == nil {
		return errors.New("no login is under way in this Pi")
	}
	p.onLoginStep(step)
	return nil
}

func (p *peer) introduce(params rpc.InitializeParams) error {
	switch {
	case cmp.Or(params.Version, rpc.Version) < rpc.Version:
		return &rpc.Error{Reason: rpc.ExtensionOutdated, Message: "this Pi has loaded an older Easel than the one that is running; type /reload, or restart Pi"}
	case cmp.Or(params.Version, rpc.Version) != rpc.Version:
		return fmt.Errorf("the extension speaks protocol %d and pi-easel %d; build or install Easel again", params.Version, rpc.Version)
	case p.pi.Mode != "":
		return errors.New("already initialized")
	}
	p.pi.Mode = cmp.Or(params.Mode, "tui")
	if p.pi.Worker == nil {
		p.pi.Process = registry.FindProcess(cmp.Or(params.PID, os.Getppid()))
	}
	return nil
}

// attach binds Pi to the session that it has started.
func (p *peer) attach(started rpc.Started) error {
	if b := p.binding.Load(); b != nil && b.Target() == started.Target && b.Surface().Directory == started.Cwd {
		return b.Reload(started)
	}
	p.leave("")
	id := chat.SessionID(started.Cwd, started.SessionID)
	p.server.History.AddDir(started.SessionDir)
	if err := p.server.History.RememberDir(p.server.Tasks.ProjectOf(started.Cwd), started.SessionDir); err != nil {
		slog.Warn("cannot remember a project's session folder", "error", err)
	}
	p.server.Sessions.ReleaseLeases(p.pi.Process, id)
	p.binding.Store(p.server.Sessions.Open(id, started.Cwd).Attach(&p.pi, started))
	return nil
}

// leave gives up the current session, if any, with its lease. If Pi has crashed, exit says how.
func (p *peer) leave(exit string) {
	if b := p.binding.Swap(nil); b != nil {
		b.Leave(exit)
	}
}

// reserve takes the lease on a session that Pi is about to switch to.
func (p *peer) reserve(ctx context.Context, params rpc.ClaimParams) (any, error) {
	from := p.binding.Load()
	stored, err := p.server.History.Describe(params.File)
	if err != nil || from != nil && from.Session().ID() == stored.ID {
		return nil, nil //nolint:nilerr // a file that is no session has no lease, and Pi will say what is wrong with it
	}
	stillWanted := func() bool { return p.binding.Load() == from }
	lease := p.pi.Lease(stored.ID, stored.Directory, stored.Time.Created)
	return nil, p.server.Sessions.Open(stored.ID, stored.Directory).Lease.Reserve(ctx, lease, stillWanted)
}
