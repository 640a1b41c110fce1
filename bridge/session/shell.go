package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	// liveOutputLimit is how much of the end of a running command's output is shown, in bytes.
	liveOutputLimit = 16 << 10
	// liveOutputInterval is the least time between two updates of it.
	liveOutputInterval = 100 * time.Millisecond
)

const bypassWarning = "In a terminal's session Easel runs the command itself, directly on this computer. " +
	"Another extension is loaded in this Pi: its sandbox or remote shell, if it has one, will not apply. " +
	"Type the command in the terminal to use them. If you answer Yes, this Pi will not ask again."

var errShellNotRun = refusal.Coded(refusal.ErrConflict, "command-cancelled", "cancelled; the command was not run")

// ShellCommand is what the user types after "!" or "!!".
type ShellCommand struct {
	Command string
	// ExcludeFromContext keeps the command and its output from the model, as "!!" does.
	ExcludeFromContext bool
	// MessageID makes a repeat of the session's latest command join it, instead of running again.
	MessageID string
}

// shell is a session's "!commands". As in Pi, one runs at a time, also during the model's run.
type shell struct {
	latest *ShellRun
	count  uint16
	// unstored are shown under temporary ids. Pi stores a command once it has ended and the model is not in mid-turn.
	unstored []*ShellRun
}

// ShellRun is a command that has started.
type ShellRun struct {
	command ShellCommand
	stop    context.CancelCauseFunc
	started chan struct{} // closed once startErr is set
	ended   chan struct{} // closed once result and err are set

	startErr error
	result   chat.Message
	err      error

	// The rest is the owner's.
	active   bool // from when it is accepted until it has ended
	number   uint16
	position chat.Position
	message  chat.PiMessage
	shown    chat.Message // as clients have it
}

// Shell starts a command in the session's folder, through its Pi. The command goes on if ctx ends.
func (s *Session) Shell(ctx context.Context, command ShellCommand) (*ShellRun, error) {
	if command.Command = strings.TrimSpace(command.Command); command.Command == "" {
		return nil, refusal.Coded(refusal.ErrInvalid, "prompt-empty", "the command is empty")
	}
	run := ask(s, func() *ShellRun { return s.acceptShell(command) })
	if run == nil {
		return nil, refusal.Coded(refusal.ErrConflict, "command-running", "a command is already running; wait for it, or stop it first")
	}
	select {
	case <-run.started:
		return run, run.startErr
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Result waits until the command has ended, and returns its message.
func (r *ShellRun) Result(ctx context.Context) (chat.Message, error) {
	select {
	case <-r.ended:
		return r.result, r.err
	case <-ctx.Done():
		return chat.Message{}, context.Cause(ctx)
	}
}

func (sh *shell) running() bool { return sh.latest != nil && sh.latest.active }

// stop kills the running command, or withdraws one that is about to start. It does not wait.
func (sh *shell) stop() {
	if sh.running() {
		sh.latest.stop(errShellNotRun)
	}
}

// messages are the commands that the transcript lacks so far.
func (sh *shell) messages() (messages []chat.Message) {
	for _, run := range sh.unstored {
		messages = append(messages, run.shown)
	}
	return messages
}

// acceptShell returns nil if another command is running.
func (s *Session) acceptShell(command ShellCommand) *ShellRun {
	if latest := s.shell.latest; latest != nil && command.MessageID != "" && command == latest.command {
		return latest
	}
	if s.shell.running() {
		return nil
	}
	ctx, stop := context.WithCancelCause(s.ctx)
	run := &ShellRun{
		command: command, stop: stop, started: make(chan struct{}), ended: make(chan struct{}), active: true, number: s.shell.count,
	}
	s.shell.latest = run
	s.shell.count++
	s.publishShellState()
	background(func() {
		defer stop(nil)
		b, err := s.startShell(ctx, run)
		if run.startErr = err; err != nil {
			s.do(func() {
				s.shell.latest = nil
				s.publishShellState()
			})
		}
		if close(run.started); err == nil {
			result, err := b.watchShell(ctx, run)
			s.do(func() { b.endShell(run, result, err) })
			close(run.ended)
		}
	})
	return run
}

// startShell finds the Pi that will run a command, and shows the command as running.
func (s *Session) startShell(ctx context.Context, run *ShellRun) (*Binding, error) {
	b, err := change(ctx, s, func(b *Binding) (*Binding, error) { return b, nil })
	if err != nil {
		return nil, err
	}
	if b.pi.Worker == nil {
		if err := b.confirmTerminalShell(ctx, run.command.Command); err != nil {
			return nil, err
		}
	}
	return b, ask(s, func() error {
		if b.ended {
			return errEnded
		}
		t, err := b.transcript()
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return err
		}
		run.position = t.Position(b.started.LeafID)
		run.message = chat.PiMessage{
			Role: chat.RoleBash, Timestamp: time.Now().UnixMilli(),
			Command: run.command.Command, ExcludeFromContext: run.command.ExcludeFromContext,
		}
		s.shell.unstored = append(s.shell.unstored, run)
		s.showShell(run)
		return nil
	})
}

// confirmTerminalShell asks, once for each terminal, before a command bypasses other extensions.
// They handle a "!command" in Pi's user_bash event, which an extension cannot fire.
func (b *Binding) confirmTerminalShell(ctx context.Context, command string) error {
	if b.pi.shellConfirmed.Load() {
		return nil
	}
	var others bool
	if err := b.call(ctx, rpc.OtherExtensions, b.target, &others); err != nil || !others {
		return err
	}
	if !b.confirm(ctx, "Run without other extensions?", bypassWarning+"\n\n$ "+command) {
		return errShellNotRun
	}
	b.pi.shellConfirmed.Store(true)
	return nil
}

// watchShell has Pi run the command, publishes its output as that grows, and aborts it once ctx has ended.
func (b *Binding) watchShell(ctx context.Context, run *ShellRun) (result rpc.ShellResult, err error) {
	s := b.session
	done := make(chan struct{})
	background(func() {
		defer close(done)
		result, err = b.callShell(s.ctx, run.command)
	})
	ticker := time.NewTicker(liveOutputInterval)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return result, err
		case <-ticker.C:
		}
		s.do(func() { s.showShell(run) })
		if ctx.Err() != nil { // at every tick, because Pi ignores an abort that comes before the command has begun
			b.abortShell(s.ctx)
		}
	}
}

