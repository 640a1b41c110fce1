package linediff

import (
	"maps"
	"math"
	"slices"
	"sort"
	"strings"
)

// Undo takes hunks, which count from 0, out of a text that may have been edited since. Nil is all of them. It reports
// false if those edits touch the same lines.
func (d Diff) Undo(current string, hunks []int) (string, bool) {
	undone := d.Undone(current)
	target := strings.Join(d.old, "")
	if hunks != nil {
		target = d.revert(slices.Concat(undone, hunks))
	}
	return Merge(d.revert(undone), target, current)
}

// revert returns the new text with some hunks as they were in the old one.
func (d Diff) revert(indexes []int) string {
	var edits []int
	sorted := slices.Sorted(slices.Values(indexes))
	for edit, number := range d.HunkOfEdits() {
		if _, wanted := slices.BinarySearch(sorted, number); wanted {
			edits = append(edits, edit)
		}
	}
	return d.WithoutEdits(edits)
}

// Undone lists the hunks that a text has as they were in the old one.
func (d Diff) Undone(current string) (indexes []int) {
	if exact, ok := d.undoneExactly(current); ok {
		return exact
	}
	lines := linesOf(current)
	sinceOld, sinceNew := Compare(d.old, lines), Compare(d.new, lines)
	for index, h := range d.hunks() {
		// Where lines repeat, a hunk can look untouched from both sides. The side that is clear for longer is the right one.
		clearOld, clearNew := math.MaxInt, math.MaxInt
		for _, e := range h.edits {
			clearOld = min(clearOld, sinceOld.clearance(e.OldStart, e.OldEnd))
			clearNew = min(clearNew, sinceNew.clearance(e.NewStart, e.NewEnd))
		}
		if clearOld > clearNew {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// clearance is how many old lines lie between a range of them and the nearest edit. It is -1 if an edit touches the range.
func (d Diff) clearance(start, end int) int {
	least := math.MaxInt
	next := sort.Search(len(d.edits), func(i int) bool { return d.edits[i].OldEnd >= start })
	for _, e := range d.edits[max(next-1, 0):min(next+2, len(d.edits))] {
		gap := max(e.OldStart-end, start-e.OldEnd)
		if gap < 0 || gap == 0 && start == end {
			return -1
		}
		least = min(least, gap)
	}
	return least
}

// undoneExactly is the inverse of revert. It reports false for a text that revert cannot make.
func (d Diff) undoneExactly(text string) (indexes []int, ok bool) {
	// Where lines repeat, both sides of a hunk can match, so every reading is followed. The key is how far it has got.
	readings, at := map[int][]int{0: nil}, 0
	for index, h := range d.hunks() {
		unchanged := strings.Join(d.new[at:h.NewStart], "")
		kept, reverted := unchanged+strings.Join(d.new[h.NewStart:h.NewEnd], ""), unchanged+strings.Join(d.old[h.OldStart:h.OldEnd], "")
		next := map[int][]int{}
		for _, offset := range slices.Sorted(maps.Keys(readings)) {
			if strings.HasPrefix(text[offset:], reverted) {
				next[offset+len(reverted)] = append(slices.Clip(readings[offset]), index)
			}
			if strings.HasPrefix(text[offset:], kept) {
				next[offset+len(kept)] = readings[offset]
			}
		}
		readings, at = next, h.NewEnd
	}
	head, hasEnd := strings.CutSuffix(text, strings.Join(d.new[at:], ""))
	indexes, ok = readings[len(head)]
	return indexes, ok && hasEnd
}
