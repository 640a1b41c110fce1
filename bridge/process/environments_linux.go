package process

import (
	"os"
	"strconv"
)

// environments yields each process that the user may look at, with its variables. A NUL follows each.
func environments(yield func(pid int, environment []byte) bool) {
	entries, _ := os.ReadDir("/proc") // without it, none is found
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if environment, err := os.ReadFile("/proc/" + entry.Name() + "/environ"); err == nil && !yield(pid, environment) {
			return
		}
	}
}
