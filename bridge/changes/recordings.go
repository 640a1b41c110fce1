package changes

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
)

// recordings are the turns that have begun and have no checkpoint yet. They tell each other who is writing.
type recordings struct {
	mu  sync.Mutex
	all []*Recording
	// commands counts each turn's running ones.
	commands map[*Recording]int
	// overlaps has, for each turn, the other sessions that have run a command in its folder since it last asked.
	overlaps map[*Recording]map[string]bool
	// unsaved has, by session, the failed checkpoints that could not be stored either.
	unsaved map[string][]checkpoint.Record
}

func (rs *recordings) add(r *Recording) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.commands == nil {
		rs.commands, rs.overlaps = map[*Recording]int{}, map[*Recording]map[string]bool{}
	}
	rs.all, rs.overlaps[r] = append(rs.all, r), map[string]bool{}
}

func (rs *recordings) remove(r *Recording) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.all = slices.DeleteFunc(rs.all, func(other *Recording) bool { return other == r })
	delete(rs.commands, r)
	delete(rs.overlaps, r)
}

// of lists a session's recordings, or with an empty id all.
func (rs *recordings) of(sessionID string) []*Recording {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(rs.all), func(r *Recording) bool { return sessionID != "" && r.subject.SessionID != sessionID })
}

// running is the message of a session's turn that is under way, or empty.
func (rs *recordings) running(sessionID string) string {
	for _, r := range rs.of(sessionID) {
		if !r.ended.Load() {
			return r.subject.MessageID
		}
	}
	return ""
}

// awaitEnded waits until the turns that have ended have their checkpoints.
func (rs *recordings) awaitEnded(ctx context.Context, sessionID string) {
	for _, r := range rs.of(sessionID) {
		if r.ended.Load() {
			select {
			case <-r.done:
			case <-ctx.Done():
			}
		}
	}
}

// countCommands records that commands of a turn have begun or, if the number is negative, ended.
func (rs *recordings) countCommands(r *Recording, number int) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.overlaps[r] == nil {
		return
	}
	rs.commands[r] += number
	for _, other := range rs.all {
		if other.sharesFolderWith(r) {
			rs.overlaps[other][r.subject.SessionID] = true
		}
	}
}

// takeOverlaps lists the other sessions that have had a command running in a turn's folder since the last call.
func (rs *recordings) takeOverlaps(r *Recording) []string {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	sessions := rs.overlaps[r]
	rs.overlaps[r] = map[string]bool{}
	for other, count := range rs.commands {
		if count > 0 && !other.ended.Load() && other.sharesFolderWith(r) {
			sessions[other.subject.SessionID] = true
		}
	}
	return slices.Sorted(maps.Keys(sessions))
}

// claim tells the turns under way that some files are about to be written, by a session's agent or with no id by the
// user. Their paths are absolute and have no link on them. Call release afterwards.
func (rs *recordings) claim(deadline time.Time, sessionID string, paths ...string) (release func()) {
	var releases []func()
	for _, r := range rs.of("") {
		if !r.ended.Load() {
			releases = append(releases, r.claim(deadline, sessionID, paths))
		}
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}
}

func (rs *recordings) keepUnsaved(sessionID string, record checkpoint.Record) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.unsaved == nil {
		rs.unsaved = map[string][]checkpoint.Record{}
	}
	rs.unsaved[sessionID] = append(rs.unsaved[sessionID], record)
}

func (rs *recordings) unsavedOf(sessionID string) []checkpoint.Record {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.Clone(rs.unsaved[sessionID])
}
