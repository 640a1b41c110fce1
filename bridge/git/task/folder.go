package task

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/process"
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
	if r.Folder != filling || !git.IsAddedWorktree(t.worktree()) {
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
	repository, err := t.repository(t.preparingVariable())
	if err != nil {
		return err
	}
	if err := t.clearPlace(r); err != nil {
		return err
	}
	repository.ForgetWorktree(ctx, t.worktree())
	r.Folder = checkingOut
	if err := errors.Join(t.write(r), t.save(ctx, repository.Objects, r.Checkouts[0])); err != nil {
		return err
	}
	if err := t.writeFiles(ctx, repository, r); err != nil {
		err = errors.Join(err, removeAll(t.worktree()))
		repository.ForgetWorktree(context.WithoutCancel(ctx), t.worktree())
		return err
	}
	r.Folder = filling
	return t.write(r)
}

// clearPlace takes away whatever is where the worktree belongs. It removes only what git had begun to write.
func (t *Task) clearPlace(r *record) error {
	if r.Folder == checkingOut {
		process.EndMarked(t.preparingVariable()) // a killed sidecar's git may still be writing
	}
	switch {
	case !exists(t.worktree()):
		return nil
	case r.Folder == checkingOut:
		return removeAll(t.worktree())
	case r.Folder == archived: // another program has made it since
		return os.Rename(t.worktree(), t.file(fmt.Sprint("found-", time.Now().UnixNano())))
	}
	return t.moveAside() // git no longer knows it, but its files are the latest
}

// moveAside turns the whole worktree into what is kept, in one step.
func (t *Task) moveAside() error {
	if err := moveInto(t.kept(), t.worktree()); err != nil {
		return err
	}
	return os.Rename(t.worktree(), t.kept())
}

func (t *Task) writeFiles(ctx context.Context, repository git.Repository, r *record) error {
	added, err := repository.AddWorktree(ctx, t.worktree(), r.Checkouts[0].State)
	if err != nil {
		return err
	}
	link, err := os.Stat(filepath.Join(added.Root(), ".git")) // git writes it first, and its time is by the disk's clock
	if err != nil {
		return err
	}
	r.CheckedOut = [2]int64{link.ModTime().UnixNano(), time.Now().UnixNano()}
	r.FirstIndex = added.Repo.IndexStamp()
	if err := os.Remove(filepath.Join(t.kept(), ".git")); err != nil && !errors.Is(err, fs.ErrNotExist) { // it names the earlier worktree
		return err
	}
	if err := os.MkdirAll(t.Directory(), 0o777); err != nil { // git has no empty folders
		return err
	}
	if !exists(filepath.Join(t.origin.Root, ".git")) { // the project was a worktree, and has been removed
		return nil
	}
	source, err := t.openInProject(ctx, ".")
	if err != nil {
		return err
	}
	return t.copyFrom(ctx, source, ".", r.Checkouts[0].State, r)
}

// copyFrom gives the task what git does not check out of one of the project's repositories: the ignored files that it
// needs, and a clone of each repository inside.
func (t *Task) copyFrom(ctx context.Context, source git.Worktree, place string, state git.State, r *record) error {
	ignored, inner, err := source.Unstored(ctx, state)
	if err != nil {
		return err
	}
	if err := t.copyIgnored(place, ignored); err != nil {
		return err
	}
	for _, name := range inner {
		if err := t.clone(ctx, path.Join(place, name), r); err != nil {
			return fmt.Errorf("the repository at %s cannot be copied: %w", path.Join(place, name), err)
		}
	}
	return nil
}

// clone gives the task its own copy of a repository in the project, such as a submodule, unless an archive has kept one.
func (t *Task) clone(ctx context.Context, place string, r *record) error {
	if !exists(filepath.Join(t.origin.Root, place, ".git")) || exists(filepath.Join(t.kept(), place)) {
		return nil
	}
	source, err := t.openInProject(ctx, place)
	if err != nil {
		return err
	}
	state, _, err := source.Snapshot(ctx)
	if errors.Is(err, git.ErrNoCommit) || source.Location().CommonDir == t.origin.Repository.CommonDir { // the second is another worktree
		return nil
	}
	if err != nil {
		return err
	}
	clone, err := source.CloneTo(ctx, filepath.Join(t.worktree(), place), state)
	if err != nil {
		return err
	}
	c := checkout{Path: place, State: state, Base: state.Files}
	r.Checkouts = append(slices.DeleteFunc(r.Checkouts, func(other checkout) bool { return other.Path == place }), c)
	if err := t.save(ctx, clone.Objects, c); err != nil {
		return err
	}
	return t.copyFrom(ctx, source, place, state, r)
}

func (t *Task) repository(variables ...string) (git.Repository, error) {
	return t.origin.Repository.Open(append(t.userEnv(), variables...))
}

func (t *Task) openInProject(ctx context.Context, place string) (git.Worktree, error) {
	source, err := openExactly(ctx, filepath.Join(t.origin.Root, place), t.userEnv())
	return source.ReadOnly(), err
}

// openExactly does not take a folder for part of a repository further up.
func openExactly(ctx context.Context, root string, env []string) (git.Worktree, error) {
	if !exists(filepath.Join(root, ".git")) {
		return git.Worktree{}, git.ErrMissing(root)
	}
	return git.OpenWorktree(ctx, root, env)
}

func (t *Task) save(ctx context.Context, objects git.Objects, c checkout) error {
	return objects.Save(ctx, t.ref(), c.State, c.trees())
}
