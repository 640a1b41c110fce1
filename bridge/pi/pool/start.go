package pool

import (
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// Process is a running Pi; see [worker.Process]. Tests put a fake in its place.
type Process interface {
	PID() int
	Accept() (net.Conn, error)
	Ready() <-chan struct{}
	Abort() error
	Answer(worker.UIResponse) error
	RunShell(params rpc.ShellParams, onOutput func(delta string)) (rpc.ShellResult, error)
	AbortShell() error
	Stop()
	Kill()
	Done() <-chan struct{}
	Exit() string
}

// A Launcher starts a Pi and does not wait for it.
type Launcher func(worker.Spec) (Process, error)

// Exec is the launcher that starts the real Pi.
func Exec(spec worker.Spec) (Process, error) { return worker.Start(spec) }

// Request says what a worker is for.
type Request struct {
	Project   string // whose terminal the worker starts like
	Directory string // where it runs
	Args      []string
	// Asker is the id of the terminal whose client has asked for it, if that is known.
	Asker string
	// IsStored says that its session has a file, and so a model of its own.
	IsStored bool
	// Serve speaks to the worker's extension. The worker has exited once Serve has returned.
	Serve func(*Worker)

	bare bool // see [ProbeOptions]
}

// Start starts a worker in the slot. It is working until [Worker.SetActivity] says otherwise.
func (s *Slot) Start(request Request) (*Worker, error) { return s.pool.start(request, s) }

func (p *Pool) start(request Request, slot *Slot) (*Worker, error) {
	if info, err := os.Stat(request.Directory); err != nil || !info.IsDir() {
		return nil, refusal.Coded(refusal.ErrConflict, "folder-missing", "Pi cannot run in %s: there is no such folder", request.Directory)
	}
	settings := p.settingsIn(request.Project, request.Directory, request.Asker)
	if request.bare {
		settings = settings.bare()
	}
	if settings.Extension == "" {
		return nil, &rpc.Error{Message: "cannot start Pi: Easel's extension is not beside pi-easel; give its path with --extension"}
	}
	if !p.admit() {
		return nil, refusal.Coded(refusal.ErrConflict, "shutting-down", "Easel is shutting down")
	}
	w := newWorker(p, request.Project, slot == nil)
	process, err := p.config.Launch(worker.Spec{
		Command: settings.Command, Extension: settings.Extension, Env: settings.Env, Dir: request.Directory,
		Args: slices.Concat(request.Args, []string{"--agent-dir", p.config.AgentDir}, settings.args(request.IsStored)), OnUI: w.ui.deliver,
	})
	if err != nil {
		p.running.Done()
		return nil, &rpc.Error{Message: fmt.Sprintf("cannot start Pi (%v); install it, or name it with --pi", err)}
	}
	w.process, w.identity = process, registry.FindProcess(process.PID())
	p.add(w, slot)
	go w.supervise()
	go func() {
		request.Serve(w)
		p.remove(w)
	}()
	return w, nil
}

// admit counts a process that is about to start, unless the pool is closed.
func (p *Pool) admit() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.running.Add(1)
	}
	return !p.closed
}

func (p *Pool) add(w *Worker, slot *Slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.workers = append(p.workers, w)
	if slot != nil {
		slot.close()
		w.activity, w.lastUsed = Working, time.Now()
	}
	if p.closed {
		w.stop(stopRequested)
	}
}

func (p *Pool) remove(w *Worker) {
	p.mu.Lock()
	p.workers = slices.DeleteFunc(p.workers, func(other *Worker) bool { return other == w })
	p.mu.Unlock()
	close(w.exited)
	p.signalIdle()
	p.running.Done()
}
