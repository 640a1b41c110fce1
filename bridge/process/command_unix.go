//go:build unix

package process

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

func withoutWindow() *syscall.SysProcAttr { return nil }

// NewGroup keeps Ctrl+C from reaching a command, and lets [KillGroup] end it with its children.
func NewGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Detach leaves a command without a terminal, so that it outlives ours, and nothing it runs can ask or print over Pi.
// Cancelling it then ends what it has started too, by a signal that lets each clean up.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// KillGroup ends at once a process that was started after [NewGroup] or [Detach], with its children.
func KillGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// Shell is the command that runs a line as the user would type it.
func Shell(ctx context.Context, line string) *exec.Cmd {
	shell := "/bin/sh"
	if bash, err := exec.LookPath("bash"); err == nil {
		shell = bash
	}
	cmd := Command(ctx, shell, "-c", line)
	Detach(cmd)
	return cmd
}
