package task

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/pi-easel/pi-easel/bridge/git"
)

// place is where a task's things are, and what they are called. It never changes.
type place struct {
	id string
	// dir is the task's own folder.
	dir    string
	origin origin
}

// ID is that of the task's first session. Forks of that session work in the task too.
func (p place) ID() string { return p.id }

// Project is the folder that the task came from.
func (p place) Project() string { return filepath.Join(p.origin.Root, p.origin.Subfolder) }

// Directory is the project's place in the task's worktree.
func (p place) Directory() string { return filepath.Join(p.worktree(), p.origin.Subfolder) }

// file is a path in the task's own folder.
func (p place) file(name string) string { return filepath.Join(p.dir, name) }

// worktree has the name of the project's own, since tools such as Docker Compose go by that.
func (p place) worktree() string { return p.file(filepath.Join("work", filepath.Base(p.origin.Root))) }

func (p place) added() git.Added {
	return git.Added{Location: p.origin.Repository, Name: "easel-" + p.id, Root: p.worktree()}
}

// kept has what an archive could not prove to come back by itself.
func (p place) kept() string { return p.file("kept") }

func (p place) ref() string { return "refs/easel/tasks/" + p.id }

// FromProject is the task's own version of a path in the project. Any other path stays as it is.
func (p place) FromProject(path string) string { return rebase(path, p.origin.Root, p.worktree()) }

// ToProject is the inverse of FromProject.
func (p place) ToProject(path string) string { return rebase(path, p.worktree(), p.origin.Root) }

func (p place) hasFolder(r record) bool {
	return r.Folder == present && p.added().Exists() && exists(p.Directory())
}

// taskVariable marks all that is started in the task, so that an archive can end it.
func (p place) taskVariable() string { return "PI_EASEL_TASK=" + p.id }

// preparingVariable marks the checkout and the set-up, so that a sidecar can end those that a killed one has left.
func (p place) preparingVariable() string { return "PI_EASEL_PREPARING=" + p.id }

// unusedName is a place for something that is in the way, and that may be the user's.
func (p place) unusedName() string { return p.file(fmt.Sprint("found-", time.Now().UnixNano())) }
