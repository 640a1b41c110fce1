package main

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/httpfront/web"
)

// pageFolder is where a packed release has its page. Any other build has it inside the program.
const pageFolder = "bin/page"

// extensionFolders hold all that Pi loads of Easel.
var extensionFolders = []string{"sidecar/Easel", "sidecar/extension", "node_modules/json-rpc-2.0"}

// ownFiles gives a running sidecar the extension and the page of its own build. An update replaces or
// removes the installed ones, so the sidecar keeps a copy for as long as it runs.
type ownFiles struct {
	spare   packageDir
	copying sync.WaitGroup
}

func newOwnFiles(r registry.Registry) *ownFiles {
	return &ownFiles{spare: packageDir(r.Path("builds", strconv.Itoa(os.Getpid())))}
}

// keep starts to make the copy, and removes those of sidecars that were killed.
func (f *ownFiles) keep() {
	f.copying.Go(func() {
		f.sweep()
		if buildID == "" || !installed().isOwnBuild() {
			return
		}
		if err := f.copy(); err != nil {
			slog.Warn("cannot keep this build's files, so an update will disturb its workers", "error", err)
		}
	})
}

func (f *ownFiles) sweep() {
	parent := filepath.Dir(string(f.spare))
	entries, _ := os.ReadDir(parent) // a missing folder holds nothing
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && (pid == os.Getpid() || !(registry.Process{PID: pid}).Alive()) {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // the next sidecar tries again
		}
	}
}

func (f *ownFiles) copy() error {
	if err := os.MkdirAll(string(f.spare), 0o700); err != nil {
		return err
	}
	for _, folder := range extensionFolders {
		if err := os.CopyFS(f.spare.path(folder), os.DirFS(installed().path(folder))); err != nil {
			return errors.Join(err, os.RemoveAll(string(f.spare)))
		}
	}
	// The page is large and nobody edits its files, so links will do where the file system has them.
	from, to := installed().path(pageFolder), f.spare.path(pageFolder)
	if _, err := os.Stat(from); err != nil || linkFiles(from, to) == nil {
		return nil //nolint:nilerr // the page is inside the program
	}
	return errors.Join(os.RemoveAll(to), os.CopyFS(to, os.DirFS(from)))
}

func linkFiles(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		}
		return os.Link(filepath.Join(from, name), filepath.Join(to, name))
	})
}

// remove deletes the copy. No worker is running any more.
func (f *ownFiles) remove() {
	f.copying.Wait()
	_ = os.RemoveAll(string(f.spare)) // or else the next sidecar does
}

// current is the package that has this build's files now.
func (f *ownFiles) current() packageDir {
	if installed().isOwnBuild() {
		return installed()
	}
	f.copying.Wait()
	return f.spare
}

// extension returns the path that a terminal has loaded Easel from, unless another build is there.
func (f *ownFiles) extension(terminals string) string {
	if packageOf(terminals).isOwnBuild() {
		return terminals
	}
	return cmp.Or(f.current().extension(), terminals)
}

// Open makes this the file system of the page.
func (f *ownFiles) Open(name string) (fs.File, error) {
	return web.App(f.current().path(pageFolder)).Open(name)
}
