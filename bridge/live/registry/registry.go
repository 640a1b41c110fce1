// Package registry is what a user's sidecars know of each other: an instance file for each
// sidecar, and a lease for each session that a Pi is writing.
//
// Both kinds of file name a process, and count for nothing once it has ended. So no crash leaves
// anything to clean up, and a lease outlives the sidecar that wrote it.
package registry

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// Registry is the folder <agent dir>/easel.
type Registry struct {
	dir string
}

// Open does no I/O.
func Open(agentDir string) Registry { return Registry{filepath.Join(agentDir, "easel")} }

// Path is where Easel keeps something.
func (r Registry) Path(names ...string) string {
	return filepath.Join(append([]string{r.dir}, names...)...)
}

// Process is one run of a program. Its start tells it from a later one with the same id.
type Process struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start,omitempty"`
}

// FindProcess describes the process that now has this id.
func FindProcess(pid int) Process {
	start, _ := startOf(pid)
	return Process{PID: pid, Start: start}
}

// Alive reports whether the process is still running.
func (p Process) Alive() bool {
	start, running := startOf(p.PID)
	return running && (p.Start == 0 || p.Start == start)
}

// write replaces a file in one step, readable by the user alone. It does not sync, because the
// file means nothing after a reboot.
func write(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".tmp", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

type record interface{ Alive() bool }

func read[T record](path string) (value T, alive bool) {
	data, err := os.ReadFile(path)
	alive = err == nil && json.Unmarshal(data, &value) == nil && value.Alive()
	return value, alive
}

// readAll returns a folder's live records, and the paths of the others.
func readAll[T record](dir string) (live []T, stale []string) {
	entries, _ := os.ReadDir(dir) // a missing folder holds nothing
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		if value, alive := read[T](path); alive {
			live = append(live, value)
		} else {
			stale = append(stale, path)
		}
	}
	return live, stale
}
