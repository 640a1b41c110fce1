package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/live/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// peer is the extension inside one Pi process. It holds one session at a time.
type peer struct {
	hub  *Hub
	conn *rpc.Conn
	hire *hire // nil for the parent Pi

	// Set by initialize, before any session starts.
	process registry.Process
	mode    string

	mu      sync.Mutex
	session *session
	calls   map[string]context.CancelFunc // running surface calls
	aborted string                        // the latest call to be aborted while not among them
}

// Serve speaks to the parent Pi until its input ends or ctx does. The recorder may be nil.
func (h *Hub) Serve(ctx context.Context, pipe io.ReadWriter, recorder *rpc.Recorder) {
	p := h.newPeer(nil)
	p.conn.Serve(ctx, pipe, recorder)
	p.leave("") // the lease stays: this may be the sidecar's end, and not Pi's
}

func (h *Hub) newPeer(w *hire) *peer {
	p := &peer{hub: h, hire: w, calls: map[string]context.CancelFunc{}}
	p.conn = rpc.NewConn(map[string]rpc.Handler{
		rpc.Initialize:      rpc.Request(p.initialize),
		rpc.SessionStarted:  rpc.Notification(p.start),
		rpc.SessionChanged:  notification(p, (*session).update),
		rpc.SessionEntry:    notification(p, (*session).addEntry),
		rpc.SessionEvent:    notification(p, (*session).apply),
		rpc.SessionEnded:    rpc.Notification(p.finish),
		rpc.OpenPage:        rpc.Request(p.openPage),
		rpc.Claim:           rpc.Request(p.reserve),
		rpc.PreStep:         request(p, (*session).preStep),
		rpc.StepEnded:       request(p, (*session).stepEnded),
		rpc.SurfaceTool:     request(p, (*session).runTool),
		rpc.SurfaceIsLive:   request(p, (*session).isSurfaceLive),
		rpc.SurfaceRead:     request(p, (*session).readSelections),
		rpc.SurfaceApply:    request(p, (*session).applyOps),
		rpc.SurfaceAbort:    rpc.Notification(p.abortCall),
		rpc.SurfaceRegister: rpc.Notification(h.registerSurface),
	})
	return p
}

type addressed interface{ Session() string }

// request routes a method to the session that its params name.
func request[P addressed, R any](p *peer, serve func(*session, context.Context, P) (R, error)) rpc.Handler {
	return rpc.Request(func(ctx context.Context, params P) (result R, err error) {
		s := p.current()
		if s == nil || params.Session() != s.target.SessionID && params.Session() != s.id {
			return result, fmt.Errorf("session %q is not the one that this Pi holds", params.Session())
		}
		return serve(s, ctx, params)
	})
}

func notification[P addressed](p *peer, serve func(*session, P) error) rpc.Handler {
	return request(p, func(s *session, _ context.Context, params P) (any, error) { return nil, serve(s, params) })
}

func (p *peer) current() *session {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.session
}

func (p *peer) initialize(_ context.Context, params rpc.InitializeParams) (rpc.InitializeResult, error) {
	switch {
	case cmp.Or(params.Version, rpc.Version) != rpc.Version:
		return rpc.InitializeResult{}, fmt.Errorf("the extension speaks protocol %d and pi-easel %d; build or install Easel again", params.Version, rpc.Version)
	case p.mode != "":
		return rpc.InitializeResult{}, errors.New("already initialized")
	}
	p.process, p.mode = registry.FindProcess(cmp.Or(params.PID, os.Getppid())), cmp.Or(params.Mode, "tui")
	if p.hire != nil {
		p.process = p.hire.owner // a wrapper script's, if Pi runs inside one: the lease has that already
		return rpc.InitializeResult{Version: rpc.Version}, nil
	}
	h := p.hub
	waiting, introduced := context.WithTimeout(h.ctx, introduction)
	h.mu.Lock()
	h.introducing, h.introduced = waiting.Done(), introduced
	if len(params.Command) > 0 {
		h.config.Pi, h.config.Extension = params.Command, params.Extension
	}
	h.mu.Unlock()
	return h.config.Initialize(params)
}

func (p *peer) openPage(ctx context.Context, params rpc.OpenParams) (rpc.Opened, error) {
	if p.hire != nil {
		return rpc.Opened{}, errors.New("this session runs in Easel already")
	}
	return p.hub.config.OpenPage(ctx, params)
}

func (p *peer) start(started rpc.Started) error {
	if p.mode == "" || started.SessionID == "" || started.Cwd == "" {
		return errors.New("a session starts after initialize, and has an id and a cwd")
	}
	if p.hire != nil && p.hire.probe {
		p.hire.arrive() // a probe's session is nobody's business
		return nil
	}
	if s := p.current(); s != nil && s.target == started.Target && s.directory == started.Cwd {
		s.mu.Lock()
		s.started.Trusted = started.Trusted
		s.mu.Unlock()
		return s.update(started.State) // it was reloaded or reopened
	}
	p.leave("")
	p.hub.history.AddDir(started.SessionDir)
	s := newSession(p, started)
	p.mu.Lock()
	p.session = s
	p.mu.Unlock()
	p.hub.releaseLeases(p.process, s.id) // Pi may have left a session while it had no sidecar to tell
	s.claim()
	return nil
}

// finish gives up the current session, lease and all.
func (p *peer) finish(rpc.Target) error {
	if s := p.leave(""); s != nil {
		return p.hub.registry.Release(s.id, p.process.PID)
	}
	return nil
}

// leave stops serving the current session, if any, and returns it.
func (p *peer) leave(failure string) *session {
	p.mu.Lock()
	s := p.session
	p.session = nil
	p.mu.Unlock()
	if s == nil {
		return nil
	}
	h := p.hub
	h.mu.Lock()
	if h.held[s.id] == s {
		delete(h.held, s.id)
	}
	h.mu.Unlock()
	s.end(failure)
	return s
}

func (p *peer) lease(sessionID, directory string, busy bool, created int64) registry.Lease {
	kind := registry.Terminal
	if p.hire != nil {
		kind = registry.Worker
	}
	return registry.Lease{
		Process: p.process, SessionID: sessionID, Directory: directory,
		Kind: kind, Sidecar: os.Getpid(), Busy: busy, Created: created,
	}
}

// call asks something of the session's Pi.
func (s *session) call(ctx context.Context, method string, params, result any) error {
	err := s.peer.conn.Call(ctx, method, params, result)
	if errors.Is(err, rpc.ErrClosed) {
		return errEnded
	}
	return err
}
