package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
)

// userAccess is what it takes to work in a folder.
const userAccess = 0o700

// folderWork makes a plan's changes to folders. They are sorted, so a folder comes before those in it.
type folderWork struct {
	tree    *tree
	changes []checkpoint.Change
	do      func(change func() error) error
	done    map[string]bool
	// madeNow has the folders that this run has made, in order.
	madeNow []string
	// cleared is set once all that was in the way has gone.
	cleared bool
}

// catchUp finds out how far an interrupted run got.
func (f *folderWork) catchUp() {
	for _, c := range f.changes {
		if c.Before == nil || c.After == nil {
			f.done[c.Path] = f.tree.Stat(c.Path).IsDir() == (c.After != nil)
		}
	}
}

// exists reports whether there is a real folder at a path that files are to be put in.
func (f *folderWork) exists(dir string) bool { return f.done[dir] || f.tree.Stat(dir).IsDir() }

// unlock opens up the folders whose mode is going to change anyway.
func (f *folderWork) unlock() {
	for _, c := range f.changes {
		if c.Before != nil && c.Before.Mode&userAccess != userAccess {
			f.chmod(c.Path, c.Before.Mode|userAccess)
		}
	}
}

// create makes the new folders whose places are free.
func (f *folderWork) create() error {
	for _, c := range f.changes {
		if c.Before != nil || f.done[c.Path] || !f.exists(path.Dir(c.Path)) {
			continue
		}
		err := f.do(func() error { return os.Mkdir(f.tree.Abs(c.Path), c.After.Mode.Perm()|userAccess) })
		switch {
		case err == nil:
			f.done[c.Path], f.madeNow = true, append(f.madeNow, c.Path)
		case !errors.Is(err, fs.ErrExist):
			return fmt.Errorf("%s: %w", c.Path, cause(err))
		case f.cleared: // a folder that is spelled differently, and has to stay, serves as well
			f.done[c.Path] = f.tree.Lstat(c.Path).IsDir()
		}
	}
	return nil
}

// remove leaves a folder that is not empty after all.
func (f *folderWork) remove() {
	for _, c := range slices.Backward(f.changes) {
		if c.After == nil && !f.done[c.Path] && f.tree.Lstat(c.Path).IsDir() {
			f.done[c.Path] = f.do(func() error { return os.Remove(f.tree.Abs(c.Path)) }) == nil
		}
	}
	f.cleared = true
}

func (f *folderWork) setModes() {
	for _, c := range slices.Backward(f.changes) {
		switch {
		case c.Before != nil && c.After != nil:
			f.done[c.Path] = f.chmod(c.Path, c.After.Mode)
		case c.After != nil && f.done[c.Path]:
			f.chmod(c.Path, c.After.Mode)
		case c.After == nil && !f.done[c.Path]:
			f.chmod(c.Path, c.Before.Mode)
		}
	}
}

// rollBack takes back unlock and create.
func (f *folderWork) rollBack() {
	for _, name := range slices.Backward(f.madeNow) {
		f.done[name] = os.Remove(f.tree.Abs(name)) != nil
	}
	for _, c := range slices.Backward(f.changes) {
		if c.Before != nil && c.Before.Mode&userAccess != userAccess {
			f.chmod(c.Path, c.Before.Mode)
		}
	}
}

func (f *folderWork) chmod(name string, mode fs.FileMode) (ok bool) {
	return f.tree.Lstat(name).IsDir() && f.do(func() error { return os.Chmod(f.tree.Abs(name), mode) }) == nil
}

func (f *folderWork) outcome() []checkpoint.Change {
	return slices.DeleteFunc(slices.Clone(f.changes), func(c checkpoint.Change) bool { return !f.done[c.Path] })
}
