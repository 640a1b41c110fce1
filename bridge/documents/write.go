package documents

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// ErrConflict means that a file is no longer as its writer last read it.
var ErrConflict = errors.New("changed on disk")

// Writer changes project files without going over anyone else's change.
//
// Writers with one agent folder take turns, in any process. Other programs take no lock, so the file is checked again
// once the new content is complete, just before the rename. A file whose hard links, owner or extended attributes a
// rename would lose, or whose folder takes no new file, is written in place after a recovery copy. That is not atomic.
type Writer struct {
	journal journal
	// beforeCommit lets a test act just before the last check of the file.
	beforeCommit func()
}

// NewWriter does no I/O.
func NewWriter(agentDir string) *Writer {
	return &Writer{journal: journal{dir: filepath.Join(agentDir, "easel", "writes")}, beforeCommit: func() {}}
}

// Edit is the new content of one file.
type Edit struct {
	Path string
	// Base is the revision that the file must still have. If it is empty, the file is created, with its folders.
	Base string
	Data []byte
	// Perm, unless it is zero, becomes the file's exact permissions, and a read-only file is replaced too.
	Perm fs.FileMode
}

// Write applies the edit, through a symlink if the path is one, or fails with [ErrConflict]. A file that is already as
// the edit wants it is left alone, so a write can be repeated.
func (w *Writer) Write(directory string, edit Edit) (revision string, err error) {
	at, err := workspace.Locate(directory, edit.Path)
	if err != nil {
		return "", err
	}
	if len(edit.Data) > workspace.MaxFileBytes {
		return "", at.TooLarge(workspace.MaxFileBytes)
	}
	root, err := os.OpenRoot(at.Root)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	revision = workspace.Revision(edit.Data)

	unlock, err := w.journal.lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	old, err := inspect(at)
	if err != nil {
		return "", err
	}
	switch {
	case old.revision == revision && (edit.Perm == 0 || edit.Perm == old.info.Mode().Perm()):
	case old.revision == edit.Base:
		err = fileWrite{Edit: edit, at: at, root: root, old: old, journal: w.journal, beforeCommit: w.beforeCommit}.run()
	case edit.Base == "":
		return "", fmt.Errorf("%s already exists, or has %w", at.Rel, ErrConflict)
	default:
		return "", fmt.Errorf("%s has %w", at.Rel, ErrConflict)
	}
	if err != nil {
		return "", err
	}
	return revision, nil
}

// RemoveLeftovers deletes the temporary files that crashed writers left in projects. Every write does so too.
func (w *Writer) RemoveLeftovers() {
	if len(w.journal.records()) == 0 {
		return
	}
	if unlock, err := w.journal.lock(); err == nil {
		unlock()
	}
}

// A fileWrite is an edit whose base has been found on disk. It runs under the journal's lock.
type fileWrite struct {
	Edit
	at           workspace.Location
	root         *os.Root
	old          fileState
	journal      journal
	beforeCommit func()
}

func (w fileWrite) path() string { return filepath.Join(w.at.Root, w.at.Target) }

func (w fileWrite) run() error {
	if w.old.info == nil {
		if err := w.root.MkdirAll(filepath.Dir(w.at.Target), 0o777); err != nil {
			return w.at.Explain(err)
		}
		return w.byRename(atomicfile.Options{Perm: cmp.Or(w.Perm, 0o666), Umask: w.Perm == 0})
	}
	perm := w.old.info.Mode().Perm()
	// A rename asks only for the folder's permission, and would go past the file's own.
	if w.Perm == 0 && perm&0o222 == 0 {
		return fmt.Errorf("%s: the file is read-only: %w", w.at.Rel, fs.ErrPermission)
	}
	if atomicfile.HasOtherLinks(w.path()) {
		return w.inPlace()
	}
	err := w.byRename(atomicfile.Options{Perm: cmp.Or(w.Perm, perm)})
	if errors.Is(err, atomicfile.ErrNotAlike) || errors.Is(err, fs.ErrPermission) {
		return w.inPlace()
	}
	return err
}

func (w fileWrite) byRename(options atomicfile.Options) error {
	options.Sync = true
	options.Temporary = atomicfile.TemporaryName(w.at.Target)
	forget, err := w.journal.recordTemporary(w.at.Root, options.Temporary)
	if err != nil {
		return err
	}
	defer forget()
	options.BeforeRename = func() error {
		if w.old.info != nil {
			if err := atomicfile.MakeAlike(filepath.Join(w.at.Root, options.Temporary), w.path()); err != nil {
				return err
			}
		}
		return w.checkUnchanged()
	}
	if err := atomicfile.WriteIn(w.root, w.at.Target, w.Data, options); err != nil {
		return w.at.Explain(err)
	}
	return nil
}

func (w fileWrite) inPlace() error {
	file, err := w.root.OpenFile(w.at.Target, os.O_WRONLY, 0)
	if err != nil {
		return w.at.Explain(err)
	}
	defer func() { _ = file.Close() }()
	previous, err := w.at.Read(workspace.MaxFileBytes)
	if err != nil {
		return err
	}
	recovery, err := w.journal.storeRecoveryCopy(w.at.Target, previous)
	if err != nil {
		return err
	}
	if err = w.checkUnchanged(); err == nil {
		if err = overwrite(file, w.Data); err != nil && overwrite(file, previous) != nil {
			return fmt.Errorf("%w; what the file held is in %s", w.at.Explain(err), recovery)
		}
	}
	_ = os.RemoveAll(filepath.Dir(recovery))
	if err == nil && w.Perm != 0 && w.Perm != w.old.info.Mode().Perm() {
		err = file.Chmod(w.Perm)
	}
	if err != nil {
		return w.at.Explain(err)
	}
	return nil
}

// overwrite truncates last, so that the file keeps the disk space that its previous content would need.
func overwrite(file *os.File, data []byte) error {
	if _, err := file.WriteAt(data, 0); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(data))); err != nil {
		return err
	}
	return file.Sync()
}

// checkUnchanged compares the content, since a timestamp can be too coarse to show a write. It ends with a stat, which
// shows a write made while the content was being read.
func (w fileWrite) checkUnchanged() error {
	w.beforeCommit()
	now, err := inspect(w.at)
	if err != nil {
		return err
	}
	last, _ := w.root.Stat(w.at.Target) // nil for a missing file
	if now.revision != w.old.revision || !sameState(w.old.info, last) || last != nil && last.Mode() != w.old.info.Mode() {
		return ErrConflict
	}
	return nil
}
