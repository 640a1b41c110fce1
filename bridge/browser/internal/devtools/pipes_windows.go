package devtools

import (
	"fmt"
	"os"
	"os/exec"

	"github.com/pi-easel/pi-easel/bridge/process"
)

// passPipes lets the browser inherit the handles, and tells it their numbers.
func passPipes(cmd *exec.Cmd, commands, messages *os.File) {
	process.Inherit(cmd, commands.Fd(), messages.Fd())
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), messages.Fd()))
}
