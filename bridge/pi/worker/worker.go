// Package worker runs the user's own Pi in RPC mode, with our extension inside.
//
// The extension connects back over a channel private to the user and speaks the same protocol as
// in a terminal. The process's stdio carries Pi's own RPC, used only for what an extension cannot
// do. A worker cannot outlive the sidecar: when its stdin closes, Pi saves its reply and exits.
package worker

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/tail"
	"github.com/pi-easel/pi-easel/bridge/process"
)

// channelVariable tells the extension where to connect. It deletes the variable, so that a pi
// which the agent runs is no worker.
const channelVariable = "PI_EASEL_WORKER"

// stopTimeout is how long Pi may take to save and exit before it is killed.
const stopTimeout = 5 * time.Second

// Spec says how to start a worker.
type Spec struct {
	Command   []string
	Extension string
	Dir       string
	Args      []string
	Env       []string // nil for this process's own
	// OnUI receives what other extensions show, and Pi's reports of their errors.
	OnUI func(UIRequest)
}

// Process is a running worker.
type Process struct {
	cmd      *exec.Cmd
	listener net.Listener
	unlisten func()
	stop     context.CancelFunc
	ready    chan struct{}
	done     chan struct{}

	// Read once done is closed.
	stderr  tail.Buffer
	stuckOn string // a dialog from before Pi was ready

	writing sync.Mutex
	stdin   io.WriteCloser

	shell atomic.Pointer[shellCall]
}

// Start launches Pi and does not wait for it.
func Start(spec Spec) (*Process, error) {
	listener, unlisten, err := listen()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Process{listener: listener, unlisten: sync.OnceFunc(unlisten), stop: stop, ready: make(chan struct{}), done: make(chan struct{})}
	p.cmd = process.Command(ctx, spec.Command[0], spec.Command[1:]...)
	p.cmd.Args = append(append(p.cmd.Args, "--mode", "rpc", "--extension", spec.Extension), spec.Args...)
	p.cmd.Dir, p.cmd.Env = spec.Dir, spec.Env
	p.cmd.Env = append(p.cmd.Environ(), "PWD="+spec.Dir, channelVariable+"="+listener.Addr().String())
	process.NewGroup(p.cmd) // Ctrl+C must not reach it before it has been asked to save
	p.cmd.Cancel = func() error { return p.stdin.Close() }
	p.cmd.WaitDelay = stopTimeout
	p.cmd.Stderr = &p.stderr
	output, stdout := io.Pipe()
	p.cmd.Stdout = stdout
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		stop()
		p.unlisten()
		return nil, err
	}
	_ = p.send(command{getState}) // if Pi has ended already, Done says so
	go func() {
		slog.Debug("worker ended", "pid", p.PID(), "error", p.cmd.Wait())
		_ = stdout.Close()
	}()
	go func() {
		p.relay(output, spec.OnUI)
		stop()
		p.unlisten()
		close(p.done)
	}()
	return p, nil
}

// Accept waits for the extension to connect, or for the process to end.
func (p *Process) Accept() (net.Conn, error) {
	defer p.unlisten() // now, so that not even kill -9 leaves a socket behind
	return p.listener.Accept()
}

// PID is Pi's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stop asks Pi to save and exit, and does not wait.
func (p *Process) Stop() { p.stop() }

// Kill ends Pi at once, with the wrapper script that it may run in, and does not wait.
func (p *Process) Kill() {
	select {
	case <-p.done: // its id may be another process's by now
	default:
		_ = process.KillGroup(p.cmd.Process) // it fails only if all have ended
	}
}

// Ready is closed once Pi has started all its extensions. A prompt sent earlier would lack their tools.
func (p *Process) Ready() <-chan struct{} { return p.ready }

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit describes how the process ended. It is valid after Done.
func (p *Process) Exit() string {
	if p.stuckOn != "" {
		return fmt.Sprintf("an extension asked %q at the start, when Pi can take an answer only in a terminal", p.stuckOn)
	}
	if last := p.stderr.String(); last != "" {
		return fmt.Sprintf("%v: %s", p.cmd.ProcessState, last)
	}
	return p.cmd.ProcessState.String()
}
