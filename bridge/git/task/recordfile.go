package task

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// recordFile guards one task's record. Each change to the task is a step under its lock.
type recordFile struct {
	dir  string
	life *lifetime
	// These are those of a [Config], for this task.
	onUpdate, onArchive, onIdle func()

	// busy counts the steps that hold the lock or wait for it, and the background work that will take one.
	busy    counter
	updates broadcast
}

func (f *recordFile) read() (record, error) { return readRecord(f.dir) }

func (f *recordFile) write(r *record) error {
	r.Version = recordVersion
	defer f.announce()
	return jsonfile.Write(filepath.Join(f.dir, recordName), r)
}

func (f *recordFile) announce() {
	f.updates.wake()
	f.onUpdate()
}

// holdBusy keeps the store busy until release is called.
func (f *recordFile) holdBusy() (release func()) {
	done := f.busy.add()
	return func() {
		done()
		f.onIdle()
	}
}

const lockRetry = 5 * time.Millisecond

// locked runs a step once no other is running. ctx bounds only the wait: a step that has begun ends with the store.
func (f *recordFile) locked(ctx context.Context, step func(context.Context, *record) error) error {
	defer f.holdBusy()()
	lock := flock.New(filepath.Join(f.dir, "lock"))
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	} else if err != nil {
		return fmt.Errorf("the task cannot be locked: %w", err)
	}
	r, err := f.read()
	if err != nil {
		return err
	}
	wasArchived := r.Folder == archived
	err = step(f.life.ctx, &r)
	if wasArchived != (r.Folder == archived) {
		f.onArchive()
	}
	return explainFullDisk(err)
}
