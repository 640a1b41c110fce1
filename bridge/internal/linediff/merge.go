package linediff

import (
	"cmp"
	"slices"
	"strings"
)

// Merge returns base with the edits of both other texts. It reports false if they change the same or adjacent lines
// in different ways.
func Merge(base, ours, theirs string) (merged string, ok bool) {
	type replacement struct {
		start, end int
		text       string
	}
	var all []replacement
	diffs := []Diff{New(base, ours), New(base, theirs)}
	for _, d := range diffs {
		for _, e := range d.edits {
			all = append(all, replacement{e.oldStart, e.oldEnd, strings.Join(d.new[e.newStart:e.newEnd], "")})
		}
	}
	slices.SortFunc(all, func(a, b replacement) int { return cmp.Compare(a.start, b.start) })

	var pieces []string
	lines, at := diffs[0].old, 0
	for i, next := range slices.Compact(all) {
		if i > 0 && next.start <= at {
			return "", false
		}
		pieces, at = append(append(pieces, lines[at:next.start]...), next.text), next.end
	}
	return strings.Join(append(pieces, lines[at:]...), ""), true
}
