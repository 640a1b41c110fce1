package bridge

import (
	"context"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/rpc"
)

const shellTime = 10 * time.Second

// simShell is the "!commands" of a simulated Pi. Each prints "begun" at once, and "ended" after shellTime.
type simShell struct {
	otherExtensions bool
	commandsRun     int
	abortCommand    context.CancelFunc
	unstored        []map[string]any // the commands that ended during a run
}

func (pi *simPi) serveShell(_ context.Context, params rpc.ShellParams) (rpc.ShellResult, error) {
	return pi.RunShell(params, func(delta string) {
		pi.do(func() { pi.tell(rpc.ShellOutput, rpc.ShellOutputParams{Target: params.Target, Delta: delta}) })
	})
}

func (pi *simPi) RunShell(params rpc.ShellParams, onOutput func(string)) (rpc.ShellResult, error) {
	ctx, abort := context.WithCancel(context.Background())
	defer abort()
	pi.do(func() { pi.commandsRun, pi.abortCommand = pi.commandsRun+1, abort })
	onOutput("begun")
	result := rpc.ShellResult{Output: "begun", Cancelled: true}
	select {
	case <-pi.done:
		return rpc.ShellResult{}, rpc.ErrClosed
	case <-ctx.Done():
	case <-time.After(shellTime):
		result = rpc.ShellResult{Output: "begun ended", ExitCode: new(0)}
	}
	pi.do(func() {
		pi.unstored = append(pi.unstored, map[string]any{
			"command": params.Command, "excludeFromContext": params.ExcludeFromContext,
			"output": result.Output, "exitCode": result.ExitCode, "cancelled": result.Cancelled,
		})
		if !pi.state.Busy {
			pi.storeCommands()
		}
	})
	return result, nil
}

func (pi *simPi) AbortShell() error {
	go pi.do(func() {
		if pi.abortCommand != nil && !pi.ignoresAbort {
			pi.abortCommand()
		}
	})
	return nil
}

func (pi *simPi) storeCommands() {
	for _, fields := range pi.unstored {
		if pi.spec == nil {
			pi.store(map[string]any{"type": "custom_message", "customType": chat.ShellType, "display": true, "details": fields})
		} else {
			fields["role"] = chat.RoleBash
			pi.storeMessage(fields)
		}
	}
	pi.unstored = nil
}
