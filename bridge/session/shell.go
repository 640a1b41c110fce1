package session

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/shell"
	"github.com/pi-easel/pi-easel/rpc"
)

// liveOutputInterval is the least time between two updates of a running command's output.
const liveOutputInterval = 100 * time.Millisecond

// Shell starts a "!command" in the session's folder, through its Pi. The command goes on if ctx ends.
func (s *Session) Shell(ctx context.Context, command shell.Command) (run shell.Run, err error) {
	if command.Command = strings.TrimSpace(command.Command); command.Command == "" {
		return run, refusal.Coded(refusal.ErrInvalid, "prompt-empty", "the command is empty")
	}
	commandCtx, stop := context.WithCancelCause(s.ctx)
	var isNew bool
	s.state.Do(func(st *sessionState) { run, isNew, err = st.shell.Accept(command, stop) })
	actor.Go(func() {
		defer stop(nil)
		if isNew {
			runShell(commandCtx, s, command)
		}
	})
	if err != nil {
		return run, err
	}
	return run, run.AwaitStart(ctx)
}

// runShell runs the session's active command, and kills it once ctx has ended.
func runShell(ctx context.Context, s *Session, command shell.Command) {
	pi, err := withPi(ctx, s, func(pi *piClient) (*piClient, error) { return pi, nil })
	if err == nil {
		err = pi.confirmShell(ctx, s.dialogs, command.Command)
	}
	if err == nil {
		err = pi.startShell(ctx)
	}
	if err != nil {
		s.state.Do(func(st *sessionState) { st.shell.Refuse(err) })
		return
	}
	result, err := pi.watchShell(ctx, command)
	pi.state.Do(func(b *bindingState) { b.shell.End(result, err, b.pi.Busy) })
}

// startShell shows the command as running.
func (pi *piClient) startShell(ctx context.Context) error {
	return actor.Ask(pi.state, func(b *bindingState) error {
		if b.ended {
			return errPiLeft
		}
		t, err := b.file.transcript()
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return err
		}
		b.shell.Start(t.Position(b.pi.LeafID))
		return nil
	})
}

// confirmShell asks, once for each terminal, before a command bypasses other extensions.
// It does so only if the extension cannot fire Pi's user_bash event, in which they handle it.
func (pi *piClient) confirmShell(ctx context.Context, questions actor.State[dialogs.Set], command string) error {
	if pi.Worker != nil || pi.shellConfirmed.Load() {
		return nil
	}
	var others bool
	if err := pi.call(ctx, rpc.OtherExtensions, pi.target, &others); err != nil || !others {
		return err
	}
	if confirmed := dialogs.Confirm(ctx, questions, events.ShellBypass, command); !confirmed {
		return shell.ErrNotRun
	}
	pi.shellConfirmed.Store(true)
	return nil
}

// watchShell has Pi run the command, publishes its output as that grows, and aborts it once ctx has ended.
func (pi *piClient) watchShell(ctx context.Context, command shell.Command) (result rpc.ShellResult, err error) {
	done := make(chan struct{})
	actor.Go(func() {
		defer close(done)
		result, err = pi.callShell(command)
	})
	ticker := time.NewTicker(liveOutputInterval)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return result, err
		case <-ticker.C:
		}
		pi.state.Do(func(b *bindingState) { b.shell.ShowOutput() })
		if ctx.Err() != nil { // at every tick, because Pi ignores an abort that comes before the command has begun
			pi.abortShell()
		}
	}
}

// callShell returns once the command has ended, and Pi has reported the entry if it has stored one.
func (pi *piClient) callShell(command shell.Command) (result rpc.ShellResult, err error) {
	params := rpc.ShellParams{Target: pi.target, Command: command.Command, ExcludeFromContext: command.ExcludeFromContext}
	if pi.Worker == nil {
		err = pi.call(pi.ctx, rpc.ShellRun, params, &result)
		return result, err
	}
	result, err = pi.Worker.RunShell(params, pi.addShellOutput)
	if errors.Is(err, rpc.ErrClosed) {
		return result, errPiLeft
	}
	if err != nil {
		return result, err
	}
	return result, pi.call(pi.ctx, rpc.SessionSync, pi.target, nil)
}

func (pi *piClient) addShellOutput(delta string) {
	pi.state.Do(func(b *bindingState) { b.shell.AddOutput(delta) })
}

func (pi *piClient) abortShell() {
	var err error
	if pi.Worker != nil {
		err = pi.Worker.AbortShell()
	} else {
		err = pi.call(pi.ctx, rpc.ShellAbort, pi.target, nil)
	}
	if err != nil {
		slog.Debug("cannot abort a command", "session", pi.target.SessionID, "error", err)
	}
}
