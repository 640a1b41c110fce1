// Package jupyter finds and starts Jupyter kernels, and speaks their messaging protocol, version 5.
//
// A kernel ends with this process, however that ends, and takes its own child processes with it.
package jupyter

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/tail"
	"github.com/pi-easel/pi-easel/bridge/process"
)

const (
	// startTimeout allows for a first start that compiles, as Julia's does.
	startTimeout = 2 * time.Minute
	// shutdownTimeout is how long a kernel may take to clean up before it is killed.
	shutdownTimeout = 2 * time.Second
	// greetingInterval is the pause between requests that test whether output reaches us yet.
	greetingInterval = 200 * time.Millisecond
)

// ErrNoIPC means that a kernel ended before it listened, because it cannot use Unix sockets.
var ErrNoIPC = errors.New("the kernel does not support the ipc transport")

// Launch says how to start a kernel.
type Launch struct {
	Spec Spec
	Dir  string
	Env  Environment
}

// Kernel is a running kernel. Its methods never wait for it: answers come as messages, and a request that cannot be
// sent is followed by the end of the messages.
type Kernel struct {
	spec     Spec
	process  *kernelProcess
	codec    codec
	sockets  sockets
	messages chan Message

	alive  context.Context // ends once the process has; its cause says how
	output tail.Buffer     // what the process has printed
}

// Start returns once the kernel answers. The kernel is shut down when ctx ends.
func Start(ctx context.Context, launch Launch) (*Kernel, error) {
	conn, err := newConnection()
	if err != nil {
		return nil, err
	}
	k := &Kernel{spec: launch.Spec, codec: codec{conn.Key, rand.Text()}, messages: make(chan Message)}
	if err := k.startProcess(launch, conn); err != nil {
		_ = os.RemoveAll(conn.dir)
		return nil, err
	}
	starting, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("it did not answer within %v", startTimeout))
	defer cancel()
	keepRunning := context.AfterFunc(starting, k.process.kill)
	err = k.connect(conn)
	if !keepRunning() || err != nil {
		k.process.kill()
		<-k.alive.Done()
		if k.sockets.shell == nil && conn.wasRefusedIn(k.output.String()) {
			return nil, fmt.Errorf("%w: %w", ErrNoIPC, k.Err())
		}
		return nil, errors.Join(context.Cause(starting), k.Err())
	}
	go k.shutDownAfter(ctx)
	return k, nil
}

func (k *Kernel) startProcess(launch Launch, conn connection) (err error) {
	env, argv := launch.Spec.environment(launch.Env), launch.Spec.command(conn.file())
	program := env.LookPath(argv[0])
	if program == "" {
		return fmt.Errorf("%s is not installed, or not on the PATH", argv[0])
	}
	cmd := process.Command(context.Background(), program, argv[1:]...)
	process.Detach(cmd)
	cmd.Dir, cmd.Env = launch.Dir, append(env.withoutInstalling(runtime.GOOS), "PWD="+launch.Dir)
	cmd.Stdout, cmd.Stderr = &k.output, &k.output
	cmd.WaitDelay = 100 * time.Millisecond // its children may hold the output open
	if k.process, err = startProcess(cmd, conn.dir); err != nil {
		return err
	}
	var ended context.CancelCauseFunc
	k.alive, ended = context.WithCancelCause(context.Background())
	go func() {
		_ = cmd.Wait() // the state says more
		k.process.release()
		_ = os.RemoveAll(conn.dir)
		ended(errors.New(cmd.ProcessState.String()))
	}()
	return nil
}

// connect asks until a status is published, since whatever is published before our subscription arrives is lost.
func (k *Kernel) connect(conn connection) (err error) {
	if k.sockets, err = conn.dial(k.alive); err != nil {
		return err
	}
	var readers sync.WaitGroup
	for _, socket := range []*socket{k.sockets.shell, k.sockets.iopub, k.sockets.stdin} {
		readers.Go(func() { k.read(socket) })
	}
	go func() {
		readers.Wait()
		k.process.kill() // a kernel that has closed its sockets is of no use
		<-k.alive.Done()
		close(k.messages)
	}()
	for greet := time.After(0); ; {
		select {
		case <-greet:
			k.send(k.sockets.shell, rand.Text(), "kernel_info_request", map[string]any{})
			greet = time.After(greetingInterval)
		case message, open := <-k.messages:
			if !open {
				return k.Err()
			}
			if message.Type == "status" && message.ParentID != "" {
				return nil
			}
		}
	}
}

func (k *Kernel) read(socket *socket) {
	for {
		message, err := k.codec.read(socket.reader)
		if errors.Is(err, errBadMessage) {
			slog.Debug("dropped a kernel's message", "error", err)
			continue
		}
		if err != nil {
			return
		}
		select {
		case k.messages <- message:
		case <-k.alive.Done():
			return
		}
	}
}

func (k *Kernel) send(socket *socket, id, messageType string, content map[string]any) {
	frames := k.codec.encode(id, messageType, content)
	go func() {
		if socket.send(frames...) != nil {
			k.process.kill()
		}
	}()
}

func (k *Kernel) shutDownAfter(ctx context.Context) {
	select {
	case <-k.alive.Done():
		return
	case <-ctx.Done():
	}
	k.Interrupt()
	k.send(k.sockets.control, rand.Text(), "shutdown_request", map[string]any{"restart": false})
	select {
	case <-k.alive.Done():
	case <-time.After(shutdownTimeout):
		k.process.kill()
	}
}

// Messages is closed once the process has ended.
func (k *Kernel) Messages() <-chan Message { return k.messages }

// Err says how the process ended, with the last that it printed.
func (k *Kernel) Err() error {
	if last := k.output.String(); last != "" {
		return fmt.Errorf("%w: %s", context.Cause(k.alive), last)
	}
	return context.Cause(k.alive)
}

// Execute runs code. The caller keeps the queue, so the kernel is told not to drop requests after an error.
func (k *Kernel) Execute(id, code string, allowInput bool) {
	k.output.Reset() // ipykernel repeats the cells' output there, which would not explain a later crash
	k.send(k.sockets.shell, id, "execute_request", map[string]any{
		"code": code, "allow_stdin": allowInput, "silent": false, "store_history": true, "stop_on_error": false,
		"user_expressions": struct{}{},
	})
}

// Complete asks what can be typed at the cursor, which counts code points.
func (k *Kernel) Complete(id, code string, cursor int) {
	k.send(k.sockets.shell, id, "complete_request", map[string]any{"code": code, "cursor_pos": cursor})
}

// Input answers an input_request.
func (k *Kernel) Input(value string) {
	k.send(k.sockets.stdin, rand.Text(), "input_reply", map[string]any{"value": value})
}

// Interrupt stops the code that is running.
func (k *Kernel) Interrupt() {
	if k.spec.InterruptMode == "message" {
		k.send(k.sockets.control, rand.Text(), "interrupt_request", map[string]any{})
	} else {
		k.process.interrupt()
	}
}
