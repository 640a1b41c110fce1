package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/internal/ignore"
)

// Ignored folders are listed too, to know where a file came from and what a command deleted, but only small ones.
const (
	maxInIgnoredFolder = 2_000
	maxInAllIgnored    = 20_000
)

// walk is one pass over the project. It reads a folder's names only if that folder has changed.
type walk struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	tracker *Tracker
	began   time.Time
	// rejudgeAll has every file judged by the rules as they are now.
	rejudgeAll bool
	busy       chan struct{} // holds one value for each folder that is being read

	entries, unversioned, ignored atomic.Int64

	mu       sync.Mutex
	uncopied []uncopied
}

// uncopied is a file whose content is to be kept, and is not yet.
type uncopied struct {
	*node
	path string
	repo *repository
}

// scope is what the folders above a path decide about it.
type scope struct {
	repo  *repository
	rules ignore.Rules
	// ignored says that a rule excludes a folder above.
	ignored bool
	// rejudge says that the rules or the index have changed since the last scan.
	rejudge bool
	// room is set within an ignored folder, and counts down its entries.
	room *int
}

func newWalk(ctx context.Context, t *Tracker) *walk {
	w := &walk{tracker: t, began: time.Now(), busy: make(chan struct{}, runtime.GOMAXPROCS(0))}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	return w
}

func (w *walk) run(old *node) (*node, error) {
	defer w.cancel(nil)
	root := &node{File: File{Stat: w.tracker.Folder.Lstat(".")}}
	w.rejudgeAll = !w.tracker.hasBaseline && w.tracker.rulesDeferred.Load()
	root = w.folder(".", old, root, w.tracker.repositories.outermost(w.ctx, w.tracker.Folder))
	if err := context.Cause(w.ctx); err != nil {
		return nil, err
	}
	if root.Unlisted {
		return nil, fmt.Errorf("%s cannot be read", w.tracker.Folder)
	}
	return root, nil
}

// folder fills in a folder's entries. It returns old if nothing in it has changed.
func (w *walk) folder(dir string, old, now *node, in scope) *node {
	now.racy = now.IsRacy(w.began)
	if now.Ignored && in.room == nil {
		in.room = new(maxInIgnoredFolder)
		tooLarge := old != nil && old.Ignored && old.Unlisted && old.ID() == now.ID()
		now.Unlisted = tooLarge || now.name == ".git" || w.tracker.Excluded(dir)
	}
	if now.Unlisted || !w.list(dir, old, now, in) || in.room != nil && *in.room < 0 {
		now.children, now.Unlisted = nil, true
	} else if now.Ignored {
		w.ignored.Add(int64(len(now.children)))
	}
	if old != nil && old.File == now.File && old.rules == now.rules && slices.Equal(old.children, now.children) {
		return old
	}
	return now
}

// list reports false if the folder cannot be read, or there is no room for its entries.
func (w *walk) list(dir string, old, now *node, in scope) bool {
	prefix := dir + "/"
	if dir == "." {
		prefix = ""
	}
	in, ok := w.listFiles(dir, prefix, old, now, in)
	if !ok {
		return false
	}
	var subfolders sync.WaitGroup
	for i, child := range now.children {
		if !child.IsDir() {
			continue
		}
		below := w.judge(prefix+child.name, old, child, in)
		visit := func() {
			defer w.recoverPanic()
			now.children[i] = w.folder(prefix+child.name, old.child(child.name), child, below)
		}
		if in.room != nil { // the folders in an ignored one share its count
			visit()
		} else {
			subfolders.Go(visit)
		}
	}
	subfolders.Wait()
	return true
}

// listFiles is the part of list that keeps a core busy. It returns the scope of the folder's entries.
func (w *walk) listFiles(dir, prefix string, old, now *node, in scope) (below scope, ok bool) {
	w.busy <- struct{}{}
	defer func() { <-w.busy }()
	if w.ctx.Err() != nil {
		return in, false
	}
	var err error
	if now.children, err = w.statEntries(dir, old, now); err != nil {
		return in, false
	}
	if in.room == nil {
		in = w.enter(dir, old, now, in)
	}
	if !w.count(len(now.children), in) {
		return in, false
	}
	for i, child := range now.children {
		if !child.IsDir() {
			now.children[i] = w.file(prefix, old, child, in)
		}
	}
	return in, true
}

// recoverPanic, deferred, fails the scan rather than the process.
func (w *walk) recoverPanic() {
	if cause := recover(); cause != nil {
		w.cancel(fmt.Errorf("internal error: %v", cause))
	}
}

