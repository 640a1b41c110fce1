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
	"strings"
	"sync"
	"time"
)

// channelVariable tells the extension where to connect. It deletes the variable, so that a pi
// which the agent runs is no worker.
const channelVariable = "PI_EASEL_WORKER"

// stopPatience is how long Pi may take to save and exit before it is killed.
const stopPatience = 5 * time.Second

// Spec says how to start a worker.
type Spec struct {
	Command   []string
	Extension string
	Dir       string
	Args      []string
	// OnUI receives other extensions' dialogs and notices, and Pi's reports of their errors.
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
	stderr  tail
	stuckOn string // a dialog from before Pi was ready

	writing sync.Mutex
	stdin   io.WriteCloser
}

// Start launches Pi and does not wait for it.
func Start(spec Spec) (*Process, error) {
	listener, unlisten, err := listen()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Process{listener: listener, unlisten: sync.OnceFunc(unlisten), stop: stop, ready: make(chan struct{}), done: make(chan struct{})}
	p.cmd = exec.CommandContext(ctx, spec.Command[0], spec.Command[1:]...)
	p.cmd.Args = append(append(p.cmd.Args, "--mode", "rpc", "--extension", spec.Extension), spec.Args...)
	p.cmd.Dir = spec.Dir
	p.cmd.Env = append(p.cmd.Environ(), channelVariable+"="+listener.Addr().String())
	p.cmd.SysProcAttr = ownGroup()
	p.cmd.Cancel = func() error { return p.stdin.Close() }
	p.cmd.WaitDelay = stopPatience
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

// Ready is closed once Pi has started all its extensions. A prompt sent earlier would lack their tools.
func (p *Process) Ready() <-chan struct{} { return p.ready }

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit describes how the process ended. It is valid after Done.
func (p *Process) Exit() string {
	if p.stuckOn != "" {
		return fmt.Sprintf("an extension asked %q at the start, when Pi can take an answer only in a terminal", p.stuckOn)
	}
	if last := strings.TrimSpace(string(p.stderr.text)); last != "" {
		return fmt.Sprintf("%v: %s", p.cmd.ProcessState, last)
	}
	return p.cmd.ProcessState.String()
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const keep = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(len(t.text)-keep, 0):]
	return len(data), nil
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = nil
}
