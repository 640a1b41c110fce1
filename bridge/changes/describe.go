package changes

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
)

// maxRenameCandidates bounds the deleted files, and the new ones, whose lines are compared with each other's.
const maxRenameCandidates = 200

// describe sorts the changes, joins each renamed file's two into one, and counts their lines.
func describe(changes []change, stored *contents) []change {
	sortChanges(changes)
	changes = joinRenames(changes, stored)
	for i, c := range changes {
		if diff, ok := stored.loadChange(c).diff(); ok {
			changes[i].Additions, changes[i].Deletions = diff.Count()
		}
	}
	return changes
}

// diff reports false unless both sides are loaded, and are text.
func (c change) diff() (linediff.Diff, bool) {
	if !c.Before.isText() || !c.After.isText() {
		return linediff.Diff{}, false
	}
	return linediff.New(c.Before.text(), c.After.text()), true
}

// splitRenames is the inverse of joinRenames.
func splitRenames(changes []change) (split []change) {
	for _, c := range changes {
		if c.From != "" {
			split = append(split, change{Path: c.From, Before: c.Before, Unrestorable: c.Unrestorable})
			c = change{Path: c.Path, After: c.After, Unrestorable: c.Unrestorable}
		}
		split = append(split, c)
	}
	sortChanges(split)
	return split
}

// joinRenames pairs a new file with a deleted one that has the same content, or else at least half of its lines.
func joinRenames(changes []change, stored *contents) []change {
	var added, deleted []*change
	byRevision := map[string][]*change{}
	for i := range changes {
		switch c := &changes[i]; {
		case c.Unrestorable != "":
		case c.Before == nil && c.After.Size > 0:
			added = append(added, c)
		case c.After == nil && c.Before.Size > 0:
			deleted, byRevision[c.Before.Revision] = append(deleted, c), append(byRevision[c.Before.Revision], c)
		}
	}
	join := func(from, to *change) { to.From, to.Before, from.Before = from.Path, from.Before, nil }
	for _, to := range added {
		if same := byRevision[to.After.Revision]; len(same) > 0 {
			join(same[0], to)
			byRevision[to.After.Revision] = same[1:]
		}
	}

	added = slices.DeleteFunc(added, func(c *change) bool { return c.From != "" })
	deleted = slices.DeleteFunc(deleted, func(c *change) bool { return c.Before == nil })
	if len(deleted) > 0 && max(len(added), len(deleted)) <= maxRenameCandidates {
		lines := map[*change][]uint64{}
		for _, from := range deleted {
			lines[from] = lineHashes(stored.load(from.Before))
		}
		for _, to := range added {
			if from := mostAlike(deleted, lines, lineHashes(stored.load(to.After))); from != nil {
				join(from, to)
				delete(lines, from)
			}
		}
	}
	return slices.DeleteFunc(changes, func(c change) bool { return c.Before == nil && c.After == nil })
}

var lineSeed = maphash.MakeSeed()

// lineHashes returns a sorted set.
func lineHashes(v *version) (hashes []uint64) {
	if v.isText() {
		for line := range strings.Lines(v.text()) {
			hashes = append(hashes, maphash.String(lineSeed, line))
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func mostAlike(candidates []*change, lines map[*change][]uint64, wanted []uint64) (best *change) {
	bestShare := 0.0
	for _, candidate := range candidates {
		share := float64(countCommon(lines[candidate], wanted)) / float64(max(len(lines[candidate]), len(wanted), 1))
		if share >= 0.5 && share > bestShare {
			best, bestShare = candidate, share
		}
	}
	return best
}

func countCommon(a, b []uint64) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, count = a[1:], b[1:], count+1
		}
	}
	return count
}
