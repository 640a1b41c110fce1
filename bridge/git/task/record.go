package task

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

const (
	recordName    = "task.json"
	recordVersion = 1
)

// record is what is stored of a task. It is written only under the task's lock.
type record struct {
	Version int `json:"version"`
	Label
	origin
	Port int `json:"port"`
	// SessionFile is where its session's file was before it went to the trash.
	SessionFile string `json:"sessionFile,omitempty"`

	Folder folderState `json:"folder"`
	// Archived is when it was last archived, in epoch milliseconds, if that is known.
	Archived int64 `json:"archived,omitempty"`
	// CheckedOut is when git began and finished writing the files, in nanoseconds since 1970.
	CheckedOut [2]int64 `json:"checkedOut"`
	// FirstIndex is the stamp of the worktree's index as that left it.
	FirstIndex string `json:"firstIndex"`
	// Checkouts has the worktree, and then each of the project's repositories that lie within it.
	Checkouts []checkout `json:"checkouts"`
	// Pending is set from before a transfer writes until its outcome is stored. The undo log tells whether it has happened.
	Pending *pending `json:"pending,omitempty"`
	Work    Work     `json:"work"`
	Setup   Setup    `json:"setup"`
	// SetupMade has the ignored files and folders that appeared during a set-up.
	SetupMade []string `json:"setupMade,omitempty"`
}

// Label is how a task is listed. Its times are in epoch milliseconds.
type Label struct {
	Title string `json:"title,omitempty"`
	// Group is the same for the tasks that try one prompt in several ways, which Way counts from 1.
	Group   string `json:"group,omitempty"`
	Way     int    `json:"way,omitempty"`
	Created int64  `json:"created"`
	// Deleted is set while it is in the trash.
	Deleted int64 `json:"deleted,omitempty"`
}

// origin is where a task comes from. It never changes.
type origin struct {
	// Root is the top of the project's working tree, and Subfolder the project's place in it.
	Root       string       `json:"root"`
	Subfolder  string       `json:"subfolder"`
	Repository git.Location `json:"repository"`
}

// folderState is how far a task's folder is there, unless somebody else has removed it.
type folderState string

const (
	// checkingOut has only what git is writing, so a folder that is left in this state can be thrown away.
	checkingOut folderState = "checking-out"
	// filling is getting back what an archive has kept.
	filling  folderState = "filling"
	present  folderState = "present"
	archived folderState = "archived"
)

// checkout is one repository's part of a task.
type checkout struct {
	// Path is from the top of the worktree.
	Path string `json:"path"`
	// GitDir is from the task's own folder. It is set for a repository within the worktree.
	GitDir string `json:"gitDir,omitempty"`
	// State is as last saved.
	State git.State `json:"state"`
	// Base is the tree that the task and the project last had in common, unless one of the steps has been undone.
	Base  string `json:"base"`
	Steps []step `json:"steps,omitempty"`
	// NextBase is what a pending transfer makes the base.
	NextBase string `json:"nextBase,omitempty"`
	// Change is from the base to the state.
	Change git.Count `json:"change"`
}

// step is a transfer, by which the base went from one tree to another.
type step struct {
	UndoID string `json:"undoID"`
	From   string `json:"from"`
	To     string `json:"to"`
}

type pending struct {
	UndoID string               `json:"undoID"`
	Kind   changes.TransferKind `json:"kind"`
}

// trees lists those that git must keep besides the state's.
func (c checkout) trees() []string {
	trees := []string{c.Base, cmp.Or(c.NextBase, c.Base)}
	for _, s := range c.Steps {
		trees = append(trees, s.From, s.To)
	}
	return trees
}

// settle ends the pending transfer. If that has happened, the bases move on. wasLogged is false if it had nothing to write.
func (r *record) settle(hasHappened, wasLogged bool) {
	for i := range r.Checkouts {
		c := &r.Checkouts[i]
		if hasHappened && c.NextBase != "" {
			if wasLogged {
				c.Steps = append(c.Steps, step{r.Pending.UndoID, c.Base, c.NextBase})
			}
			c.Base = c.NextBase
		}
		c.NextBase = ""
	}
	switch last := r.Work.BroughtBack; {
	case !hasHappened || r.Pending.Kind != changes.BringBack:
	case wasLogged:
		r.Work.BroughtBack = &LogEntry{UndoID: r.Pending.UndoID}
	case last != nil && last.Undone: // the project has got the changes some other way
		r.Work.BroughtBack = nil
	}
	r.Pending = nil
}

// ErrNotFound refuses a session that has no task.
var ErrNotFound = refusal.Coded(refusal.ErrNotFound, "task-not-found", "there is no such task")

func readRecord(dir string) (r record, err error) {
	path := filepath.Join(dir, recordName)
	switch err := jsonfile.Read(path, &r); {
	case errors.Is(err, fs.ErrNotExist):
		return record{}, ErrNotFound
	case err != nil:
		return record{}, fmt.Errorf("%s cannot be read: %w", path, err)
	case r.Version != recordVersion || len(r.Checkouts) == 0:
		return record{}, fmt.Errorf("%s has version %d, which this Easel does not know, or is damaged", path, r.Version)
	}
	return r, nil
}
