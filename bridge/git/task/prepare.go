package task

import (
	"context"
	"errors"
	"path/filepath"
)

// ensureFolder makes the task's folder from what was last saved, unless it is there. Its set-up is then due.
func (t *Task) ensureFolder(ctx context.Context, r *record) error {
	if r.Deleted != 0 {
		return errDeleted
	}
	if t.hasFolder(*r) {
		return nil
	}
	defer t.announce()
	defer t.activity.count(&t.activity.preparing)()
	if r.Folder != filling || !t.added().Exists() {
		if err := t.checkOut(ctx, r); err != nil {
			return err
		}
	}
	// What a set-up makes comes back after it, since a command such as npm ci first removes that.
	if err := moveInto(t.kept(), t.worktree(), r.SetupMade...); err != nil {
		return err
	}
	port, err := t.choosePort(r.Port)
	if err != nil {
		return err
	}
	r.Folder, r.Port, r.Setup = present, port, Setup{State: SetupDue}
	return t.write(r)
}

// checkOut leaves the task with a folder that has all but what an archive has kept, or with none.
func (t *Task) checkOut(ctx context.Context, r *record) error {
	objects, err := t.folder.objects()
	if err != nil {
		return err
	}
	if err := t.folder.clearPlace(r); err != nil {
		return err
	}
	r.Folder = checkingOut
	if err := errors.Join(t.write(r), t.folder.save(ctx, objects, r.Checkouts[0])); err != nil {
		return err
	}
	if err := t.folder.writeFiles(ctx, r); err != nil {
		return errors.Join(err, t.folder.checkRoom(), removeAll(filepath.Dir(t.worktree())), t.added().Forget())
	}
	r.Folder = filling
	return t.write(r)
}
