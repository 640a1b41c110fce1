package history

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// notifier reports changes to what some folders hold.
type notifier struct {
	add    func(folder string) error
	events <-chan fsnotify.Event
	errors <-chan error
}

// usesKqueue is true where fsnotify holds every file of a folder open, so that a large history would use up the limit.
const usesKqueue = runtime.GOOS != "linux" && runtime.GOOS != "windows"

// newNotifier works until ctx ends.
func newNotifier(ctx context.Context, poll bool) (notifier, error) {
	if poll {
		p := &poller{events: make(chan fsnotify.Event), folders: map[string]*polledFolder{}}
		go p.run(ctx)
		return notifier{add: p.add, events: p.events}, nil
	}
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return notifier{}, err
	}
	context.AfterFunc(ctx, func() { _ = system.Close() })
	return notifier{system.Add, system.Events, system.Errors}, nil
}

const (
	pollInterval = 250 * time.Millisecond
	// A session that has been quiet for this long is looked at only in every quietRounds'th round.
	quietAfter  = time.Hour
	quietRounds = 20
)

// poller finds changes by looking, and holds no file open.
type poller struct {
	events chan fsnotify.Event

	mu      sync.Mutex // guards folders; once added, a folder is run's alone
	folders map[string]*polledFolder
}

type polledFolder struct {
	path    string
	changed time.Time
	entries map[string]stamp // by path; only a session's has a stamp
}

func (p *poller) add(path string) error {
	p.mu.Lock()
	known := p.folders[path] != nil
	p.mu.Unlock()
	if !known {
		folder := &polledFolder{path: path, entries: map[string]stamp{}}
		folder.look(false)
		p.mu.Lock()
		p.folders[path] = folder
		p.mu.Unlock()
	}
	return nil
}

func (p *poller) run(ctx context.Context) {
	for round, tick := 1, time.Tick(pollInterval); ; round++ {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		p.mu.Lock()
		folders := slices.Collect(maps.Values(p.folders))
		p.mu.Unlock()
		for _, folder := range folders {
			for _, path := range folder.look(round%quietRounds == 0) {
				select {
				case p.events <- fsnotify.Event{Name: path, Op: fsnotify.Write}:
				case <-ctx.Done():
					return
				}
			}
		}
	}
}

// look returns the entries that have come, gone or changed.
func (f *polledFolder) look(alsoQuiet bool) (changed []string) {
	at := modificationTime(f.path)
	relisted := !at.Equal(f.changed) || time.Since(at) < pollInterval+settleTime
	if f.changed = at; relisted {
		changed = f.relist()
	}
	quietSince := time.Now().Add(-quietAfter).UnixNano()
	for path, before := range f.entries {
		if strings.HasSuffix(path, extension) && (relisted || alsoQuiet || before.ModTime > quietSince) {
			if now, _ := statSession(path); now != before {
				f.entries[path], changed = now, append(changed, path)
			}
		}
	}
	return changed
}

func (f *polledFolder) relist() (changed []string) {
	gone := f.entries
	f.entries = map[string]stamp{}
	entries, _ := os.ReadDir(f.path) // a folder that has gone holds nothing
	for _, entry := range entries {
		path := filepath.Join(f.path, entry.Name())
		before, known := gone[path]
		if f.entries[path] = before; !known {
			changed = append(changed, path)
		}
		delete(gone, path)
	}
	return slices.AppendSeq(changed, maps.Keys(gone))
}
