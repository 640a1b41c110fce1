package linediff

import (
	"cmp"
	"slices"
	"strings"
)

// Merge returns base with the edits of both other texts. It reports false if they change the same lines in different
// ways, or insert different lines at the same place.
func Merge(base, ours, theirs string) (merged string, ok bool) {
	switch {
	case base == theirs || ours == theirs:
		return ours, true
	case base == ours:
		return theirs, true
	}
	type replacement struct {
		start, end int
		text       string
	}
	var all []replacement
	lines := linesOf(base)
	for _, text := range []string{ours, theirs} {
		d := Compare(lines, linesOf(text))
		for _, e := range d.edits {
			all = append(all, replacement{e.OldStart, e.OldEnd, strings.Join(d.new[e.NewStart:e.NewEnd], "")})
		}
	}
	slices.SortFunc(all, func(a, b replacement) int { return cmp.Or(a.start-b.start, a.end-b.end) })

	var pieces []string
	last := replacement{start: -1}
	for _, next := range slices.Compact(all) {
		if next.start < last.end || next.end == last.start {
			return "", false
		}
		pieces, last = append(append(pieces, lines[last.end:next.start]...), next.text), next
	}
	pieces = slices.DeleteFunc(append(pieces, lines[last.end:]...), func(piece string) bool { return piece == "" })
	for i := 1; i < len(pieces); i++ {
		if !strings.HasSuffix(pieces[i-1], "\n") { // one side ends the text where the other goes on
			return "", false
		}
	}
	return strings.Join(pieces, ""), true
}