// callShell returns once the command has ended, and Pi has reported the entry if it has stored one.
func (b *Binding) callShell(ctx context.Context, command ShellCommand) (result rpc.ShellResult, err error) {
	params := rpc.ShellParams{Target: b.target, Command: command.Command, ExcludeFromContext: command.ExcludeFromContext}
	if b.pi.Worker == nil {
		err = b.call(ctx, rpc.ShellRun, params, &result)
		return result, err
	}
	result, err = b.pi.Worker.RunShell(params, func(delta string) { _ = b.AddShellOutput(rpc.ShellOutputParams{Delta: delta}) })
	if errors.Is(err, rpc.ErrClosed) {
		return result, errEnded
	}
	if err != nil {
		return result, err
	}
	return result, b.call(ctx, rpc.SessionSync, b.target, nil)
}

func (b *Binding) abortShell(ctx context.Context) {
	var err error
	if w := b.pi.Worker; w != nil {
		err = w.AbortShell()
	} else {
		err = b.call(ctx, rpc.ShellAbort, b.target, nil)
	}
	if err != nil {
		slog.Debug("cannot abort a command", "session", b.session.id, "error", err)
	}
}

// AddShellOutput takes more of the running command's output.
func (b *Binding) AddShellOutput(params rpc.ShellOutputParams) error {
	s := b.session
	s.do(func() {
		if s.shell.running() {
			output := s.shell.latest.message.Output + params.Delta
			s.shell.latest.message.Output = strings.ToValidUTF8(output[max(len(output)-liveOutputLimit, 0):], "")
		}
	})
	return nil
}

func (b *Binding) endShell(run *ShellRun, result rpc.ShellResult, err error) {
	s := b.session
	run.active = false
	run.message.Output, run.message.ExitCode, run.message.Cancelled = result.Output, result.ExitCode, result.Cancelled
	run.message.Stored = time.Now().UnixMilli()
	if err != nil {
		run.err, s.shell.latest = fmt.Errorf("!%.200s failed: %w", run.command.Command, err), nil
		b.events.Failure(run.err.Error())
	} else {
		s.showShell(run)
	}
	run.result = run.shown
	if err != nil || !b.started.Busy {
		s.removeShells(func(other *ShellRun) bool { return other == run })
	}
	s.publishShellState()
}

// showShell publishes what has changed in a command that Pi has not stored.
func (s *Session) showShell(run *ShellRun) {
	if slices.Contains(s.shell.unstored, run) {
		message := run.position.ProjectUnstored(&run.message, run.number, run.active)
		s.events.Message(message, &run.shown)
		run.shown = message
	}
}

// replaceShell removes the temporary message of a command, if that is what Pi has just stored.
func (s *Session) replaceShell(stored chat.Message) {
	i := slices.IndexFunc(s.shell.unstored, func(run *ShellRun) bool { return run.command.Command == stored.ShellCommand() })
	if i >= 0 {
		run := s.shell.unstored[i]
		s.removeShells(func(other *ShellRun) bool { return other == run })
		run.shown = stored
	}
}

// removeShells takes back the temporary messages of the commands that match.
func (s *Session) removeShells(matches func(*ShellRun) bool) {
	s.shell.unstored = slices.DeleteFunc(s.shell.unstored, func(run *ShellRun) bool {
		if !matches(run) {
			return false
		}
		s.events.Publish("message.removed", event.Properties{MessageID: run.shown.Info.ID})
		return true
	})
}

// publishShellState tells clients and other sidecars that a command has started or ended.
func (s *Session) publishShellState() {
	if b := s.holder; b != nil {
		b.renewLease()
		b.publishInfo()
	}
	s.publishState()
}
