package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
)

var errChanged = errors.New("it has changed")

// work is a plan being carried out.
//
// All new content is first written to temporary files, so that a full disk stops it before anything has changed. Then
// files are put in place, and only then are any removed. What needs the place of a removed file comes last.
type work struct {
	*Journal
	tree    *tree
	steps   []*step
	folders *folderWork
}

// step is one file's change.
type step struct {
	checkpoint.Change
	temporary string
	// source is what a rename puts in place: the temporary file, or the file that moves. Without one, the file is
	// written in place.
	source string
	done   bool
	err    error
}

func (s *step) isDue() bool { return !s.done && s.err == nil }

func (s *step) creates() bool { return s.After != nil && (s.Before == nil || s.From != "") }

// temporariesFor names a file for each change, in the nearest folder that exists throughout.
func temporariesFor(plan Plan) []string {
	removed := map[string]bool{}
	for _, folder := range plan.Folders {
		removed[folder.Path] = folder.After == nil
	}
	temporaries := make([]string, len(plan.Changes))
	for i, change := range plan.Changes {
		if change.After == nil {
			continue
		}
		dir := plan.tree.existingFolder(change.Path)
		for removed[dir] {
			dir = path.Dir(dir)
		}
		temporaries[i] = path.Join(dir, atomicfile.TemporaryName("."))
	}
	return temporaries
}

func (j *Journal) newWork(undo pending, p *tree) *work {
	w := &work{Journal: j, tree: p}
	w.folders = &folderWork{tree: p, changes: undo.Record.Folders, do: w.do, done: map[string]bool{}}
	for i, change := range undo.Record.Changes {
		w.steps = append(w.steps, &step{Change: change, temporary: undo.Temporaries[i], source: change.From})
	}
	return w
}

// do makes one change to the project.
func (w *work) do(change func() error) error {
	if w.BeforeStep != nil {
		if err := w.BeforeStep(); err != nil {
			return err
		}
	}
	return change()
}

// catchUp finds out how far an interrupted run got.
func (w *work) catchUp() {
	p := w.tree
	for _, s := range w.steps {
		if s.From == "" && s.temporary != "" {
			_ = os.Remove(p.Abs(s.temporary)) // it may be incomplete, or never have been made
		}
		switch {
		case s.From != "" && p.Lstat(s.temporary).Exists:
			s.source = s.temporary
		case s.From != "" && p.Stat(s.From).Exists:
		case s.From != "":
			s.done = p.Stat(s.Path).Exists
			s.failUnless(s.done)
		case p.file(s.Path).Equals(s.After):
			s.done = true
		default:
			s.failUnless(p.file(s.Path).Equals(s.Before))
		}
	}
	w.folders.catchUp()
}

func (s *step) failUnless(unchanged bool) {
	if !unchanged {
		s.err = errChanged
	}
}

// run fails only if the new content cannot be written. It has then changed no file.
func (w *work) run() error {
	w.folders.unlock()
	err := w.folders.create()
	for _, s := range w.steps {
		if err == nil && s.isDue() && s.After != nil && s.From == "" {
			err = w.stage(s)
		}
	}
	if err == nil {
		w.commit()
	}
	w.discardTemporaries()
	if err != nil {
		w.folders.rollBack()
		return err
	}
	w.folders.setModes()
	return nil
}

// stage writes a file's new content beside it.
func (w *work) stage(s *step) error {
	data, ok := w.tree.contents.Read(s.After.Revision)
	if !ok {
		return fmt.Errorf("the copy of %s cannot be read", s.Path)
	}
	abs, temporary := w.tree.Abs(s.Path), w.tree.Abs(s.temporary)
	rewrites := s.Before.IsRegular() && s.After.IsRegular()
	if rewrites && atomicfile.HasOtherLinks(abs) {
		if s.InPlace {
			return nil
		}
		rewrites = false // the file belongs to its other names
	}
	err := w.do(func() error {
		if s.After.Mode == fs.ModeSymlink {
			return os.Symlink(string(data), temporary)
		}
		return writeNew(temporary, data, s.After.Mode, func() error {
			if !rewrites {
				return nil
			}
			return atomicfile.MakeAlike(temporary, abs)
		})
	})
	switch {
	case err == nil:
		s.source = s.temporary
	case !rewrites || !errors.Is(err, atomicfile.ErrNotAlike) && !errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s: %w", s.Path, cause(err))
	}
	return nil
}

