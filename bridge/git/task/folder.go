package task

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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
	objects, err := t.objects()
	if err != nil {
		return err
	}
	if err := t.clearPlace(r); err != nil {
		return err
	}
	r.Folder = checkingOut
	if err := errors.Join(t.write(r), t.save(ctx, objects, r.Checkouts[0])); err != nil {
		return err
	}
	if err := t.writeFiles(ctx, r); err != nil {
		return errors.Join(err, t.checkRoom(), removeAll(filepath.Dir(t.worktree())), t.added().Forget())
	}
	r.Folder = filling
	return t.write(r)
}

// checkRoom fails on a full disk. Git says only that it cannot write a file.
func (t *Task) checkRoom() error {
	probe := t.file("probe")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, 1<<20), 0o600)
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
		return os.Rename(t.worktree(), t.unusedName())
	}
	return t.moveAside() // it is no whole worktree, but its files are the latest
}

// unusedName is a place for something that is in the way, and that may be the user's.
func (t *Task) unusedName() string { return t.file(fmt.Sprint("found-", time.Now().UnixNano())) }

// moveAside turns the whole worktree into what is kept, in one step.
func (t *Task) moveAside() error {
	if err := moveInto(t.kept(), t.worktree()); err != nil {
		return err
	}
	return os.Rename(t.worktree(), t.kept())
}

func (t *Task) writeFiles(ctx context.Context, r *record) error {
	added, err := t.added().Add(ctx, r.Checkouts[0].State, append(t.userEnv(), t.preparingVariable()))
	if err != nil {
		return err
	}
	link, err := os.Stat(filepath.Join(added.Root(), ".git")) // git writes it first, and its time is by the disk's clock
	if err != nil {
		return err
	}
	r.CheckedOut = [2]int64{link.ModTime().UnixNano(), time.Now().UnixNano()}
	r.FirstIndex = added.Repo.IndexStamp()
	if earlier := filepath.Join(t.kept(), ".git"); exists(earlier) { // it must not replace the new one
		if err := os.Rename(earlier, t.unusedName()); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(t.Directory(), 0o777); err != nil { // git has no empty folders
		return err
	}
	if err := t.copyOuterInstructions(); err != nil {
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
	c := checkout{Path: place, GitDir: rand.Text() + ".git", State: state, Base: state.Files}
	clone, err := source.CloneTo(ctx, t.file(c.GitDir), filepath.Join(t.worktree(), place), state)
	if err != nil {
		return err
	}
	r.Checkouts = append(slices.DeleteFunc(r.Checkouts, func(other checkout) bool { return other.Path == place }), c)
	if err := t.save(ctx, clone.Objects, c); err != nil {
		return err
	}
	return t.copyFrom(ctx, source, place, state, r)
}

func (t *Task) objects() (git.Objects, error) { return t.origin.Repository.Objects(t.userEnv()) }

// open opens one of the task's own working trees.
func (t *Task) open(ctx context.Context, c checkout) (git.Worktree, error) {
	if c.GitDir == "" {
		return t.added().Open(ctx, t.userEnv())
	}
	return git.OpenWorktreeOf(ctx, t.file(c.GitDir), filepath.Join(t.worktree(), c.Path), t.userEnv())
}

// openInProject does not take a folder for part of a repository further up.
func (t *Task) openInProject(ctx context.Context, place string) (git.Worktree, error) {
	root := filepath.Join(t.origin.Root, place)
	if !exists(filepath.Join(root, ".git")) {
		return git.Worktree{}, git.ErrMissing(root)
	}
	source, err := git.OpenWorktree(ctx, root, t.userEnv())
	return source.ReadOnly(), err
}

func (t *Task) save(ctx context.Context, objects git.Objects, c checkout) error {
	return objects.Save(ctx, t.ref(), c.State, c.trees())
}
