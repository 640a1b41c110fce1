package documents

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

const (
	// watchInterval is short enough for a person. The agent's calls do not depend on it, since they read the disk.
	watchInterval = 200 * time.Millisecond
	// maxWatched is far above any real number of tabs. Beyond it, the file that was opened first is dropped.
	maxWatched = 256
)

// Update gives the revision of a file that has been written, or newly watched. Each page compares it with its own.
type Update struct {
	Directory string `json:"-"`
	Path      string `json:"path"`     // as workspace.Resolve spells it
	Revision  string `json:"revision"` // empty if the file is gone or cannot be read
}

// Watcher notices changes to the files that pages have opened.
//
// It polls these few files, which unlike a subscription to their folders also follows a replaced symlink, a folder that
// git removes and makes again, and a network or container mount.
type Watcher struct {
	report  func(Update)
	polling chan struct{} // a semaphore, held by the one Run that polls

	mu    sync.Mutex // guards files; only Run touches a file's info and pending
	files []*watched
}

type watched struct {
	directory, path string
	info            fs.FileInfo // nil while the file is missing
	pending         bool        // it has changed since the last report
}

// NewWatcher does nothing until it is run.
func NewWatcher(report func(Update)) *Watcher {
	return &Watcher{report: report, polling: make(chan struct{}, 1)}
}

// Watch adds a file, which need not exist. Its first report covers a change made since the page read it.
func (w *Watcher) Watch(directory, path string) {
	abs, err := workspace.Resolve(directory, path)
	if err != nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	file := &watched{directory: directory, path: abs, pending: true}
	if i := slices.IndexFunc(w.files, func(other *watched) bool { return other.path == abs }); i >= 0 {
		file = w.files[i]
		w.files = slices.Delete(w.files, i, i+1)
	}
	w.files = append(w.files[max(0, len(w.files)+1-maxWatched):], file)
}

// Run reports changes until ctx ends. A file is reported once it has been still for an interval, so that a writer who
// empties it first is not caught halfway.
//
// Call it for each listener: only one call polls at a time, and with none nothing is polled. A change made while
// none runs is reported by the next.
func (w *Watcher) Run(ctx context.Context) {
	select {
	case w.polling <- struct{}{}:
		defer func() { <-w.polling }()
	case <-ctx.Done():
		return
	}
	for tick := time.Tick(watchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		w.mu.Lock()
		files := slices.Clone(w.files)
		w.mu.Unlock()
		for _, file := range files {
			if file.settled() {
				_, revision, _ := workspace.Read(file.directory, file.path)
				w.report(Update{Directory: file.directory, Path: file.path, Revision: revision})
			}
		}
	}
}

// settled reports whether the file has changed, and since stayed as it is.
func (f *watched) settled() bool {
	previous, wasPending := f.info, f.pending
	f.info, _ = os.Stat(f.path)
	f.pending = !sameState(previous, f.info)
	return wasPending && !f.pending
}

func sameState(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
