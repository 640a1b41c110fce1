//go:build unix

package devtools

import (
	"os"
	"os/exec"
)

// passPipes makes them descriptors 3 and 4, where the browser expects them.
func passPipes(cmd *exec.Cmd, commands, messages *os.File) {
	cmd.ExtraFiles = []*os.File{commands, messages}
}
