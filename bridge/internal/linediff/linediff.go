// Package linediff compares and merges texts line by line.
//
// A line keeps its ending, so every result is exact to the byte. No result depends on a clock: the same texts give the
// same hunks on any machine.
package linediff

import (
	"slices"
	"strings"
)

// An Edit replaces the old lines from OldStart up to OldEnd with the new ones from NewStart up to NewEnd.
type Edit struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Diff is how one text differs from another.
type Diff struct {
	old, new []string
	edits    []Edit
}

func linesOf(text string) []string { return slices.Collect(strings.Lines(text)) }

// Compare returns the diff of two lists of lines.
func Compare(oldLines, newLines []string) Diff {
	d := Diff{old: oldLines, new: newLines}
	var next Edit
	for _, common := range append(commonLines(d.old, d.new), pair{len(d.old), len(d.new)}) {
		next.OldEnd, next.NewEnd = common.old, common.new
		if next.OldStart < next.OldEnd || next.NewStart < next.NewEnd {
			d.edits = append(d.edits, next)
		}
		next = Edit{OldStart: common.old + 1, NewStart: common.new + 1}
	}
	return d
}

// Ranges is a diff without its texts, to be stored. Each edit is the start and end of its old lines, then of its new ones.
type Ranges [][4]int

// Ranges returns what [Restore] needs besides the texts.
func (d Diff) Ranges() (ranges Ranges) {
	for _, e := range d.edits {
		ranges = append(ranges, [4]int{e.OldStart, e.OldEnd, e.NewStart, e.NewEnd})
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
	var last Edit
	for _, r := range slices.Concat(ranges, Ranges{{len(d.old), len(d.old), len(d.new), len(d.new)}}) {
		e := Edit{r[0], r[1], r[2], r[3]}
		inOrder := slices.IsSorted([]int{last.OldEnd, e.OldStart, e.OldEnd, len(d.old)}) && slices.IsSorted([]int{last.NewEnd, e.NewStart, e.NewEnd, len(d.new)})
		if !inOrder || !slices.Equal(d.old[last.OldEnd:e.OldStart], d.new[last.NewEnd:e.NewStart]) {
			return Compare(d.old, d.new)
		}
		d.edits, last = append(d.edits, e), e
	}
	d.edits = d.edits[:len(ranges)]
	return d
}

// Count returns how many lines were added and deleted.
func (d Diff) Count() (additions, deletions int) {
	for _, e := range d.edits {
		additions += e.NewEnd - e.NewStart
		deletions += e.OldEnd - e.OldStart
	}
	return additions, deletions
}
