// Package timeline collects what is seen to change during a turn, by whom, and works out the turn's checkpoint.
//
// It follows each file's identity from look to look. So it knows a file that the agent made from one that it moved,
// whatever git says of either, and where a moved one came from.
package timeline

import (
	"maps"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
)

// maxListed bounds each of a record's lists that are not changes.
const maxListed = 1000

// Timeline is one turn. It is for one goroutine at a time.
type Timeline struct {
	began     time.Time
	events    map[string][]event // the agent's, by path, in order
	origins   map[disk.ID]origin
	others    map[string]checkpoint.Other
	checkouts []snapshot.Checkout
	// overwritten has the files from outside that the agent has since deleted or written over.
	overwritten []checkpoint.Lost
}

// Cause says how the agent made some changes.
type Cause struct {
	ByCommand bool
	// SharedWith has the other sessions whose commands were running too.
	SharedWith []string
}

type event struct {
	snapshot.Difference
	Cause
}

// isCovered is false for a change among ignored files.
func (e event) isCovered() bool {
	return e.Before != nil && !e.Before.Ignored || e.After != nil && !e.After.Ignored
}

// origin is where a file was when the turn began. It is zero for one that the agent made.
type origin struct {
	path string
	// unknown says that the file is older than the turn, and was not seen before.
	unknown bool
}

// New starts a timeline. A file from before began is not the agent's to delete.
func New(began time.Time) *Timeline {
	return &Timeline{began: began, events: map[string][]event{}, origins: map[disk.ID]origin{}, others: map[string]checkpoint.Other{}}
}

// AddAgents takes what the agent changed between two looks.
func (t *Timeline) AddAgents(differences []snapshot.Difference, cause Cause) {
	t.trace(differences, cause)
	for _, d := range differences {
		t.events[d.Path] = append(t.events[d.Path], event{d, cause})
	}
}

// AddCheckouts takes the moves of HEAD that the agent's commands made.
func (t *Timeline) AddCheckouts(checkouts []snapshot.Checkout) {
	t.checkouts = append(t.checkouts, checkouts...)
}

// AddOthers takes what somebody else changed: another session's agent, or with no id the user or a program.
func (t *Timeline) AddOthers(differences []snapshot.Difference, sessionID string) {
	for _, d := range differences {
		before, after := fileOnly(d.Before), fileOnly(d.After)
		// An editor saves by making a new file, which is no more the agent's than the one that it replaces.
		if before != nil && after != nil && t.origins[before.ID()].unknown {
			t.origins[after.ID()] = origin{unknown: true}
		}
		other, listed := t.others[d.Path]
		if before.SameContent(after) || !(event{Difference: d}).isCovered() || !listed && len(t.others) >= maxListed {
			continue
		}
		if !listed {
			other = checkpoint.Other{Path: d.Path, Existed: before != nil}
		}
		other.Exists, other.SessionID = after != nil, sessionID
		t.others[d.Path] = other
	}
}

func (t *Timeline) listOthers() (others []checkpoint.Other) {
	for _, path := range slices.Sorted(maps.Keys(t.others)) {
		if other := t.others[path]; other.Existed || other.Exists {
			others = append(others, other)
		}
	}
	return others
}

// trace finds the origin of each file that the differences end with.
func (t *Timeline) trace(differences []snapshot.Difference, cause Cause) {
	left, remaining, deletedTimes := map[disk.ID]string{}, map[disk.ID]bool{}, map[int64]bool{}
	for _, d := range differences {
		if d.Before != nil {
			left[d.Before.ID()] = d.Path
		}
		if d.After != nil {
			remaining[d.After.ID()] = true
		} else if d.Before.IsFile() {
			deletedTimes[d.Before.Modified] = true
		}
	}
	originOf := func(file *snapshot.File) origin {
		if known, traced := t.origins[file.ID()]; traced && file.ID() != (disk.ID{}) {
			return known
		}
		return origin{path: left[file.ID()]}
	}
	for _, d := range differences {
		if before := fileOnly(d.Before); before != nil && originOf(before).unknown && (d.After != nil || !remaining[before.ID()]) {
			t.overwritten = append(t.overwritten, checkpoint.Lost{Path: d.Path, Size: before.Size, Revision: before.Revision, Deleted: d.After == nil})
		}
		if d.After == nil {
			continue
		}
		id := d.After.ID()
		if _, traced := t.origins[id]; traced {
			continue
		}
		// Programs such as gzip give what they make the time of the file that it replaces.
		isOlder := d.After.MayBeBornBefore(t.began) || d.After.MayBeModifiedBefore(t.began) && !deletedTimes[d.After.Modified]
		switch before := fileOnly(d.Before); {
		case left[id] != "":
			t.origins[id] = origin{path: left[id]}
		case before != nil && before.IsSameFile(d.After.Stat): // its ID changes with each write
			t.origins[id] = originOf(before)
		case isOlder && cause.ByCommand:
			t.origins[id] = origin{unknown: true}
		case before != nil && !remaining[before.ID()]: // written anew, as by sed -i
			t.origins[id] = originOf(before)
		default:
			t.origins[id] = origin{}
		}
	}
}

// fileOnly takes a folder for no file.
func fileOnly(file *snapshot.File) *snapshot.File {
	if file == nil || file.IsDir() {
		return nil
	}
	return file
}
