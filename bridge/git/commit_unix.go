//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach leaves a command without a terminal, so that nothing it runs can ask or print over Pi. Cancelling it then
// ends its hooks too, by a signal that lets git remove its locks.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
