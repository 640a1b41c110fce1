package pool

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/rpc"
)

// StartTimeout allows for a Pi that loads many extensions on a busy machine.
const StartTimeout = time.Minute

type stopReason int

const (
	notStopped stopReason = iota
	stopRequested
	stopIdle
	stopDisconnected // it crashed, or its extension has gone
)

// Activity is what ending a worker would interrupt. Each is more than the one before.
type Activity int

// The activities. A worker sleeps only if it is idle.
const (
	Idle         Activity = iota
	HasProcesses          // that its tools have started
	InBackground          // an extension is at work, as a subagent is
	Working               // a run, a command, a dialog or a request
)

// Worker is one Pi process.
type Worker struct {
	pool     *Pool
	project  string
	probe    bool
	process  Process
	identity registry.Process
	ui       uiRelay

	reported      chan struct{} // closed once its extension has reported a session
	closeReported func()
	started       chan struct{} // closed once startErr is set
	startErr      error
	exited        chan struct{}

	// Guarded by the pool's mutex.
	activity   Activity
	lastUsed   time.Time
	user       User
	stopReason stopReason
	outdated   bool
}

func newWorker(p *Pool, project string, probe bool) *Worker {
	w := &Worker{pool: p, project: project, probe: probe, reported: make(chan struct{}), started: make(chan struct{}), exited: make(chan struct{})}
	w.closeReported = sync.OnceFunc(func() { close(w.reported) })
	return w
}

// Identity names the process in a lease. It is a wrapper script's, if Pi runs inside one.
func (w *Worker) Identity() registry.Process { return w.identity }

// Connect passes the extension's channel to serve, and returns once the process has ended.
func (w *Worker) Connect(serve func(channel io.ReadWriter)) {
	if channel, err := w.process.Accept(); err == nil {
		serve(channel)
		_ = channel.Close()
	}
	w.stopFor(stopDisconnected)
	<-w.process.Done()
}

// SessionReported says that the extension has reported its session.
func (w *Worker) SessionReported() { w.closeReported() }

// User is whoever a worker works for.
type User struct {
	SessionID string
	// OnUI receives what other extensions show.
	OnUI func(worker.UIRequest)
	// OnScreen reports whether the worker should be kept although it is idle.
	OnScreen func() bool
}

// Assign gives the worker a new user. The zero User means that it has none.
func (w *Worker) Assign(user User) {
	w.ui.setReceiver(user.OnUI)
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	w.user = user
}

// SetActivity says what ending the worker would interrupt.
func (w *Worker) SetActivity(activity Activity) {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	if activity < w.activity {
		w.lastUsed = time.Now()
		w.pool.signalIdle()
	}
	w.activity = activity
	w.stopIfOutdated()
}

// Abort stops the run and empties Pi's queue.
func (w *Worker) Abort() error { return w.process.Abort() }

// Answer replies to a dialog.
func (w *Worker) Answer(response worker.UIResponse) error { return w.process.Answer(response) }

// RunShell runs a "!command", and returns when it has ended.
func (w *Worker) RunShell(params rpc.ShellParams, onOutput func(delta string)) (rpc.ShellResult, error) {
	return w.process.RunShell(params, onOutput)
}

// AbortShell kills the running "!command".
func (w *Worker) AbortShell() error { return w.process.AbortShell() }

// Stop asks Pi to save and exit, and does not wait.
func (w *Worker) Stop() { w.stopFor(stopRequested) }

// Kill ends Pi at once, and does not wait.
func (w *Worker) Kill() {
	w.Stop()
	w.process.Kill()
}

// StopIfUnused stops the worker unless it or an extension in it is at work, and reports whether it is stopping now.
func (w *Worker) StopIfUnused() bool {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	if w.activity < InBackground {
		w.stop(stopRequested)
	}
	return w.stopReason != notStopped
}

func (w *Worker) stopFor(reason stopReason) {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	w.stop(reason)
}

// stop keeps the first reason that it is given. The pool is locked.
func (w *Worker) stop(reason stopReason) {
	if w.stopReason == notStopped {
		w.stopReason = reason
		w.process.Stop()
	}
}

func (w *Worker) whyStopped() stopReason {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	return w.stopReason
}

// Stopping reports whether the worker is ending or has ended.
func (w *Worker) Stopping() bool { return w.whyStopped() != notStopped }

// Slept reports whether the worker was stopped for being idle.
func (w *Worker) Slept() bool { return w.whyStopped() == stopIdle }

// Starting reports whether [Worker.AwaitStart] would wait.
func (w *Worker) Starting() bool {
	select {
	case <-w.started:
		return false
	default:
		return true
	}
}

// Crash says how the process ended, if it had started and nobody stopped it. Otherwise it is empty. It is valid after Connect.
func (w *Worker) Crash() string {
	if w.whyStopped() != stopDisconnected || w.Starting() || w.startErr != nil {
		return ""
	}
	return w.process.Exit()
}

// AwaitStart waits until both our extension and Pi itself are ready.
func (w *Worker) AwaitStart(ctx context.Context) error {
	select {
	case <-w.started:
		return w.startErr
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// AwaitExit waits until the process has ended and its slot is free.
func (w *Worker) AwaitExit(ctx context.Context) error {
	select {
	case <-w.exited:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// supervise bounds the worker's start, and then stops it once it has been idle for too long.
func (w *Worker) supervise() {
	w.startErr = w.start()
	close(w.started)
	if w.probe || w.startErr != nil {
		return
	}
	ticker := time.NewTicker(w.pool.config.IdleTimeout / 4)
	defer ticker.Stop()
	for {
		select {
		case <-w.exited:
			return
		case <-ticker.C:
			w.stopIfIdle()
		}
	}
}

func (w *Worker) start() error {
	late := time.After(StartTimeout)
	for _, step := range []<-chan struct{}{w.reported, w.process.Ready()} {
		select {
		case <-step:
		case <-w.exited:
			return &rpc.Error{Message: "Pi ended before it was ready (" + w.process.Exit() + ")"}
		case <-late:
			w.Stop()
			<-w.exited
			return &rpc.Error{Message: "Pi did not start within a minute (" + w.process.Exit() + ")"}
		}
	}
	return nil
}

func (w *Worker) isOnScreen() bool { return w.user.OnScreen != nil && w.user.OnScreen() }

// evictsBefore puts the less active worker first, then the one off screen, and then the least recently used. The pool is locked.
func (w *Worker) evictsBefore(other *Worker) bool {
	if w.activity != other.activity {
		return w.activity < other.activity
	}
	if onScreen := w.isOnScreen(); onScreen != other.isOnScreen() {
		return !onScreen
	}
	return w.lastUsed.Before(other.lastUsed)
}

func (w *Worker) stopIfIdle() {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	switch {
	case w.activity != Idle || w.isOnScreen():
		w.lastUsed = time.Now()
	case time.Since(w.lastUsed) >= w.pool.config.IdleTimeout:
		w.stop(stopIdle)
	}
}
