// Package snapshot follows a project's files from one look to the next, and keeps what they held.
//
// It lists the folder itself, so it knows ignored files too, and works with any number of repositories or none. Git
// only spares it copies: a file that git has unchanged is read from there if it is ever needed. Nothing here writes in
// the project or runs a program that a repository configures.
package snapshot

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Why a folder cannot be scanned. Single files can still be followed with [Tracker.Pin].
var (
	ErrHome     = refusal.Coded(refusal.ErrInvalid, "scan-home", "a whole home folder is never scanned")
	ErrTooLarge = refusal.Coded(refusal.ErrTooMany, "scan-too-large", "the folder has too many files")
)

// Limits bound a tracker's work.
type Limits struct {
	// FileBytes is the largest file whose content is kept.
	FileBytes int64
	// Copies is how many files one scan copies. Packages and ignored files have a quarter of that, apart from the others.
	Copies int
	// Entries is how many files and folders a project may have, and Unversioned how many of those outside any repository.
	Entries, Unversioned int64
}

// Tracker follows one folder. It is for one goroutine at a time.
type Tracker struct {
	Folder disk.Folder
	// Excluded tells the paths that are none of the project's, such as Pi's sessions.
	Excluded func(path string) bool

	limits       Limits
	root         *node // as of the last scan
	repositories repositories
	pins         map[string]*File // each as last seen; nil where there was nothing
	copies       copies
	// hasBaseline says that this turn has had its first scan.
	hasBaseline bool
	// rulesDeferred says that the tree covers files which a rule has begun to ignore during a turn.
	rulesDeferred atomic.Bool
}

// New keeps its copies in an unnamed file in dir. It does no I/O.
func New(folder disk.Folder, dir string, limits Limits) *Tracker {
	return &Tracker{Folder: folder, limits: limits, pins: map[string]*File{}, copies: copies{dir: dir}}
}

// Difference is how a path has changed. A nil side does not exist.
type Difference struct {
	Path          string
	Before, After *File
}

// Scan is what has changed since the scan before.
type Scan struct {
	// Differences leave out what the Checkouts did.
	Differences []Difference
	Checkouts   []Checkout
}

// Scan looks at every file, and copies those that are new or have changed. A turn's first one finds no differences.
func (t *Tracker) Scan(ctx context.Context) (Scan, error) {
	if home, err := os.UserHomeDir(); err == nil {
		if _, holdsHome := t.Folder.Rel(string(disk.NewFolder(filepath.Clean(home)))); holdsHome {
			return Scan{}, ErrHome
		}
	}
	if !t.HasScanned() {
		t.repositories.matching = filename.MatchingIn(string(t.Folder))
	}
	w := newWalk(ctx, t)
	root, err := w.run(t.root)
	if err != nil {
		return Scan{}, err
	}
	t.repositories.markJudged()
	t.copyAll(ctx, w.uncopied)

	var differences []Difference
	if t.hasBaseline {
		differences = t.compareFolders(nil, "", t.root, root)
	}
	t.root, t.hasBaseline = root, true
	if w.rejudgeAll {
		t.rulesDeferred.Store(false)
	}
	differences = append(differences, t.readPins(t.pins)...)
	return t.repositories.separateCheckouts(ctx, differences, &t.copies), nil
}

// Pin looks at some paths, and says how they have changed since they were last seen. From then on their content is
// kept and scans report them, even if they are ignored or there is no room for other copies.
func (t *Tracker) Pin(paths []string) []Difference {
	last := map[string]*File{}
	view := disk.NewView(t.Folder)
	for _, path := range paths {
		if t.Excluded(path) {
			continue
		}
		if _, pinned := t.pins[path]; !pinned {
			t.pins[path] = t.firstPin(view, path)
		}
		last[path] = t.pins[path]
	}
	return t.readPins(last)
}

// firstPin is a path as the last scan saw it, or else as it is now.
func (t *Tracker) firstPin(view *disk.View, path string) *File {
	if scanned, listed := t.root.find(path); listed {
		return scanned.file()
	}
	return t.readFile(view, path, nil)
}

func (t *Tracker) readPins(last map[string]*File) (differences []Difference) {
	view := disk.NewView(t.Folder)
	for path, before := range last {
		after := t.readFile(view, path, before)
		if t.pins[path] = after; before.differs(after) {
			differences = append(differences, Difference{path, before, after})
		}
	}
	return differences
}

func (t *Tracker) readFile(view *disk.View, path string, last *File) *File {
	now := time.Now()
	stat := view.Stat(path)
	switch {
	case !stat.IsFile() && !stat.IsDir():
		return nil
	case last != nil && last.Stat == stat && !last.racy && last.Revision != "":
		return last
	}
	file := &File{Stat: stat, racy: stat.IsRacy(now)}
	t.copyFile(path, file)
	return file
}

// HasScanned reports whether the tracker has a listing and copies from any turn.
func (t *Tracker) HasScanned() bool { return t.root != nil }

// Reuse readies the tracker for another turn, and reports whether it is worth keeping for one.
func (t *Tracker) Reuse() bool {
	clear(t.pins)
	t.hasBaseline = false
	t.repositories.forgetFailures()
	return t.HasScanned() && t.copies.size < maxCopyBytes/2
}

// Continue readies the tracker for a turn whose baseline is the last scan.
func (t *Tracker) Continue() { clear(t.pins) }

// Close drops the copies.
func (t *Tracker) Close() { t.copies.close() }
