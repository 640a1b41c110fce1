// Package process starts every child process of Easel's, and ends them. A test keeps all other packages from making a
// command or setting its SysProcAttr, so that none can open a console window on Windows.
package process

import (
	"context"
	"os/exec"
)

// Command is [exec.CommandContext] for a program that opens no console window. A window of the program's own, such as
// a browser's, is still shown.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr = withoutWindow()
	return cmd
}
