package process

import (
	"os"

	"golang.org/x/sys/unix"
)

// environments yields each of the user's processes, with its arguments and then its variables. A NUL follows each.
func environments(yield func(pid int, environment []byte) bool) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid()) // without the list, none is found
	for _, p := range processes {
		pid := int(p.Proc.P_pid)
		if environment, err := unix.SysctlRaw("kern.procargs2", pid); err == nil && !yield(pid, environment) {
			return
		}
	}
}
