package process

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// withoutWindow gives a console program a console of its own that has no window, and its children inherit that. The
// sidecar has no console to pass on, since Node starts it detached.
//
// DETACHED_PROCESS must not be added: Windows then ignores CREATE_NO_WINDOW, and opens a window for each console
// program that the child starts. HideWindow would also hide the user's browser.
func withoutWindow() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// NewGroup keeps Ctrl+C from reaching a command.
func NewGroup(cmd *exec.Cmd) { cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP }

// Detach makes cancelling a command end what it has started too. With a console of its own, it already outlives ours,
// and cannot ask or print over Pi.
func Detach(cmd *exec.Cmd) {
	NewGroup(cmd)
	cmd.Cancel = func() error { return KillGroup(cmd.Process) }
}

// KillGroup uses taskkill, because Windows has no call that ends a process with its children.
func KillGroup(leader *os.Process) (err error) {
	// While the handle is held, the id cannot become another process's.
	handleErr := leader.WithHandle(func(uintptr) {
		err = Command(context.Background(), "taskkill", "/F", "/T", "/PID", strconv.Itoa(leader.Pid)).Run()
	})
	if handleErr != nil || err != nil {
		return leader.Kill()
	}
	return nil
}

// Inherit passes handles on to a command, under the same numbers.
func Inherit(cmd *exec.Cmd, handles ...uintptr) {
	for _, handle := range handles {
		cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(handle))
	}
}

// Shell is the command that runs a line as the user would type it.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := Command(ctx, "cmd")
	Detach(cmd)
	cmd.SysProcAttr.CmdLine = `cmd /d /s /c "` + line + `"` // cmd does not read quotes as Go writes them
	return cmd
}
