// Package worker runs the user's own Pi in RPC mode, with our extension inside.
//
// The extension connects back over a channel private to the user and speaks the same protocol as
// in a terminal. The process's stdio carries Pi's own RPC, used only for what an extension cannot
// do. A worker cannot outlive the sidecar: when its stdin closes, Pi saves its reply and exits.
package worker

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/rpc"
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

// UIRequest is Pi's extension_ui_request.
type UIRequest struct {
	ID          string   `json:"id"`
	Method      string   `json:"method"`
	Title       string   `json:"title"`
	Message     string   `json:"message"`
	Options     []string `json:"options"`
	Placeholder string   `json:"placeholder"`
	Prefill     string   `json:"prefill"`
	NotifyType  string   `json:"notifyType"`
}

// UIResponse answers a dialog. One of its last three fields is set.
type UIResponse struct {
	Type      string  `json:"type"`
	ID        string  `json:"id"`
	Value     *string `json:"value,omitempty"`
	Confirmed *bool   `json:"confirmed,omitempty"`
	Cancelled bool    `json:"cancelled,omitempty"`
}

// Process is a running worker.
type Process struct {
	cmd      *exec.Cmd
	listener net.Listener
	stop     context.CancelFunc
	stderr   tail
	done     chan struct{}

	writing sync.Mutex
	stdin   io.WriteCloser
}

// Start launches Pi and does not wait for it.
func Start(spec Spec) (*Process, error) {
	listener, cleanUp, err := listen()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Process{listener: listener, stop: stop, done: make(chan struct{})}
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
		cleanUp()
		return nil, err
	}
	go relay(output, spec.OnUI)
	go func() {
		slog.Debug("worker ended", "pid", p.PID(), "error", p.cmd.Wait())
		_ = stdout.Close()
		stop()
		cleanUp()
		close(p.done)
	}()
	return p, nil
}

// Accept waits for the extension to connect, or for the process to end.
func (p *Process) Accept() (net.Conn, error) {
	defer p.listener.Close()
	return p.listener.Accept()
}

// PID is Pi's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stop asks Pi to save and exit, and does not wait.
func (p *Process) Stop() { p.stop() }

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit describes how the process ended. It is valid after Done.
func (p *Process) Exit() string {
	if last := strings.TrimSpace(string(p.stderr)); last != "" {
		return fmt.Sprintf("%v: %s", p.cmd.ProcessState, last)
	}
	return p.cmd.ProcessState.String()
}

// Abort stops the run. It empties Pi's queue first, which in RPC mode would stay armed.
func (p *Process) Abort() error {
	type command struct {
		Type string `json:"type"`
	}
	return errors.Join(p.send(command{"clear_queue"}), p.send(command{"abort"}))
}

// Answer replies to a dialog.
func (p *Process) Answer(response UIResponse) error {
	response.Type = "extension_ui_response"
	return p.send(response)
}

func (p *Process) send(command any) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	return json.NewEncoder(p.stdin).Encode(command)
}

// maxUIRequest is above any dialog. Longer lines are events that the extension relays anyway.
const maxUIRequest = 4 << 20

func relay(output io.Reader, onUI func(UIRequest)) {
	lines := bufio.NewReader(output)
	for {
		line, err := rpc.ReadLine(lines, maxUIRequest)
		if err != nil && !errors.Is(err, rpc.ErrLineTooLong) {
			return
		}
		switch gjson.GetBytes(line, "type").Str {
		case "extension_ui_request":
			var request UIRequest
			if json.Unmarshal(line, &request) == nil {
				onUI(request)
			}
		case "extension_error":
			onUI(UIRequest{Method: "notify", NotifyType: "error", Message: gjson.GetBytes(line, "error").Str})
		}
	}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const keep = 1000
	*t = append(*t, data...)
	*t = (*t)[max(len(*t)-keep, 0):]
	return len(data), nil
}
