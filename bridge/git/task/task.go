package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// Task is one task in this process. It is safe for concurrent use.
type Task struct {
	place
	store    *Store
	folder   folder
	activity activity
}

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
	wasArchived := r.Folder == archived
	err = step(t.store.ctx, &r)
	if wasArchived != (r.Folder == archived) && t.store.config.OnArchive != nil {
		t.store.config.OnArchive(t)
	}
	return explainFullDisk(err)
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

// ArchivedAt is when the task was archived, in epoch milliseconds. It is zero unless the task is archived now.
func (t *Task) ArchivedAt() int64 {
	r, err := t.read()
	if err != nil || r.Folder != archived {
		return 0
	}
	return cmp.Or(r.Archived, r.Created)
}

// IsDeleted reports whether the task is in the trash.
func (t *Task) IsDeleted() bool {
	r, err := t.read()
	return err == nil && r.Deleted != 0
}
