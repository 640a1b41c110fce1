package live

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/live/registry"
	"github.com/pi-easel/pi-easel/bridge/live/worker"
	"github.com/pi-easel/pi-easel/rpc"
)

// startPatience allows for a Pi that loads many extensions on a busy machine.
const startPatience = time.Minute

// hire is a worker, from before its process starts until after it has ended.
type hire struct {
	probe   bool // it has no session, and is only asked what Pi offers
	owner   registry.Process
	process *worker.Process
	peer    *peer

	arrived chan struct{} // closed by arrive, once its extension has reported a session
	arrive  func()
	gone    chan struct{} // closed once the process has ended and all is cleared up

	// Guarded by the hub's mutex.
	id        string // of its session, which an extension's command may change
	users     int
	lastUsed  time.Time
	welcomed  bool // it has started, and someone has had its session
	stopped   bool // by the user, before that
	dismissed bool
}

func (w *hire) dismiss() {
	w.dismissed = true
	w.process.Stop()
}

// spare reports whether ending the worker would interrupt nothing.
func (w *hire) spare() bool {
	s := w.peer.current()
	if w.users > 0 || s == nil {
		return w.users == 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.working() && s.started.Waiting == nil
}

func (h *Hub) startWorker(summary history.Summary) (*hire, error) {
	// The sidecar holds the lease until the worker has a process id: Pi may write as it opens a file.
	lease := registry.Lease{
		Process: registry.FindProcess(os.Getpid()), SessionID: summary.ID, Directory: summary.Directory,
		Kind: registry.Worker, Sidecar: os.Getpid(), Created: summary.Time.Created,
	}
	if err := h.registry.Claim(lease); isHeld(err) {
		return nil, refusal{err, ErrConflict}
	} else if err != nil {
		return nil, err
	}
	args := []string{"--session", summary.Path}
	if summary.Path == "" {
		args = []string{"--session-id", summary.ID}
	}
	w, err := h.launch(summary.ID, summary.Directory, args)
	if err != nil {
		return nil, errors.Join(err, h.registry.Release(summary.ID, os.Getpid()))
	}
	lease.Process = w.owner
	if err := h.registry.Claim(lease); err != nil {
		slog.Warn("cannot pass a lease to its worker", "session", summary.ID, "error", err)
	}
	h.hires[summary.ID] = w
	go h.reapWhenIdle(w, h.config.WorkerIdle)
	return w, nil
}

// launch starts a Pi in a folder, as a probe if id is empty. The hub is locked.
func (h *Hub) launch(id, directory string, args []string) (*hire, error) {
	if err := h.ctx.Err(); err != nil {
		return nil, refuse(ErrConflict, "Easel is shutting down")
	}
	if info, err := os.Stat(directory); err != nil || !info.IsDir() {
		return nil, refuse(ErrConflict, "Pi cannot run in %s: there is no such folder", directory)
	}
	if h.config.Extension == "" {
		return nil, &rpc.Error{Message: "cannot start Pi: Easel's extension is not beside pi-easel; give its path with --extension"}
	}
	w := &hire{id: id, probe: id == "", arrived: make(chan struct{}), gone: make(chan struct{}), lastUsed: time.Now()}
	w.arrive = sync.OnceFunc(func() { close(w.arrived) })
	w.peer = h.newPeer(w)
	started := make(chan struct{})
	defer close(started)
	process, err := worker.Start(worker.Spec{
		Command: h.config.Pi, Extension: h.config.Extension, Dir: directory,
		Args: append(args, h.inheritedArgs(directory)...),
		OnUI: func(request worker.UIRequest) {
			<-started
			if !w.probe {
				h.relayUI(w, h.announcer(id, directory), request)
			}
		},
	})
	if err != nil {
		return nil, &rpc.Error{Message: fmt.Sprintf("cannot start Pi (%v); install it, or name it with --pi", err)}
	}
	w.process, w.owner = process, registry.FindProcess(process.PID())
	go h.supervise(w)
	return w, nil
}

// inheritedArgs make a worker use the parent's folders, and in the parent's project its decision
// on trust, which may not have been saved. Elsewhere Pi goes by the decisions that were.
func (h *Hub) inheritedArgs(directory string) []string {
	args := []string{"--agent-dir", h.config.AgentDir}
	if h.config.SessionDir != "" {
		args = append(args, "--session-dir", h.config.SessionDir)
	}
	if s := h.terminal; s != nil && s.directory == directory {
		s.mu.Lock()
		defer s.mu.Unlock()
		if trusted := s.started.Trusted; trusted != nil && *trusted {
			args = append(args, "--approve")
		} else if trusted != nil {
			args = append(args, "--no-approve")
		}
	}
	return args
}

// supervise serves a worker for as long as it lives, and clears up after it.
func (h *Hub) supervise(w *hire) {
	if channel, err := w.process.Accept(); err == nil {
		w.peer.conn.Serve(context.Background(), channel, nil)
		_ = channel.Close()
	}
	w.process.Stop() // without its channel it is of no use
	<-w.process.Done()

	h.mu.Lock()
	failure := "Pi ended unexpectedly (" + w.process.Exit() + "). Send again to go on."
	if w.dismissed || !w.welcomed { // whoever waits for its start is told why
		failure = ""
	}
	id := w.id
	w.dismissed = true
	h.mu.Unlock()

	h.rejectDialogs(func(q *Question) bool { return q.hire == w })
	if !w.probe {
		h.releaseLease(id, w.owner)
	}
	w.peer.leave(failure)
	h.mu.Lock()
	delete(h.hires, w.id)
	h.mu.Unlock()
	close(w.gone)
}

// awaitStart waits until both our extension and Pi itself are ready.
func (w *hire) awaitStart(ctx context.Context) error {
	late := time.After(startPatience)
	for _, step := range []<-chan struct{}{w.arrived, w.process.Ready()} {
		select {
		case <-step:
		case <-w.gone:
			return &rpc.Error{Message: "Pi ended before it was ready (" + w.process.Exit() + ")"}
		case <-late:
			w.process.Stop()
			<-w.gone
			return &rpc.Error{Message: "Pi did not start within a minute (" + w.process.Exit() + ")"}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (w *hire) awaitEnd(ctx context.Context) error {
	select {
	case <-w.gone:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
