package history

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/google/uuid"
)

// debounceDelay merges the writes that Pi makes in one step into one update.
const debounceDelay = 25 * time.Millisecond

// Update is a session's file appearing, growing or going away.
type Update struct {
	// Summary may have only ID and Path if the file was removed before anything read it.
	Summary
	Created bool
	Removed bool
	// Rewritten means that the file changed without growing, so what it showed before may be gone.
	Rewritten bool
	// PreviousSize is for [Transcript.LeafBefore].
	PreviousSize int64

	size int64
}

// Watch reports what any process does to the sessions, one update at a time, until ctx ends.
// It reads no session until that one changes, and fails only if the system refuses to watch at all.
func (s *Store) Watch(ctx context.Context, report func(Update)) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	events, err := newNotifier(ctx, s.poll)
	if err != nil {
		return fmt.Errorf("cannot watch Pi's sessions: %w", err)
	}
	w := &watcher{store: s, events: events, report: report, touched: map[string]bool{}}
	w.seen = w.subscribe()
	defer s.order.setWatched(false)
	if s.watching != nil {
		s.watching()
	}

	var due <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-due:
			due = nil
			w.flush()
		case event := <-events.events:
			w.handle(event)
		case err := <-events.errors:
			slog.Debug("events were lost, so every session folder is looked at again", "error", err)
			w.stale = true
		case <-w.dirAdded:
			w.stale, w.dirAdded = true, nil
		}
		if due == nil && (w.stale || len(w.touched) > 0) {
			due = time.After(debounceDelay)
		}
	}
}

type watcher struct {
	store    *Store
	events   notifier
	report   func(Update)
	dirAdded <-chan struct{}

	folders []string
	seen    map[string]stamp // each file as it was last reported, or found at the start
	touched map[string]bool
	stale   bool // folders came or went
}

// subscribe watches every folder, or its closest parent until it exists, and only then looks at what they hold.
func (w *watcher) subscribe() map[string]stamp {
	w.store.mu.Lock()
	w.dirAdded = w.store.dirAdded
	w.store.mu.Unlock()
	w.watch(w.store.projectsRoot())
	w.folders = w.store.folders()
	for _, folder := range w.folders {
		w.watch(folder)
	}
	w.store.order.setWatched(true)
	stamps := map[string]stamp{}
	for _, path := range sessionPaths(w.folders) {
		if now, err := statSession(path); err == nil && now.Size > 0 {
			stamps[path] = now
		}
	}
	return stamps
}

func (w *watcher) watch(folder string) {
	parent := filepath.Dir(folder)
	if _, err := os.Stat(folder); err != nil && parent != folder {
		w.watch(parent)
		if _, err := os.Stat(folder); err != nil { // it may have come before its parent was watched
			return
		}
	}
	if err := w.events.add(folder); err != nil {
		slog.Warn("sessions in this folder will not update live", "folder", folder, "error", err)
	}
}

func (w *watcher) handle(event fsnotify.Event) {
	path, projects := event.Name, w.store.projectsRoot()
	leadsTo := func(folder string) bool {
		return strings.HasPrefix(folder+string(filepath.Separator), path+string(filepath.Separator))
	}
	switch {
	case event.Op == fsnotify.Chmod:
	case strings.HasSuffix(path, extension) && slices.Contains(w.folders, filepath.Dir(path)):
		w.touched[path] = true
		w.store.order.touch(path)
	case filepath.Dir(path) == projects || leadsTo(projects) || slices.ContainsFunc(w.folders, leadsTo):
		w.stale = true
	}
}

func (w *watcher) flush() {
	if w.stale {
		w.stale = false
		for _, stamps := range []map[string]stamp{w.subscribe(), w.seen} {
			for path := range stamps {
				w.touched[path] = true
			}
		}
	}
	// Removals go first, so that a session whose file was moved is there in the end.
	for path := range w.touched {
		if _, err := statSession(path); err != nil {
			w.removed(path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(w.touched)) {
		w.changed(path)
	}
	clear(w.touched)
}

func (w *watcher) removed(path string) {
	if _, known := w.seen[path]; !known {
		return
	}
	delete(w.seen, path)
	r, _ := w.store.cache.get(path)
	if id := idInName(path); r.Digest.ID == "" && uuid.Validate(id) == nil {
		r.Digest.ID = id
	}
	if r.Digest.ID != "" {
		w.report(Update{Summary: r.Digest.summary(path), Removed: true})
	}
}

func (w *watcher) changed(path string) {
	before, known := w.seen[path]
	now, err := statSession(path)
	if err != nil || now == before {
		return
	}
	summary, err := w.store.Describe(path)
	if err != nil { // its header is still to come, or it is no session
		return
	}
	w.seen[path] = now
	w.report(Update{Summary: summary, Created: !known, Rewritten: now.Size <= before.Size, PreviousSize: before.Size, size: now.Size})
}
