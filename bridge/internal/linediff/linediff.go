// Package linediff compares and merges texts line by line.
//
// A line keeps its ending, so every result is exact to the byte. No result depends on a clock: the same texts give the
// same hunks on any machine.
package linediff

import (
	"slices"
	"strings"
)

// An edit replaces the old lines from oldStart up to oldEnd with the new ones from newStart up to newEnd.
type edit struct{ oldStart, oldEnd, newStart, newEnd int }

// Diff is how one text differs from another.
type Diff struct {
	old, new []string
	edits    []edit
}

func linesOf(text string) []string { return slices.Collect(strings.Lines(text)) }

func compare(oldLines, newLines []string) Diff {
	d := Diff{old: oldLines, new: newLines}
	var next edit
	for _, common := range append(commonLines(d.old, d.new), pair{len(d.old), len(d.new)}) {
		next.oldEnd, next.newEnd = common.old, common.new
		if next.oldStart < next.oldEnd || next.newStart < next.newEnd {
			d.edits = append(d.edits, next)
		}
		next = edit{oldStart: common.old + 1, newStart: common.new + 1}
	}
	return d
}

// Ranges is a diff without its texts, to be stored. Each edit is the start and end of its old lines, then of its new ones.
type Ranges [][4]int

// Ranges returns what [Restore] needs besides the texts.
func (d Diff) Ranges() (ranges Ranges) {
	for _, e := range d.edits {
		ranges = append(ranges, [4]int{e.oldStart, e.oldEnd, e.newStart, e.newEnd})
	}
	return ranges
}

// Inverse gives the ranges of the diff from the new text to the old one. It has the same hunks.
func (ranges Ranges) Inverse() (inverse Ranges) {
	for _, r := range ranges {
		inverse = append(inverse, [4]int{r[2], r[3], r[0], r[1]})
	}
	return inverse
}

// Restore returns the diff that has these ranges. If they are not of these texts, it compares the texts.
func Restore(oldText, newText string, ranges Ranges) Diff {
	d := Diff{old: linesOf(oldText), new: linesOf(newText)}
	var last edit
	for _, r := range slices.Concat(ranges, Ranges{{len(d.old), len(d.old), len(d.new), len(d.new)}}) {
		e := edit{r[0], r[1], r[2], r[3]}
		inOrder := slices.IsSorted([]int{last.oldEnd, e.oldStart, e.oldEnd, len(d.old)}) && slices.IsSorted([]int{last.newEnd, e.newStart, e.newEnd, len(d.new)})
		if !inOrder || !slices.Equal(d.old[last.oldEnd:e.oldStart], d.new[last.newEnd:e.newStart]) {
			return compare(d.old, d.new)
		}
		d.edits, last = append(d.edits, e), e
	}
	d.edits = d.edits[:len(ranges)]
	return d
}

// Count returns how many lines were added and deleted.
func (d Diff) Count() (additions, deletions int) {
	for _, e := range d.edits {
		additions += e.newEnd - e.newStart
		deletions += e.oldEnd - e.oldStart
	}
	return additions, deletions
}
