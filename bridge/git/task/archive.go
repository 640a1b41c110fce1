package task

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/process"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// ErrInUse refuses a step that would take the files from under the agent.
var ErrInUse = refusal.Coded(refusal.ErrConflict, "session-running", "this task is running; wait for it, or stop it first")

// Archive saves the task's whole state, ends its processes, and removes its folder. It first calls vacate, which ends
// the Pis in the task or refuses. None can start from then on.
func (t *Task) Archive(ctx context.Context, vacate func(context.Context) error) error {
	return t.vacated(ctx, vacate, t.archive)
}

// vacated runs a step once nothing runs in the task.
func (t *Task) vacated(ctx context.Context, vacate func(context.Context) error, step func(context.Context, *record) error) error {
	return t.record.locked(ctx, func(ctx context.Context, r *record) error {
		if closed := t.users.close(); !closed {
			return ErrInUse
		}
		defer t.users.reopen()
		if err := vacate(ctx); err != nil {
			return err
		}
		t.Setup.stop()
		process.EndMarked(t.taskVariable())
		return step(ctx, r)
	})
}

func (t *Task) archive(ctx context.Context, r *record) error {
	if !t.hasFolder(*r) {
		return t.archiveWithoutFolder(r)
	}
	open, err := t.Meter.measure(ctx, r)
	if err != nil {
		return err
	}
	top := open[0]
	if err := top.Repo.CheckFinished(); err != nil { // git keeps that with the worktree, and in no ref
		return err
	}
	stored, storedErr := top.Entries(ctx, r.Checkouts[0].State.Files)
	ignored, ignoredErr := top.Ignored(ctx)
	if err := errors.Join(storedErr, ignoredErr); err != nil {
		return err
	}
	if err := t.folder.moveAside(); err != nil {
		return err
	}
	marking := t.archiveWithoutFolder(r) // on a full disk, it may succeed only once there is room
	// From here on nothing can be lost: whatever stays in the kept folder comes back.
	t.folder.dropRestorable(r, maps.Keys(stored), ignored)
	if marking != nil {
		return t.archiveWithoutFolder(r)
	}
	return nil
}

func (t *Task) archiveWithoutFolder(r *record) error {
	if _, err := t.folder.objects(); err != nil {
		return err
	}
	if err := t.folder.clearPlace(r); err != nil {
		return err
	}
	if err := t.added().Forget(); err != nil {
		return err
	}
	r.Folder, r.Archived, r.Setup = archived, time.Now().UnixMilli(), Setup{}
	return t.record.write(r)
}

// wasCheckedOut reports whether a file's time says that git wrote it, and nobody since.
func (r *record) wasCheckedOut(modified time.Time) bool {
	return r.CheckedOut[0] <= modified.UnixNano() && modified.UnixNano() <= r.CheckedOut[1]
}

// Session is the task's first session, as it goes to the trash.
type Session struct {
	Title, File string
	// Trash moves it there. No other step runs meanwhile.
	Trash func() error
}

// Trash archives the task, and marks it as deleted. If it cannot be archived, it goes there with its folder as it is.
func (t *Task) Trash(ctx context.Context, vacate func(context.Context) error, session Session) error {
	return t.vacated(ctx, vacate, func(ctx context.Context, r *record) error {
		if err := t.archive(ctx, r); err != nil {
			slog.Warn("a deleted task keeps its folder", "task", t.id, "error", err)
		}
		r.Deleted, r.Title, r.SessionFile = time.Now().UnixMilli(), session.Title, session.File
		if err := t.record.write(r); err != nil {
			return err
		}
		return session.Trash()
	})
}

// Untrash takes the task out of the trash, after putBack has returned its session's file, if it had one. It stays archived.
func (t *Task) Untrash(ctx context.Context, putBack func(sessionFile string) error) error {
	return t.record.locked(ctx, func(_ context.Context, r *record) error {
		if r.Deleted == 0 {
			return nil
		}
		if err := putBack(r.SessionFile); err != nil {
			return err
		}
		r.Deleted, r.SessionFile = 0, ""
		return t.record.write(r)
	})
}

// Purge removes a task that is in the trash for good. The branches that were made in it stay.
func (t *Task) Purge(ctx context.Context) error {
	return t.record.locked(ctx, func(ctx context.Context, r *record) error {
		if r.Deleted == 0 {
			return refusal.Coded(refusal.ErrConflict, "task-not-deleted", "only a task in the trash can be removed for good")
		}
		return t.remove(ctx)
	})
}

// remove takes the record last, so that a task whose removal was interrupted is still listed.
func (t *Task) remove(ctx context.Context) error {
	defer t.record.announce()
	entries, _ := os.ReadDir(t.file("")) // it may never have been made
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if err := removeAll(t.file(entry.Name())); err != nil {
			return err
		}
	}
	if objects, err := t.folder.objects(); err == nil {
		if err := errors.Join(t.added().Remove(), objects.DeleteRef(ctx, t.ref())); err != nil {
			return err
		}
	}
	t.forget()
	_ = os.Remove(t.file(recordName))
	_ = os.RemoveAll(t.file("")) // Windows keeps the lock's file while it is held
	return nil
}
