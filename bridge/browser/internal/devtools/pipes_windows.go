package devtools

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// passPipes lets the browser inherit the handles, and tells it their numbers.
func passPipes(cmd *exec.Cmd, commands, messages *os.File) {
	cmd.SysProcAttr.AdditionalInheritedHandles = []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(messages.Fd())}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), messages.Fd()))
}