// writeNew does not sync, as git does not. The log has the content, and is on the disk.
func writeNew(abs string, data []byte, mode fs.FileMode, beforeMode func() error) error {
	file, err := os.OpenFile(abs, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil {
		err = beforeMode()
	}
	if err == nil {
		err = file.Chmod(mode)
	}
	return errors.Join(err, file.Close())
}

func (w *work) commit() {
	var waiting []*step
	for _, s := range w.steps {
		switch {
		case !s.isDue() || !s.creates():
		case w.isVacant(s.Path):
			w.finish(s, w.put)
		default:
			waiting = append(waiting, s)
		}
	}
	// What was to be removed or written over may hold what has not come back.
	if at := slices.IndexFunc(w.steps, func(s *step) bool { return s.creates() && s.err != nil }); at >= 0 {
		for _, s := range w.steps {
			if s.isDue() {
				s.err = fmt.Errorf("%s could not be restored", w.steps[at].Path)
			}
		}
		return
	}
	for _, s := range w.steps {
		if s.isDue() && !s.creates() {
			w.finish(s, w.replaceOrRemove)
		}
	}
	for _, s := range waiting {
		if s.From != "" && s.source == s.From {
			s.err = w.do(func() error { return w.moveAside(s) })
		}
	}
	w.folders.remove()
	_ = w.folders.create() // a file that has no folder says so
	// The listing decides, since the system may go on finding a removed file under another spelling for a while.
	now := disk.NewView(w.tree.Folder)
	for _, s := range waiting {
		if s.isDue() {
			s.failUnless(w.folders.exists(path.Dir(s.Path)) && !now.Stat(now.Spelling(s.Path)).Exists)
		}
		if s.isDue() {
			w.finish(s, w.put)
		}
	}
}

func (w *work) finish(s *step, change func(*step) error) {
	s.err = w.do(func() error { return change(s) })
	s.done = s.err == nil
}

func (w *work) isVacant(name string) bool {
	return w.folders.exists(path.Dir(name)) && !w.tree.Lstat(name).Exists
}

func (w *work) put(s *step) error {
	return os.Rename(w.tree.Abs(s.source), w.tree.Abs(s.Path))
}

// moveAside frees the old place of a file whose new one is not free yet.
func (w *work) moveAside(s *step) error {
	err := os.Rename(w.tree.Abs(s.From), w.tree.Abs(s.temporary))
	if err == nil {
		s.source = s.temporary
	}
	return err
}

func (w *work) replaceOrRemove(s *step) error {
	switch {
	case s.After != nil && s.source == "":
		return w.writeInPlace(s)
	case !sameFile(w.tree.Lstat(s.Path), w.tree.Stat(s.Path)):
		return errChanged
	case s.After == nil:
		return os.Remove(w.tree.Abs(s.Path))
	}
	return w.put(s)
}

// writeInPlace compares the content, so it also succeeds for a file that was restored through another of its names.
func (w *work) writeInPlace(s *step) error {
	data, _ := w.tree.contents.Read(s.After.Revision) // stage has read it
	edit := documents.Edit{Path: filepath.FromSlash(s.Path), Base: s.Before.Revision, Data: data, Perm: s.After.Mode}
	_, err := w.Writer.Write(string(w.tree.Folder), edit)
	return err
}

// sameFile leaves out the time of the last change to the inode, which the removal of another hard link sets too.
func sameFile(now, planned disk.Stat) bool {
	now.Changed = planned.Changed
	return now == planned
}

// discardTemporaries removes the content that was not put in place. A file that was moved aside goes back.
func (w *work) discardTemporaries() {
	for _, s := range w.steps {
		switch temporary := w.tree.Abs(s.temporary); {
		case s.temporary == "" || s.done && s.source != "":
		case s.From == "":
			_ = os.Remove(temporary) // it may never have been made
		case s.source == s.temporary:
			from := w.tree.Abs(s.From)
			if os.MkdirAll(filepath.Dir(from), 0o777) != nil || w.tree.Lstat(s.From).Exists || os.Rename(temporary, from) != nil {
				s.err = fmt.Errorf("the file is now at %s", s.temporary)
			}
		}
	}
}

// outcome narrows a plan's record to what was done.
func (w *work) outcome(record checkpoint.Record) Outcome {
	failed := map[string]Skip{}
	record.Changes, record.Folders = nil, w.folders.outcome()
	for _, s := range w.steps {
		switch {
		case s.done:
			record.Changes = append(record.Changes, s.Change)
		case errors.Is(s.err, errChanged), errors.Is(s.err, documents.ErrConflict):
			failed[s.Path] = Skip{Reason: checkpoint.Changed}
		case s.err != nil:
			failed[s.Path] = Skip{checkpoint.Failed, cause(s.err).Error()}
		}
	}
	return Outcome{record, failed}
}

// cause leaves out the system call and the temporary file that an error names.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
