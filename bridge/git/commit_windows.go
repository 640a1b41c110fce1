package git

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach gives a command a console of its own, without a window, so that nothing it runs can ask or print over Pi.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
