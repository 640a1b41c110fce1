package peer

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/rpc"
)

// workerPeer is the extension in a Pi that the pool has started.
type workerPeer struct {
	peer
	held atomic.Pointer[session.Binding] // the latest that became a holder
}

// ServeWorker speaks to a worker until its process has ended.
func (s *Server) ServeWorker(w *pool.Worker) { s.newWorkerPeer(false).serve(w) }

// Probe starts a Pi without a session in a folder's project, and makes one request of it.
func (s *Server) Probe(ctx context.Context, directory, method string, params, result any) error {
	return s.WithProbe(ctx, directory, ProbeOptions{}, func(pi rpc.Caller) error { return pi.Call(ctx, method, params, result) })
}

// ProbeOptions say what a probe is for.
type ProbeOptions struct {
	pool.ProbeOptions
	// OnLoginStep is set for a probe that logs in. It must not call the probe.
	OnLoginStep func(rpc.LoginStep)
}

// WithProbe keeps a Pi without a session until use has returned. It runs in the folder's project, since a task's own folder may not be there.
func (s *Server) WithProbe(ctx context.Context, directory string, options ProbeOptions, use func(rpc.Caller) error) error {
	p := s.newWorkerPeer(true)
	p.onLoginStep = options.OnLoginStep
	return s.Pool.Probe(ctx, s.Tasks.ProjectOf(directory), options.ProbeOptions, p.serve, func() error { return use(p.pi.Conn) })
}

func (s *Server) newWorkerPeer(isProbe bool) *workerPeer {
	p := &workerPeer{peer: peer{server: s, isProbe: isProbe}}
	p.pi.OnHold = p.moved
	p.route(p)
	return p
}

func (p *workerPeer) serve(w *pool.Worker) {
	p.pi.Worker, p.pi.Process, p.pi.IsOutdated = w, w.Identity(), w.IsOutdated
	w.Connect(func(channel io.ReadWriter) { p.pi.Conn.Serve(context.Background(), channel, nil) })
	p.leave(w.Crash())
}

func (p *workerPeer) initialize(rpc.InitializeParams) (rpc.InitializeResult, error) {
	return rpc.InitializeResult{Version: rpc.Version}, nil
}

func (p *workerPeer) start(started rpc.Started) error {
	defer p.pi.Worker.SessionReported()
	if p.isProbe {
		return nil
	}
	return p.attach(started)
}

// moved announces a session that the worker has switched to, so that the page of the previous one can follow.
func (p *workerPeer) moved(b *session.Binding, publisher events.Publisher) {
	if previous := p.held.Swap(b); previous != nil {
		publisher.Publish(&events.WorkerMoved{Previous: previous.Session().ID()})
	}
}

func (p *workerPeer) openPage(context.Context, rpc.OpenParams) (rpc.Opened, error) {
	return rpc.Opened{}, errors.New("this session runs in Easel already")
}