// statEntries returns old's node for each file that is proved unchanged, and a new one for every other entry.
func (w *walk) statEntries(dir string, old, now *node) ([]*node, error) {
	handle, err := w.tracker.Folder.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	known := old.entries()
	if old == nil || old.Stat != now.Stat || old.racy || old.Unlisted {
		if known, err = readEntries(handle, old, now.Ignored); err != nil {
			return nil, err
		}
	}
	children := make([]*node, 0, len(known))
	for _, child := range known {
		stat, err := disk.StatAt(handle, child.name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case stat == child.Stat && !child.racy && !stat.IsDir():
			children = append(children, child)
		default:
			children = append(children, &node{name: child.name, File: File{Stat: stat, racy: stat.IsRacy(w.began)}})
		}
	}
	return children, nil
}

// readEntries gives a node for each name, in order: old's if it has one, or else an empty one.
func readEntries(handle *os.File, old *node, ignored bool) ([]*node, error) {
	limit := -1
	if ignored {
		limit = maxInIgnoredFolder + 1
	}
	names, err := handle.Readdirnames(limit)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	slices.Sort(names)
	entries := make([]*node, len(names))
	for i, name := range names {
		if entries[i] = old.child(name); entries[i] == nil {
			entries[i] = &node{name: name}
		}
	}
	return entries, nil
}

// count reports whether there is room for more entries. If the project itself is too large, it ends the walk.
func (w *walk) count(entries int, in scope) bool {
	if in.room != nil {
		if *in.room -= entries; w.ignored.Load() > maxInAllIgnored {
			*in.room = -1
		}
		return *in.room >= 0
	}
	limits := w.tracker.limits
	if w.entries.Add(int64(entries)) > limits.Entries || in.repo.git == nil && w.unversioned.Add(int64(entries)) > limits.Unversioned {
		w.cancel(ErrTooLarge)
	}
	return w.ctx.Err() == nil
}

// enter takes in a folder's own repository and ignore rules.
func (w *walk) enter(dir string, old, now *node, in scope) scope {
	if dotGit := now.child(".git"); dotGit != nil && dir != "." {
		in = w.tracker.repositories.nested(w.ctx, w.tracker.Folder, dir, dotGit.Stat)
	}
	var last *ruleFile
	if old != nil {
		last = old.rules
		in.rejudge = in.rejudge || (old.child(".git") == nil) != (now.child(".git") == nil)
	}
	if file := now.child(".gitignore"); file != nil {
		now.rules = last
		if file != old.child(".gitignore") || last == nil {
			now.rules = last.reread(w.tracker.Folder, path.Join(dir, file.name), file.Stat, w.tracker.repositories.rulePath(dir), w.tracker.repositories.matching)
		}
		in.rules = in.rules.With(now.rules.rules)
	}
	in.rejudge = in.rejudge || now.rules != last
	return in
}

// judge sets whether an entry is ignored, and returns the scope of whatever is in it.
func (w *walk) judge(name string, oldParent, entry *node, in scope) scope {
	if in.room != nil || entry.name == ".git" || w.tracker.Excluded(name) {
		entry.Ignored = true
		return in
	}
	tracked := in.repo.tracks(name)
	if entry.IsDir() || !tracked {
		in.ignored = in.ignored || in.rules.Ignores(w.tracker.repositories.rulePath(name), entry.IsDir())
	}
	entry.Ignored = in.ignored && !tracked
	// A rule that a turn adds does not take away the copies that its undo needs.
	if entry.Ignored && w.tracker.hasBaseline {
		if old := oldParent.child(entry.name); old != nil && !old.Ignored && old.IsDir() == entry.IsDir() {
			entry.Ignored = false
			w.tracker.rulesDeferred.Store(true)
		}
	}
	return in
}

// file returns the node for a file or a link, and notes it if it needs a copy.
func (w *walk) file(prefix string, oldParent, entry *node, in scope) *node {
	if entry.judged && !in.rejudge && !w.rejudgeAll && !entry.needsCopy() {
		return entry
	}
	name := prefix + entry.name
	if entry.judged { // the last scan's tree must stay as it is
		entry = &node{name: entry.name, File: entry.File, skipped: entry.skipped}
	}
	entry.judged = true
	w.judge(name, oldParent, entry, in)
	if indexed := in.repo.blobOf(name, entry.Stat); indexed.entry != nil && !entry.blob.usable {
		entry.blob, entry.blob.usable = indexed, indexed.usable && !entry.racy
	}
	if entry.needsCopy() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.uncopied = append(w.uncopied, uncopied{entry, name, in.repo})
	}
	return entry
}
