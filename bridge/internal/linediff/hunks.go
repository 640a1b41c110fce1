package linediff

import (
	"fmt"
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
