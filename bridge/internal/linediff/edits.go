package linediff

import (
	"slices"
	"sort"
	"strings"
)

// Old returns the lines of the first text. They must not be changed.
func (d Diff) Old() []string { return d.old }

// New returns the lines of the second text. They must not be changed.
func (d Diff) New() []string { return d.new }

// Edits returns the diff's edits in order. They must not be changed.
func (d Diff) Edits() []Edit { return d.edits }

// HunkOfEdits gives, for each edit, the number of the hunk that has it.
func (d Diff) HunkOfEdits() (numbers []int) {
	for number, h := range d.hunks() {
		numbers = append(numbers, slices.Repeat([]int{number}, len(h.edits))...)
	}
	return numbers
}

// WithoutEdits returns the new text with some edits, which count from 0, not made.
func (d Diff) WithoutEdits(indexes []int) string {
	var lines []string
	at, sorted := 0, slices.Sorted(slices.Values(indexes))
	for index, e := range d.edits {
		if _, wanted := slices.BinarySearch(sorted, index); wanted {
			lines = append(append(lines, d.new[at:e.NewStart]...), d.old[e.OldStart:e.OldEnd]...)
			at = e.NewEnd
		}
	}
	return strings.Join(append(lines, d.new[at:]...), "")
}

// OldLine gives the place in the old text of a line of the new one. It reports false for a line that an edit wrote.
func (d Diff) OldLine(newLine int) (oldLine int, kept bool) {
	next := sort.Search(len(d.edits), func(i int) bool { return d.edits[i].NewEnd > newLine })
	if next == len(d.edits) {
		return newLine + len(d.old) - len(d.new), true
	}
	e := d.edits[next]
	return newLine + e.OldStart - e.NewStart, newLine < e.NewStart
}

// Follow gives the new lines that have taken the place of the old ones from start up to end, and the edits from first
// up to last that changed them. An insertion counts only between two of those lines, or at an empty range.
func (d Diff) Follow(start, end int) (followed Edit, first, last int) {
	touches := func(e Edit) bool {
		return e.OldStart < end && e.OldEnd > start || start == end && e.OldStart == start && e.OldEnd == end
	}
	first = sort.Search(len(d.edits), func(i int) bool { return d.edits[i].OldEnd > start || touches(d.edits[i]) })
	shift := 0
	if first > 0 {
		shift = d.edits[first-1].NewEnd - d.edits[first-1].OldEnd
	}
	followed = Edit{start, end, start + shift, end + shift}
	for last = first; last < len(d.edits) && touches(d.edits[last]); last++ {
		e := d.edits[last]
		if e.OldStart < followed.OldStart {
			followed.OldStart, followed.NewStart = e.OldStart, e.NewStart
		}
		followed.OldEnd = max(followed.OldEnd, e.OldEnd)
		followed.NewEnd = followed.OldEnd + e.NewEnd - e.OldEnd
	}
	return followed, first, last
}
