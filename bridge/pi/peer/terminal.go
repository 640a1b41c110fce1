package peer

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/rpc"
)

// TerminalConfig says how a terminal's Pi was started, and whom to tell what it does.
// Any of the functions may be nil.
type TerminalConfig struct {
	// Env is Pi's environment, which workers in its project get. It is nil for the Pi that started this
	// process, whose command is then also used in projects that have no terminal.
	Env        []string
	SessionDir string // Pi's --session-dir, if any
	Recorder   *rpc.Recorder

	// Initialize is called when Pi introduces itself.
	Initialize func(rpc.InitializeParams) (rpc.InitializeResult, error)
	// OpenPage is called for /easel.
	OpenPage func(context.Context, rpc.OpenParams) (rpc.Opened, error)
	// OnSession is called when Pi has moved to a session. It runs on that session's loop, and so must not wait for the session.
	OnSession func(sessionID string)
}

// Terminal is a Pi that the user has started.
type Terminal struct {
	peer   peer
	id     string
	config TerminalConfig

	hello atomic.Pointer[rpc.InitializeParams]
	// arrived tells the sessions that this terminal need not be waited for any more.
	arrived atomic.Pointer[func()]
	held    atomic.Pointer[session.Binding] // the latest that became a holder
}

// NewTerminal returns a terminal for the caller to serve.
func (s *Server) NewTerminal(config TerminalConfig) *Terminal {
	t := &Terminal{peer: peer{server: s}, id: uuid.NewString(), config: config}
	t.peer.pi.OnHold = t.moved
	t.peer.pi.IsOutdated = func() bool { return s.Pool.IsTerminalOutdated(t.id) }
	t.peer.route(t)
	return t
}

// LatestSession is the session of the terminal that moved to one last, or empty.
func (s *Server) LatestSession() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.terminals) == 0 {
		return ""
	}
	return s.terminals[len(s.terminals)-1].SessionID()
}

// setLatest moves a terminal to the end of the list, or takes it out if it is no longer connected.
func (s *Server) setLatest(t *Terminal, connected bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.terminals = slices.DeleteFunc(s.terminals, func(other *Terminal) bool { return other == t })
	if connected {
		s.terminals = append(s.terminals, t)
	}
}

// ID names the terminal in the feed's events.
func (t *Terminal) ID() string { return t.id }

// SessionID is the terminal's session, or empty until it has one.
func (t *Terminal) SessionID() string {
	if b := t.held.Load(); b != nil {
		return b.Session().ID()
	}
	return ""
}

// Serve speaks to Pi until its input ends or ctx does.
func (t *Terminal) Serve(ctx context.Context, pipe io.ReadWriter) {
	t.peer.pi.Conn.Serve(ctx, pipe, t.config.Recorder)
	t.peer.server.Pool.RemoveTerminal(t.id)
	if b := t.peer.binding.Swap(nil); b != nil {
		b.Disconnect()
	}
	t.markArrived()
	t.peer.server.setLatest(t, false)
}

// Call asks something of Pi's extension that concerns no session.
func (t *Terminal) Call(ctx context.Context, method string, params, result any) error {
	return t.peer.pi.Conn.Call(ctx, method, params, result)
}

func (t *Terminal) initialize(params rpc.InitializeParams) (rpc.InitializeResult, error) {
	t.hello.Store(&params)
	t.arrived.Store(new(t.peer.server.Sessions.ExpectTerminal()))
	if t.config.Env == nil && len(params.Command) > 0 {
		t.peer.server.Pool.SetDefaultCommand(params.Command, params.Extension)
	}
	if t.config.Initialize == nil {
		return rpc.InitializeResult{Version: rpc.Version}, nil
	}
	return t.config.Initialize(params)
}

func (t *Terminal) start(started rpc.Started) error {
	hello := t.hello.Load()
	// A terminal in a task does not count for the task's project, which must not get its port or its trust.
	t.peer.server.Pool.SetTerminal(t.id, started.Cwd, pool.Settings{
		Command: hello.Command, Extension: hello.Extension, ToolLimits: hello.ToolLimits, Flags: hello.Flags,
		Env: t.config.Env, SessionDir: t.config.SessionDir, Trusted: started.Trusted, StartedAt: time.UnixMilli(hello.StartedAt),
	})
	return t.peer.attach(started)
}

func (t *Terminal) openPage(ctx context.Context, params rpc.OpenParams) (rpc.Opened, error) {
	if t.config.OpenPage == nil {
		return rpc.Opened{}, errors.New("this sidecar has no page to open")
	}
	return t.config.OpenPage(ctx, params)
}

func (t *Terminal) markArrived() {
	if arrived := t.arrived.Load(); arrived != nil {
		(*arrived)()
	}
}

// moved announces the terminal's new session.
func (t *Terminal) moved(b *session.Binding, publisher events.Publisher) {
	previousID, previous := t.SessionID(), t.held.Swap(b)
	if t.config.OnSession != nil {
		t.config.OnSession(b.Session().ID())
	}
	t.peer.server.setLatest(t, true)
	t.markArrived()
	publisher.Publish(&events.TerminalMoved{Terminal: t.id, Previous: previousID})
	if previous != nil {
		previous.PublishIfGone()
	}
}
