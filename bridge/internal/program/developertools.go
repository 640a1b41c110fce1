package program

import (
	"context"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/process"
)

// developerTools are Apple's, to which the stubs in /usr/bin pass their arguments.
type developerTools struct {
	// selector is xcode-select, which names their folder and opens no dialog.
	selector string
	// folder is where they were last found, so that asking again starts no process.
	folder atomic.Value
}

const selectorTimeout = 5 * time.Second

// has looks for the program itself, since xcode-select may name a folder that an update of macOS has emptied.
func (d *developerTools) has(name string) bool {
	isIn := func(folder string) bool {
		return filepath.IsAbs(folder) && executable(filepath.Join(folder, "usr", "bin", name)) != ""
	}
	if known, _ := d.folder.Load().(string); isIn(known) {
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), selectorTimeout)
	defer cancel()
	output, _ := process.Command(ctx, d.selector, "-p").Output() // without the tools it fails, and prints no folder
	folder := strings.TrimSpace(string(output))
	d.folder.Store(folder)
	return isIn(folder)
}
