package timeline

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
)

// Room is what one checkpoint stores. What is past it is listed, but has no copy. A file that a tool named always has one.
type Room struct {
	Files int
	Bytes int64
}

// history is what the agent did to one file.
type history struct {
	path string
	// runs are the stretches in which nobody else changed it.
	runs []event
	// named says that a tool named it.
	named   bool
	hasRoom bool
}

// Record works out the turn's changes. Their content is in contents, which reads from the tracker.
func (t *Timeline) Record(ctx context.Context, tracker *snapshot.Tracker, contents *checkpoint.Contents, room Room) checkpoint.Record {
	m := t.findMoves()
	histories := t.histories(m)
	allot(histories, room)

	var wanted []snapshot.Difference
	for _, h := range histories {
		for _, run := range h.runs {
			if h.hasRoom {
				wanted = append(wanted, run.Difference)
			}
		}
	}
	tracker.Load(ctx, wanted)
	learnFromMoves(wanted)

	var changes []checkpoint.Change
	for _, h := range histories {
		if change := t.change(h, m, contents); !change.Before.Equals(change.After) {
			changes = append(changes, change)
		}
	}
	record := checkpoint.Record{Changes: contents.Describe(changes), Folders: t.folders()}
	record.Others, record.Checkouts, record.Lost = t.listOthers(), t.checkouts, t.lost(m)
	return record
}

// histories leaves out folders and ignored files, unless they were moved in a way that counts.
func (t *Timeline) histories(m moves) (histories []*history) {
	for name, events := range t.events {
		h := &history{path: name}
		for _, e := range events {
			if !m.listed[name] && !e.isCovered() {
				continue
			}
			if !m.listed[name] || e.isCovered() {
				e.Before, e.After = fileOnly(e.Before), fileOnly(e.After)
			}
			h.add(e)
		}
		if len(h.runs) > 1 || len(h.runs) == 1 && !h.runs[0].Before.SameContent(h.runs[0].After) {
			histories = append(histories, h)
		}
	}
	return histories
}

func (h *history) add(e event) {
	if e.Before == nil && e.After == nil {
		return
	}
	h.named = h.named || !e.ByCommand
	last := len(h.runs) - 1
	if last < 0 || !h.runs[last].After.SameContent(e.Before) {
		h.runs = append(h.runs, e)
		return
	}
	run := &h.runs[last]
	run.After, run.ByCommand, run.SharedWith = e.After, run.ByCommand || e.ByCommand, checkpoint.Union(run.SharedWith, e.SharedWith)
}

// allot gives the room to the project's own files before installed packages, and to what existed before what is new.
func allot(histories []*history, room Room) {
	rank := func(h *history) int {
		switch {
		case h.named:
			return 0
		case disk.IsDependency(h.path):
			return 3
		case h.runs[0].Before == nil:
			return 2
		}
		return 1
	}
	slices.SortFunc(histories, func(a, b *history) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.path, b.path)) })
	for _, h := range histories {
		if h.hasRoom = h.named || room.Files > 0 && room.Bytes > 0; !h.hasRoom {
			continue
		}
		room.Files--
		for _, side := range []*snapshot.File{h.runs[0].Before, h.runs[len(h.runs)-1].After} {
			if side != nil && side.Size <= checkpoint.MaxFileBytes {
				room.Bytes -= side.Size
			}
		}
	}
}

// learnFromMoves finds the content of a file that had no copy, if it was moved unchanged to where it got one.
func learnFromMoves(differences []snapshot.Difference) {
	type unchanged struct {
		id             disk.ID
		size, modified int64
	}
	revisions := map[unchanged]string{}
	for _, d := range differences {
		if file := d.After; file != nil && file.Revision != "" {
			revisions[unchanged{file.ID(), file.Size, file.Modified}] = file.Revision
		}
	}
	for _, d := range differences {
		// At the same path, the file was written: nothing else would have made it a difference.
		if file := d.Before; file != nil && file.Revision == "" && (d.After == nil || d.After.ID() != file.ID()) {
			file.Revision = revisions[unchanged{file.ID(), file.Size, file.Modified}]
		}
	}
}

func (t *Timeline) change(h *history, m moves, contents *checkpoint.Contents) checkpoint.Change {
	version := func(file *snapshot.File) *checkpoint.Version {
		switch {
		case file == nil:
			return nil
		case !h.hasRoom:
			return checkpoint.NewVersion(file.Stat, "")
		}
		return checkpoint.NewVersion(file.Stat, file.Revision)
	}
	var change checkpoint.Change
	for i, run := range h.runs {
		next := checkpoint.Change{Path: h.path, Before: version(run.Before), After: version(run.After), ByCommand: run.ByCommand, SharedWith: run.SharedWith}
		next.InPlace = run.Before != nil && run.After != nil && run.Before.IsSameFile(run.After.Stat)
		if i > 0 {
			next = contents.Chain(change, next)
		}
		change = next
	}
	if m.listed[h.path] {
		change.Origin = m.from[h.path]
	}
	change.Blocked = cmp.Or(t.whyBlocked(h, change), change.Blocked)
	return change
}

func (t *Timeline) whyBlocked(h *history, change checkpoint.Change) checkpoint.Reason {
	before, after := h.runs[0].Before, h.runs[len(h.runs)-1].After
	isTooLarge := func(file *snapshot.File) bool { return file != nil && file.Size > checkpoint.MaxFileBytes }
	switch {
	case !utf8.ValidString(h.path):
		return checkpoint.BadName
	case after != nil && t.origins[after.ID()].unknown:
		return checkpoint.Older
	case change.Blocked != "" || change.Before.IsKnown() && change.After.IsKnown():
		return ""
	case !h.hasRoom:
		return checkpoint.TooMany
	case isTooLarge(before) || isTooLarge(after):
		return checkpoint.TooLarge
	case before != nil && before.Ignored:
		return checkpoint.Ignored
	}
	return checkpoint.NoCopy
}

// folders lists those that the agent made, removed or gave another mode.
func (t *Timeline) folders() (changes []checkpoint.Change) {
	version := func(file *snapshot.File) *checkpoint.Version {
		if file == nil || !file.IsDir() {
			return nil
		}
		return &checkpoint.Version{Mode: file.Mode}
	}
	for name := range t.events {
		first, last := t.net(name)
		before, after := version(first), version(last)
		unchanged := before == after || before != nil && after != nil && before.Mode == after.Mode
		if !unchanged && t.isCovered(name) && utf8.ValidString(name) {
			changes = append(changes, checkpoint.Change{Path: name, Before: before, After: after})
		}
	}
	checkpoint.Sort(changes)
	return changes
}
