package linediff

import (
	"fmt"
	"strings"
)

// contextLines is how many unchanged lines a patch shows on each side of an edit.
const contextLines = 3

// A hunk is edits whose context touches. Its own range reaches from the first of them to the last.
type hunk struct {
	Edit
	edits []Edit
}

func (d Diff) hunks() (hunks []hunk) {
	for _, e := range d.edits {
		if len(hunks) == 0 || e.OldStart-hunks[len(hunks)-1].OldEnd > 2*contextLines {
			hunks = append(hunks, hunk{Edit: e})
		}
		last := &hunks[len(hunks)-1]
		last.OldEnd, last.NewEnd, last.edits = e.OldEnd, e.NewEnd, append(last.edits, e)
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
		above, below := min(contextLines, h.OldStart), min(contextLines, len(d.old)-h.OldEnd)
		fmt.Fprintf(&patch, "@@ -%s +%s @@\n", lineRange(h.OldStart-above, h.OldEnd+below), lineRange(h.NewStart-above, h.NewEnd+below))
		at := h.OldStart - above
		for _, e := range h.edits {
			write(" ", d.old[at:e.OldStart])
			write("-", d.old[e.OldStart:e.OldEnd])
			write("+", d.new[e.NewStart:e.NewEnd])
			at = e.OldEnd
		}
		write(" ", d.old[at:at+below])
	}
	return patch.String()
}

// lineRange counts from 1. An empty range is named by the line before it.
func lineRange(start, end int) string { return fmt.Sprintf("%d,%d", min(start+1, end), end-start) }
