package task

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// Task is one task in this process. It is safe for concurrent use.
type Task struct {
	store    *Store
	id       string
	origin   origin
	activity activity
}

// ID is that of the task's first session. Forks of that session work in the task too.
func (t *Task) ID() string { return t.id }

// Project is the folder that the task came from.
func (t *Task) Project() string { return filepath.Join(t.origin.Root, t.origin.Subfolder) }

// Directory is the project's place in the task's worktree.
func (t *Task) Directory() string { return filepath.Join(t.worktree(), t.origin.Subfolder) }

// file is a path in the task's own folder.
func (t *Task) file(name string) string { return filepath.Join(t.store.dir(), t.id, name) }

// worktree has the name of the project's own, since tools such as Docker Compose go by that.
func (t *Task) worktree() string { return t.file(filepath.Join("work", filepath.Base(t.origin.Root))) }

func (t *Task) added() git.Added {
	return git.Added{Location: t.origin.Repository, Name: "easel-" + t.id, Root: t.worktree()}
}

// kept has what an archive could not prove to come back by itself.
func (t *Task) kept() string { return t.file("kept") }

func (t *Task) ref() string { return "refs/easel/tasks/" + t.id }

// FromProject is the task's own version of a path in the project. Any other path stays as it is.
func (t *Task) FromProject(path string) string { return rebase(path, t.origin.Root, t.worktree()) }

// ToProject is the inverse of FromProject.
func (t *Task) ToProject(path string) string { return rebase(path, t.worktree(), t.origin.Root) }

func (t *Task) read() (record, error) { return readRecord(t.file("")) }

func (t *Task) write(r *record) error {
	r.Version = recordVersion
	defer t.announce()
	return jsonfile.Write(t.file(recordName), r)
}

func (t *Task) announce() {
	t.activity.wake()
	t.store.config.OnUpdate(t)
}

const lockRetry = 5 * time.Millisecond

// locked runs a step once no other is running. ctx bounds only the wait: a step that has begun ends with the store.
func (t *Task) locked(ctx context.Context, step func(context.Context, *record) error) error {
	defer t.store.config.OnIdle()
	defer t.activity.count(&t.activity.steps)()
	lock := flock.New(t.file("lock"))
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	} else if err != nil {
		return fmt.Errorf("the task cannot be locked: %w", err)
	}
	r, err := t.read()
	if err != nil {
		return err
	}
	return explainFullDisk(step(t.store.ctx, &r))
}

// Info is a task as clients see it.
type Info struct {
	ID string `json:"id"`
	Label
	Project   string `json:"project"`
	Directory string `json:"directory"`
	Port      int    `json:"port"`
	// Folder is "missing" if another program has removed it.
	Folder string `json:"folder" ts:"'present' | 'preparing' | 'archived' | 'missing'"`
	Work
	Setup Setup `json:"setup"`
}

// Info reads the record, and runs nothing. Its [Work] is as it was last measured.
func (t *Task) Info() (Info, error) {
	r, err := t.read()
	if err != nil {
		return Info{}, err
	}
	info := Info{t.id, r.Label, t.Project(), t.Directory(), r.Port, "archived", r.Work, r.Setup}
	switch {
	case t.hasFolder(r):
		info.Folder = "present"
	case t.activity.isPreparing():
		info.Folder = "preparing"
	case r.Folder == present:
		info.Folder = "missing"
	}
	if run := t.activity.setup(); run != nil && r.Setup.State == SetupDue {
		info.Setup.State, info.Setup.Output = SetupRunning, run.text()
	}
	return info, nil
}

// IsDeleted reports whether the task is in the trash.
func (t *Task) IsDeleted() bool {
	r, err := t.read()
	return err == nil && r.Deleted != 0
}

func (t *Task) hasFolder(r record) bool {
	return r.Folder == present && t.added().Exists() && exists(t.Directory())
}
