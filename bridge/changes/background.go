package changes

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
)

// turnSeparator is in no message's id, and makes a turn's id sort between its message and the next.
const turnSeparator = "_"

// BackgroundTurn returns a new id for what background work changes after a message and before the next run.
func BackgroundTurn(afterMessageID string) string {
	return afterMessageID + turnSeparator + strconv.FormatInt(time.Now().UnixMicro(), 10)
}

// ofMessage turns a function of a message's id into one of a turn's.
func ofMessage[T any](f func(messageID string) T) func(turnID string) T {
	return func(turnID string) T {
		messageID, _, _ := strings.Cut(turnID, turnSeparator)
		return f(messageID)
	}
}

// SetBackground says that the session's background work has begun or ended. It counts as a command that runs all that
// time. It does not wait for a look at the project.
func (r *Recording) SetBackground(on bool) {
	switch {
	case r == nil:
	case on:
		r.usedTools.Store(true)
		r.markInterrupted()
		r.background.Add(1)
		r.store.recordings.countCommands(r, 1)
	default:
		go func() {
			r.observe(time.Now().Add(scanTimeout), func(ctx context.Context, o *observer) { o.scan(ctx) })
			r.store.recordings.countCommands(r, -1)
			r.background.Add(-1)
		}()
	}
}

// BeginAfter ends one turn, which may be nil, and begins the next. Background work does not wait for a baseline, so if
// both turns have any, the second goes on from the first one's last look at the project.
func (s *Store) BeginAfter(previous *Recording, lastMessageID string, next Subject) *Recording {
	if previous == nil || previous.background.Load() == 0 || !next.Background || s.off.Load() {
		previous.End(lastMessageID)
		return s.Begin(next)
	}
	inherited := make(chan *snapshot.Tracker, 1)
	previous.end(lastMessageID, func(tracker *snapshot.Tracker, isCurrent bool) {
		defer close(inherited)
		if isCurrent {
			tracker.Continue()
			inherited <- tracker
		} else {
			s.trackers.put(tracker)
		}
	})
	return s.begin(next, inherited)
}
