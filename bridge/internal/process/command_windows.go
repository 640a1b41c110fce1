package process

import (
	"context"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detach gives a command a console of its own, without a window, so that nothing it runs can ask or print over Pi.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// Shell is the command that runs a line as the user would type it.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd")
	Detach(cmd)
	cmd.SysProcAttr.CmdLine = `cmd /d /s /c "` + line + `"` // cmd does not read quotes as Go writes them
	return cmd
}
