package changes

import (
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
)

const (
	maxIdleTrackers = 4
	trackerIdleTime = time.Hour
)

// trackerPool keeps a folder's listing and copies from one turn to the next.
type trackerPool struct {
	dir    string
	limits snapshot.Limits

	mu   sync.Mutex
	idle []idleTracker // oldest first
}

type idleTracker struct {
	*snapshot.Tracker
	expiry *time.Timer
}

// take returns a tracker that no other turn is using.
func (p *trackerPool) take(folder disk.Folder) *snapshot.Tracker {
	if tracker := p.remove(func(t *snapshot.Tracker) bool { return t.Folder == folder }); tracker != nil {
		return tracker
	}
	return snapshot.New(folder, p.dir, p.limits)
}

func (p *trackerPool) put(tracker *snapshot.Tracker) {
	if !tracker.Reuse() {
		tracker.Close()
		return
	}
	expiry := time.AfterFunc(trackerIdleTime, func() { p.discard(func(t *snapshot.Tracker) bool { return t == tracker }) })
	p.mu.Lock()
	p.idle = append(p.idle, idleTracker{tracker, expiry})
	p.mu.Unlock()
	p.discard(func(*snapshot.Tracker) bool { return len(p.idle) > maxIdleTrackers })
}

func (p *trackerPool) close() { p.discard(func(*snapshot.Tracker) bool { return true }) }

func (p *trackerPool) discard(matches func(*snapshot.Tracker) bool) {
	for tracker := p.remove(matches); tracker != nil; tracker = p.remove(matches) {
		tracker.Close()
	}
}

// remove takes out the oldest tracker that matches, if any. It calls matches under the lock.
func (p *trackerPool) remove(matches func(*snapshot.Tracker) bool) *snapshot.Tracker {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := slices.IndexFunc(p.idle, func(idle idleTracker) bool { return matches(idle.Tracker) })
	if at < 0 {
		return nil
	}
	found := p.idle[at]
	found.expiry.Stop()
	p.idle = slices.Delete(p.idle, at, at+1)
	return found.Tracker
}
