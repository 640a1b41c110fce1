package task

import (
	"context"
	"errors"
	"path/filepath"
)

// folderMaker makes a task's folder, at first and after an archive. Its methods are for steps that hold the lock.
type folderMaker struct {
	folder     folder
	record     *recordFile
	choosePort func(wanted int) (int, error)

	preparing counter
}

// ensure makes the task's folder from what was last saved, unless it is there. Its set-up is then due.
func (m *folderMaker) ensure(ctx context.Context, r *record) error {
	if r.Deleted != 0 {
		return errDeleted
	}
	if m.folder.hasFolder(*r) {
		return nil
	}
	defer m.record.announce()
	defer m.preparing.add()()
	if r.Folder != filling || !m.folder.added().Exists() {
		if err := m.checkOut(ctx, r); err != nil {
			return err
		}
	}
	// What a set-up makes comes back after it, since a command such as npm ci first removes that.
	if err := moveInto(m.folder.kept(), m.folder.worktree(), r.SetupMade...); err != nil {
		return err
	}
	port, err := m.choosePort(r.Port)
	if err != nil {
		return err
	}
	r.Folder, r.Port, r.Setup = present, port, Setup{State: SetupDue}
	return m.record.write(r)
}

// checkOut leaves the task with a folder that has all but what an archive has kept, or with none.
func (m *folderMaker) checkOut(ctx context.Context, r *record) error {
	objects, err := m.folder.objects()
	if err != nil {
		return err
	}
	if err := m.folder.clearPlace(r); err != nil {
		return err
	}
	r.Folder = checkingOut
	if err := errors.Join(m.record.write(r), m.folder.save(ctx, objects, r.Checkouts[0])); err != nil {
		return err
	}
	if err := m.folder.writeFiles(ctx, r); err != nil {
		return errors.Join(err, m.folder.checkRoom(), removeAll(filepath.Dir(m.folder.worktree())), m.folder.added().Forget())
	}
	r.Folder = filling
	return m.record.write(r)
}
