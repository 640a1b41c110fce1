// Package registry is what a user's sidecars know of each other: an instance file for each
// terminal, a file for the host, and a lease for each session that a Pi is writing.
//
// Each of these files names a process, and counts for nothing once it has ended. So no crash leaves
// anything to clean up, and a lease outlives the sidecar that wrote it.
package registry

import (
	"os"
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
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

type record interface{ Alive() bool }

func read[T record](path string) (value T, alive bool) {
	alive = jsonfile.Read(path, &value) == nil && value.Alive()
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
