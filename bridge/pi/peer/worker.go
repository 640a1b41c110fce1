package peer

import (
	"context"
	"errors"
	"io"

	"github.com/pi-easel/pi-easel/bridge/session/listing"

	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/rpc"
)

// workerPeer is the extension in a Pi that the pool has started.
type workerPeer struct {
	peer
	probe bool // it is only asked what Pi offers, and its session is not served
}

// ServeWorker speaks to a worker until its process has ended.
func (s *Server) ServeWorker(w *pool.Worker) { s.newWorkerPeer(false).serve(w) }

// Probe starts a Pi without a session, and asks what it offers in a folder.
func (s *Server) Probe(ctx context.Context, directory string) (catalog rpc.Catalog, err error) {
	p := s.newWorkerPeer(true)
	w, err := s.Pool.StartProbe(listing.ProjectOf(directory), directory, p.serve)
	if err != nil {
		return catalog, err
	}
	defer w.Stop()
	if err = w.AwaitStart(ctx); err == nil {
		err = p.pi.Conn.Call(ctx, rpc.ListCatalog, struct{}{}, &catalog)
	}
	return catalog, err
}

func (s *Server) newWorkerPeer(probe bool) *workerPeer {
	p := &workerPeer{peer: peer{server: s}, probe: probe}
	p.route(p)
	return p
}

func (p *workerPeer) serve(w *pool.Worker) {
	p.pi.Worker, p.pi.Process = w, w.Identity()
	w.Connect(func(channel io.ReadWriter) { p.pi.Conn.Serve(context.Background(), channel, nil) })
	p.leave(w.Crash())
}

func (p *workerPeer) initialize(rpc.InitializeParams) (rpc.InitializeResult, error) {
	return rpc.InitializeResult{Version: rpc.Version}, nil
}

func (p *workerPeer) start(started rpc.Started) error {
	defer p.pi.Worker.SessionReported()
	if p.probe {
		return nil
	}
	return p.attach(started)
}

func (p *workerPeer) openPage(context.Context, rpc.OpenParams) (rpc.Opened, error) {
	return rpc.Opened{}, errors.New("this session runs in Easel already")
}
