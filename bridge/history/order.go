package history

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	// maxOrderAge bounds how long a change goes unseen where the system reports none, as on a network drive.
	maxOrderAge = 10 * time.Second
	// settleTime is more than a tick of a file system's clock. A folder that changed more recently may change again
	// without getting a new time.
	settleTime = 50 * time.Millisecond
)

// order keeps the sessions sorted while they are watched, so that the first page need not look at every file.
// The watcher says which files have changed, and a folder's own time whether any came or went.
type order struct {
	mu       sync.Mutex // guards the next three, and is held during a scan
	sessions []listedSession
	folders  map[string]time.Time
	scanned  time.Time

	noting  sync.Mutex      // guards the rest, so that the watcher never waits for a scan
	touched map[string]bool // nil unless the files are watched, and no change has been missed
	watched bool
}

// setWatched also says that changes may have been missed.
func (o *order) setWatched(watched bool) {
	o.noting.Lock()
	defer o.noting.Unlock()
	o.watched, o.touched = watched, nil
}

func (o *order) touch(path string) {
	o.noting.Lock()
	defer o.noting.Unlock()
	if o.touched != nil {
		o.touched[path] = true
	}
}

// takeTouched is the files that have changed since the last call, or nil if that is not known.
func (o *order) takeTouched() (touched map[string]bool) {
	o.noting.Lock()
	defer o.noting.Unlock()
	if o.watched {
		touched, o.touched = o.touched, map[string]bool{}
	}
	return touched
}

// newest is the first sessions that match a query with a limit.
func (s *Store) newest(ctx context.Context, query Query) (found []listedSession) {
	o := &s.order
	o.mu.Lock()
	defer o.mu.Unlock()
	now, touched, folders := time.Now(), o.takeTouched(), s.folders()
	times := modificationTimes(folders)
	if touched == nil || now.Sub(o.scanned) > maxOrderAge || !maps.Equal(times, o.folders) {
		o.sessions, o.folders, o.scanned = s.scan(ctx, folders, s.partialRecord), times, now
		maps.DeleteFunc(o.folders, func(_ string, at time.Time) bool { return now.Sub(at) < settleTime || ctx.Err() != nil })
	} else if len(touched) > 0 {
		o.sessions = slices.DeleteFunc(o.sessions, func(session listedSession) bool { return touched[session.path] })
		for _, session := range s.scanFiles(slices.Collect(maps.Keys(touched)), s.partialRecord) {
			at, _ := slices.BinarySearchFunc(o.sessions, session, newestFirst)
			o.sessions = slices.Insert(o.sessions, at, session)
		}
	}
	seen := map[string]bool{}
	for _, session := range o.sessions {
		if len(found) == query.Limit {
			break
		}
		if !seen[session.id] && query.admits(session) && !s.isChild(session) {
			found = append(found, session)
		}
		seen[session.id] = true
	}
	return found
}

func modificationTimes(folders []string) map[string]time.Time {
	times := make(map[string]time.Time, len(folders))
	for _, folder := range folders {
		times[folder] = modificationTime(folder)
	}
	return times
}

// modificationTime is the zero time for what is missing.
func modificationTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
