//go:build unix

package process

import (
	"context"
	"os/exec"
	"syscall"
)

// Detach leaves a command without a terminal, so that nothing it runs can ask or print over Pi. Cancelling it then
// ends what it has started too, by a signal that lets each clean up.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// Shell is the command that runs a line as the user would type it.
func Shell(ctx context.Context, line string) *exec.Cmd {
	shell := "/bin/sh"
	if bash, err := exec.LookPath("bash"); err == nil {
		shell = bash
	}
	cmd := exec.CommandContext(ctx, shell, "-c", line)
	Detach(cmd)
	return cmd
}
