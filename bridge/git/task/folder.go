package task

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/process"
)

// folder works on a task's files, and on its repositories. It takes no lock and writes no record, so it is for steps that do.
type folder struct {
	place
	userEnv func() []string
}

// checkRoom fails on a full disk. Git says only that it cannot write a file.
func (f folder) checkRoom() error {
	probe := f.file("probe")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, 1<<20), 0o600)
}

// clearPlace takes away whatever is where the worktree belongs. It removes only what git had begun to write.
func (f folder) clearPlace(r *record) error {
	if r.Folder == checkingOut {
		process.EndMarked(f.preparingVariable()) // a killed sidecar's git may still be writing
	}
	switch {
	case !exists(f.worktree()):
		return nil
	case r.Folder == checkingOut:
		return removeAll(f.worktree())
	case r.Folder == archived: // another program has made it since
		return os.Rename(f.worktree(), f.unusedName())
	}
	return f.moveAside() // it is no whole worktree, but its files are the latest
}

// moveAside turns the whole worktree into what is kept, in one step.
func (f folder) moveAside() error {
	if err := moveInto(f.kept(), f.worktree()); err != nil {
		return err
	}
	return os.Rename(f.worktree(), f.kept())
}

func (f folder) writeFiles(ctx context.Context, r *record) error {
	added, err := f.added().Add(ctx, r.Checkouts[0].State, append(f.userEnv(), f.preparingVariable()))
	if err != nil {
		return err
	}
	link, err := os.Stat(filepath.Join(added.Root(), ".git")) // git writes it first, and its time is by the disk's clock
	if err != nil {
		return err
	}
	r.CheckedOut = [2]int64{link.ModTime().UnixNano(), time.Now().UnixNano()}
	r.FirstIndex = added.Repo.IndexStamp()
	if earlier := filepath.Join(f.kept(), ".git"); exists(earlier) { // it must not replace the new one
		if err := os.Rename(earlier, f.unusedName()); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(f.Directory(), 0o777); err != nil { // git has no empty folders
		return err
	}
	if err := f.copyOuterInstructions(); err != nil {
		return err
	}
	if !exists(filepath.Join(f.origin.Root, ".git")) { // the project was a worktree, and has been removed
		return nil
	}
	source, err := f.openInProject(ctx, ".")
	if err != nil {
		return err
	}
	return f.copyFrom(ctx, source, ".", r.Checkouts[0].State, r)
}

// copyFrom gives the task what git does not check out of one of the project's repositories: the ignored files that it
// needs, and a clone of each repository inside.
func (f folder) copyFrom(ctx context.Context, source git.Worktree, at string, state git.State, r *record) error {
	ignored, inner, err := source.Unstored(ctx, state)
	if err != nil {
		return err
	}
	if err := f.readIncludes().copyIgnored(at, ignored); err != nil {
		return err
	}
	for _, name := range inner {
		if err := f.clone(ctx, path.Join(at, name), r); err != nil {
			return fmt.Errorf("the repository at %s cannot be copied: %w", path.Join(at, name), err)
		}
	}
	return nil
}

// clone gives the task its own copy of a repository in the project, such as a submodule, unless an archive has kept one.
func (f folder) clone(ctx context.Context, at string, r *record) error {
	if !exists(filepath.Join(f.origin.Root, at, ".git")) || exists(filepath.Join(f.kept(), at)) {
		return nil
	}
	source, err := f.openInProject(ctx, at)
	if err != nil {
		return err
	}
	state, _, err := source.Snapshot(ctx)
	if errors.Is(err, git.ErrNoCommit) || source.Location().CommonDir == f.origin.Repository.CommonDir { // the second is another worktree
		return nil
	}
	if err != nil {
		return err
	}
	c := checkout{Path: at, GitDir: rand.Text() + ".git", State: state, Base: state.Files}
	clone, err := source.CloneTo(ctx, f.file(c.GitDir), filepath.Join(f.worktree(), at), state)
	if err != nil {
		return err
	}
	r.Checkouts = append(slices.DeleteFunc(r.Checkouts, func(other checkout) bool { return other.Path == at }), c)
	if err := f.save(ctx, clone.Objects, c); err != nil {
		return err
	}
	return f.copyFrom(ctx, source, at, state, r)
}

func (f folder) objects() (git.Objects, error) { return f.origin.Repository.Objects(f.userEnv()) }

// open opens one of the task's own working trees.
func (f folder) open(ctx context.Context, c checkout) (git.Worktree, error) {
	if c.GitDir == "" {
		return f.added().Open(ctx, f.userEnv())
	}
	return git.OpenWorktreeOf(ctx, f.file(c.GitDir), filepath.Join(f.worktree(), c.Path), f.userEnv())
}

// openInProject does not take a folder for part of a repository further up.
func (f folder) openInProject(ctx context.Context, at string) (git.Worktree, error) {
	root := filepath.Join(f.origin.Root, at)
	if !exists(filepath.Join(root, ".git")) {
		return git.Worktree{}, git.ErrMissing(root)
	}
	source, err := git.OpenWorktree(ctx, root, f.userEnv())
	return source.ReadOnly(), err
}

func (f folder) save(ctx context.Context, objects git.Objects, c checkout) error {
	return objects.Save(ctx, f.ref(), c.State, c.trees())
}

// dropRestorable removes the kept files that come back from the task's ref, from its set-up, or as caches do.
func (f folder) dropRestorable(r *record, stored iter.Seq[string], ignored []string) {
	_ = os.Remove(filepath.Join(f.kept(), ".git")) // it is only the link to the repository
	f.dropKept(stored, func(_ string, info fs.FileInfo) bool { return r.wasCheckedOut(info.ModTime()) })
	made := setupList{f}.read()
	f.dropKept(maps.Keys(made), func(name string, info fs.FileInfo) bool { return stampOf(info) == made[name] })
	for _, name := range ignored {
		if dir := filepath.Join(f.kept(), name); filename.Real(dir) == dir && isCache(dir) {
			_ = removeAll(dir) // what is left of it comes back
		}
	}
	_ = os.Remove(f.file(setupFilesName)) // there may have been no set-up
}

// dropKept removes those of some kept files that will come back by themselves, and the folders that this leaves empty.
func (f folder) dropKept(names iter.Seq[string], comesBack func(name string, info fs.FileInfo) bool) {
	kept, folders, isReal := f.kept(), map[string]bool{}, map[string]bool{}
	for _, name := range slices.Sorted(names) {
		file := filepath.Join(kept, name)
		parent := filepath.Dir(file)
		if _, known := isReal[parent]; !known {
			isReal[parent] = filename.Real(parent) == parent // a link in its place may lead to the user's own files
		}
		if info, err := os.Lstat(file); err != nil || !isReal[parent] || info.IsDir() || !comesBack(name, info) {
			continue
		}
		_ = os.Remove(file) // one that stays only takes room
		for dir := parent; dir != kept && !folders[dir]; dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(folders))) {
		_ = os.Remove(dir) // it stays if anything in it did
	}
}
