package linediff

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// contextLines is how many unchanged lines a patch shows on each side of an edit.
const contextLines = 3

// A hunk is edits whose context touches. Its own range reaches from the first of them to the last.
type hunk struct {
	edit
	edits []edit
}

func (d Diff) hunks() (hunks []hunk) {
	for _, e := range d.edits {
		if len(hunks) == 0 || e.oldStart-hunks[len(hunks)-1].oldEnd > 2*contextLines {
			hunks = append(hunks, hunk{edit: e})
		}
		last := &hunks[len(hunks)-1]
		last.oldEnd, last.newEnd, last.edits = e.oldEnd, e.newEnd, append(last.edits, e)
	}
	return hunks
}

// Hunks is how many hunks [Diff.Unified] has.
func (d Diff) Hunks() int { return len(d.hunks()) }

// Unified returns the hunks of a unified diff, without the header that names the files.
func (d Diff) Unified() string {
	var patch strings.Builder
	write := func(sign string, lines []string) {
		for _, line := range lines {
			patch.WriteString(sign + line)
			if !strings.HasSuffix(line, "\n") {
				patch.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	for _, h := range d.hunks() {
		above, below := min(contextLines, h.oldStart), min(contextLines, len(d.old)-h.oldEnd)
		fmt.Fprintf(&patch, "@@ -%s +%s @@\n", lineRange(h.oldStart-above, h.oldEnd+below), lineRange(h.newStart-above, h.newEnd+below))
		at := h.oldStart - above
		for _, e := range h.edits {
			write(" ", d.old[at:e.oldStart])
			write("-", d.old[e.oldStart:e.oldEnd])
			write("+", d.new[e.newStart:e.newEnd])
			at = e.oldEnd
		}
		write(" ", d.old[at:at+below])
	}
	return patch.String()
}

// lineRange counts from 1. An empty range is named by the line before it.
func lineRange(start, end int) string { return fmt.Sprintf("%d,%d", min(start+1, end), end-start) }

// Revert returns the new text with some hunks as they were in the old one. Hunks count from 0.
func (d Diff) Revert(indexes []int) string {
	var lines []string
	at := 0
	for index, h := range d.hunks() {
		if slices.Contains(indexes, index) {
			lines = append(append(lines, d.new[at:h.newStart]...), d.old[h.oldStart:h.oldEnd]...)
			at = h.newEnd
		}
	}
	return strings.Join(append(lines, d.new[at:]...), "")
}

// Reverted is the inverse of [Diff.Revert]. It reports false for a text that Revert cannot make.
func (d Diff) Reverted(text string) (indexes []int, ok bool) {
	// Where lines repeat, both sides of a hunk can match, so every reading is followed. The key is how far it has got.
	readings, at := map[int][]int{0: nil}, 0
	for index, h := range d.hunks() {
		unchanged := strings.Join(d.new[at:h.newStart], "")
		kept, reverted := unchanged+strings.Join(d.new[h.newStart:h.newEnd], ""), unchanged+strings.Join(d.old[h.oldStart:h.oldEnd], "")
		next := map[int][]int{}
		for _, offset := range slices.Sorted(maps.Keys(readings)) {
			if strings.HasPrefix(text[offset:], reverted) {
				next[offset+len(reverted)] = append(slices.Clip(readings[offset]), index)
			}
			if strings.HasPrefix(text[offset:], kept) {
				next[offset+len(kept)] = readings[offset]
			}
		}
		readings, at = next, h.newEnd
	}
	head, hasEnd := strings.CutSuffix(text, strings.Join(d.new[at:], ""))
	indexes, ok = readings[len(head)]
	return indexes, ok && hasEnd
}
