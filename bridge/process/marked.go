package process

import (
	"bytes"
	"os"
	"syscall"
	"time"
)

const (
	// stopTimeout is how long a process may take to clean up before it is killed.
	stopTimeout = 2 * time.Second
	killTimeout = 2 * time.Second
	exitPoll    = 20 * time.Millisecond
)

// EndMarked ends the user's processes that were started with a variable, given as NAME=VALUE. Children inherit it, so
// it also finds those that have left their parent, as with nohup. It returns once they are gone, or cannot be ended.
func EndMarked(variable string) {
	began, asked := time.Now(), map[int]bool{}
	for pids := marked(variable); len(pids) > 0 && time.Since(began) < stopTimeout+killTimeout; pids = marked(variable) {
		for _, pid := range pids {
			if time.Since(began) > stopTimeout {
				signal(pid, syscall.SIGKILL)
			} else if !asked[pid] {
				signal(pid, syscall.SIGTERM)
			}
			asked[pid] = true
		}
		time.Sleep(exitPoll)
	}
}

func marked(variable string) (pids []int) {
	entry := []byte("\x00" + variable + "\x00")
	for pid, environment := range environments {
		if pid != os.Getpid() && bytes.Contains(append([]byte{0}, environment...), entry) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func signal(pid int, signal os.Signal) {
	if found, err := os.FindProcess(pid); err == nil {
		_ = found.Signal(signal) // it may have ended by itself
		_ = found.Release()
	}
}
