package checkpoint

import (
	"hash/maphash"
	"slices"
	"strings"
)

// maxRenameCandidates bounds the deleted files, and the new ones, whose lines are compared with each other's.
const maxRenameCandidates = 200

// Describe sorts the changes, joins each renamed file's two into one, and compares their lines.
func (c *Contents) Describe(changes []Change) []Change {
	Sort(changes)
	joinMoves(changes)
	c.joinAlike(changes)
	changes = slices.DeleteFunc(changes, func(change Change) bool { return change.Before == nil && change.After == nil })
	for i := range changes {
		change := &changes[i]
		if change.Before.Equals(change.After) {
			continue
		}
		if diff, ok := c.Diff(*change); ok {
			change.Ranges = diff.Ranges()
			change.Additions, change.Deletions = diff.Count()
		}
	}
	return changes
}

// SplitRenames gives each renamed file as a deleted one and an added one.
func SplitRenames(changes []Change) (split []Change) {
	for _, c := range changes {
		if c.From != "" {
			split = append(split, Change{Path: c.From, Before: c.Before, Blocked: c.Blocked, SharedWith: c.SharedWith})
			c = Change{Path: c.Path, After: c.After, Blocked: c.Blocked, Origin: c.From, ByCommand: c.ByCommand, SharedWith: c.SharedWith}
		}
		split = append(split, c)
	}
	Sort(split)
	return split
}

func join(from, to *Change) {
	to.From, to.Before, to.Origin, to.SharedWith = from.Path, from.Before, "", Union(from.SharedWith, to.SharedWith)
	from.Before = nil
}

// joinMoves pairs the files that are known to have been moved. Such a file can be moved back without a copy.
func joinMoves(changes []Change) {
	deleted := map[string]*Change{}
	for i := range changes {
		if c := &changes[i]; c.After == nil && c.Blocked.allowsMove() {
			deleted[c.Path] = c
		}
	}
	for i := range changes {
		to := &changes[i]
		if from := deleted[to.Origin]; from != nil && from.Before != nil && to.Before == nil && to.After != nil && to.Blocked.allowsMove() {
			join(from, to)
			to.Blocked = ""
		}
	}
}

// allowsMove reports whether the reason, if there is one, is only that the content is not stored.
func (r Reason) allowsMove() bool {
	return slices.Contains([]Reason{"", TooLarge, TooMany, NoCopy, Ignored}, r)
}

// joinAlike pairs a new file with a deleted one that has the same content, or else at least half of its lines.
func (c *Contents) joinAlike(changes []Change) {
	var added, deleted []*Change
	byRevision := map[string][]*Change{}
	for i := range changes {
		switch change := &changes[i]; {
		case change.Blocked != "" || change.Origin != "" || change.From != "":
		case change.Before == nil && change.After != nil && change.After.Size > 0:
			added = append(added, change)
		case change.After == nil && change.Before != nil && change.Before.Size > 0:
			deleted = append(deleted, change)
			byRevision[change.Before.Revision] = append(byRevision[change.Before.Revision], change)
		}
	}
	for _, to := range added {
		if same := byRevision[to.After.Revision]; len(same) > 0 && to.After.IsKnown() {
			join(same[0], to)
			byRevision[to.After.Revision] = same[1:]
		}
	}

	added = slices.DeleteFunc(added, func(change *Change) bool { return change.From != "" })
	deleted = slices.DeleteFunc(deleted, func(change *Change) bool { return change.Before == nil })
	if len(added) == 0 || len(deleted) == 0 || max(len(added), len(deleted)) > maxRenameCandidates {
		return
	}
	lines := map[*Change][]uint64{}
	for _, from := range deleted {
		lines[from] = c.lineHashes(*from, from.Before)
	}
	for _, to := range added {
		if from := mostAlike(deleted, lines, c.lineHashes(*to, to.After)); from != nil {
			join(from, to)
			delete(lines, from)
		}
	}
}

var lineSeed = maphash.MakeSeed()

// lineHashes returns a sorted set.
func (c *Contents) lineHashes(change Change, v *Version) (hashes []uint64) {
	if content, isText := c.textOf(change, v); isText {
		for line := range strings.Lines(content.decoded) {
			hashes = append(hashes, maphash.String(lineSeed, line))
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func mostAlike(candidates []*Change, lines map[*Change][]uint64, wanted []uint64) (best *Change) {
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
