package timeline

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
)

// moves are the files that end the turn at another path than they began it.
type moves struct {
	// from has each one's old path, by its new one, and to the reverse.
	from, to map[string]string
	// listed has both ends of the moves that count as changes, even if git ignores one of them or both.
	listed map[string]bool
}

func (t *Timeline) net(name string) (before, after *snapshot.File) {
	events := t.events[name]
	if len(events) == 0 {
		return nil, nil
	}
	return events[0].Before, events[len(events)-1].After
}

func (t *Timeline) isCovered(name string) bool {
	return slices.ContainsFunc(t.events[name], event.isCovered)
}

func (t *Timeline) findMoves() moves {
	m := moves{map[string]string{}, map[string]string{}, map[string]bool{}}
	for name := range t.events {
		_, after := t.net(name)
		if after == nil {
			continue
		}
		from := t.origins[after.ID()].path
		if from == "" || from == name {
			continue
		}
		m.from[name], m.to[from] = from, name
		// What git ignores in a folder, such as its packages, goes back with that folder.
		parentBefore, parentAfter := t.net(path.Dir(from))
		withFolder := parentBefore != nil && parentBefore.IsDir() && !parentBefore.Ignored && (parentAfter == nil || !parentAfter.IsDir())
		if after.IsDir() {
			withFolder = withFolder && !t.isCovered(name) && !t.isCovered(from)
		}
		if withFolder || !after.IsDir() && (t.isCovered(name) || t.isCovered(from)) {
			m.listed[name], m.listed[from] = true, true
		}
	}
	return m
}

// lost lists the files whose content the turn has put an end to without a change that says so, the deleted ones first.
func (t *Timeline) lost(m moves) []checkpoint.Lost {
	lost := slices.Clone(t.overwritten)
	for _, name := range slices.Sorted(maps.Keys(t.events)) {
		before, after := t.net(name)
		switch {
		case before == nil || t.events[name][0].isCovered() || m.to[name] != "":
		case before.IsDir() && before.Unlisted && after == nil:
			lost = append(lost, checkpoint.Lost{Path: name, Deleted: true})
		case before.IsFile() && before.Size > 0 && !before.SameContent(after):
			lost = append(lost, checkpoint.Lost{Path: name, Size: before.Size, Revision: before.Revision, Deleted: after == nil})
		}
	}
	rank := map[bool]int{false: 1}
	slices.SortStableFunc(lost, func(a, b checkpoint.Lost) int { return cmp.Compare(rank[a.Deleted], rank[b.Deleted]) })
	return lost[:min(len(lost), maxListed)]
}
