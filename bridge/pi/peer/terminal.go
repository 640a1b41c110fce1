package peer

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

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
	// OnSession is called when Pi has moved to a session. It must not call the hub about that session.
	OnSession func(sessionID string)
}

// Terminal is a Pi that the user has started.
type Terminal struct {
	peer   peer
	id     string
	config TerminalConfig
	list   *Terminals

	hello atomic.Pointer[rpc.InitializeParams]
	held  atomic.Pointer[session.Binding] // the latest that became a holder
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
	t.list.remove(t)
}

// Call asks something of Pi's extension that concerns no session.
func (t *Terminal) Call(ctx context.Context, method string, params, result any) error {
	return t.peer.pi.Conn.Call(ctx, method, params, result)
}

func (t *Terminal) initialize(params rpc.InitializeParams) (rpc.InitializeResult, error) {
	t.hello.Store(&params)
	t.list.expect(t)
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
	t.peer.server.Pool.SetTerminal(t.id, started.Cwd, pool.Settings{
		Command: hello.Command, Extension: hello.Extension, ToolLimits: hello.ToolLimits,
		Env: t.config.Env, SessionDir: t.config.SessionDir, Trusted: started.Trusted,
	})
	return t.peer.attach(started)
}

func (t *Terminal) openPage(ctx context.Context, params rpc.OpenParams) (rpc.Opened, error) {
	if t.config.OpenPage == nil {
		return rpc.Opened{}, errors.New("this sidecar has no page to open")
	}
	return t.config.OpenPage(ctx, params)
}

// moved announces the terminal's new session.
func (t *Terminal) moved(b *session.Binding) {
	previousID, previous := t.SessionID(), t.held.Swap(b)
	if t.config.OnSession != nil {
		t.config.OnSession(b.Session().ID())
	}
	t.list.moveToEnd(t)
	b.Events().Terminal(t.id, previousID)
	if previous != nil {
		previous.PublishIfGone()
	}
}
