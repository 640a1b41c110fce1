package notes

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
)

// Limits on what a receipt shows of some lines. Changes has all of them.
const (
	maxShownLines = 40 // of each side of an edit, and between two edits
	maxLineBytes  = 1000
)

// Excerpt is a target's lines before and after.
type Excerpt struct {
	// OldStart and NewStart count from 1.
	OldStart int `json:"oldStart"`
	NewStart int `json:"newStart"`
	// Lines start with a sign, as in a unified diff.
	Lines []string `json:"lines"`
}

// linesChange is what some turns did to one file's lines.
type linesChange struct {
	linediff.Diff
	before, after textFile
	hunks         []int
}

func newLinesChange(diff linediff.Diff) *linesChange {
	return &linesChange{diff, textFileOf(diff.Old()), textFileOf(diff.New()), diff.HunkOfEdits()}
}

// follow works out what became of a note's lines. It leaves the outcome empty if the file did not have them before.
func (c *linesChange) follow(stretches []stretch) result {
	r := result{Check: Check{Differences: len(c.Edits())}}
	var edits []int
	var outcomes []Outcome
	for _, s := range stretches {
		start, end, found := c.before.find(s)
		if !found {
			return result{}
		}
		followed, first, last := c.Follow(start, end)
		now, outcome := followed, Changed
		switch {
		case first == last:
			outcome = Untouched
			followed, first, last = c.withInsertionsBeside(followed, first)
		case start < end && c.isDeleted(start, end, first, last):
			outcome, now.NewEnd = Gone, now.NewStart
		}
		r.Excerpts = append(r.Excerpts, c.excerpts(followed, first, last)...)
		for edit := first; edit < last; edit++ {
			edits = append(edits, edit)
		}
		if edit, at := c.movedTo(start, end); outcome == Gone && edit >= 0 {
			outcome, now.NewStart, now.NewEnd, edits = Changed, at, at+end-start, append(edits, edit)
			r.Excerpts = append(r.Excerpts, c.excerpts(c.Edits()[edit], edit, edit+1)...)
		}
		outcomes, r.Stretches = append(outcomes, outcome), append(r.Stretches, c.after.stretch(now.NewStart, now.NewEnd))
	}
	for _, edit := range slices.Compact(slices.Sorted(slices.Values(edits))) {
		r.Parts, r.Hunks = append(r.Parts, changes.LinesPart(edit)), append(r.Hunks, c.hunks[edit])
	}
	if outcomes = slices.Compact(outcomes); len(outcomes) > 1 {
		r.Outcome = Changed
	} else if len(outcomes) == 1 {
		r.Outcome = outcomes[0]
	}
	return r
}

// withInsertionsBeside adds to untouched lines what was inserted right above and below them, as a comment on a function is.
func (c *linesChange) withInsertionsBeside(lines linediff.Edit, next int) (_ linediff.Edit, first, last int) {
	edits := c.Edits()
	first, last = next, next
	if first > 0 && edits[first-1].OldStart == lines.OldStart && edits[first-1].OldEnd == lines.OldStart {
		first--
		lines.NewStart = edits[first].NewStart
	}
	if last < len(edits) && edits[last].OldStart == lines.OldEnd && edits[last].OldEnd == lines.OldEnd {
		lines.NewEnd = edits[last].NewEnd
		last++
	}
	return lines, first, last
}

// maxCompared bounds the pairs of lines that are compared in one edit.
const maxCompared = 10_000

// isDeleted reports whether nothing has taken the place of some lines. An edit that deletes them may rewrite their neighbours too.
func (c *linesChange) isDeleted(start, end, first, last int) bool {
	e := c.Edits()[first]
	removed, added := e.OldEnd-e.OldStart, e.NewEnd-e.NewStart
	if last != first+1 || e.OldStart > start || e.OldEnd < end || added > removed-(end-start) || added*removed > maxCompared {
		return false
	}
	for _, line := range c.New()[e.NewStart:e.NewEnd] {
		noted, others := 0, 0
		for at := e.OldStart; at < e.OldEnd; at++ {
			if shared := sharedWords(line, c.Old()[at]); at >= start && at < end {
				noted = max(noted, shared)
			} else {
				others = max(others, shared)
			}
		}
		if noted >= others {
			return false
		}
	}
	return true
}

func wordsOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func sharedWords(a, b string) int {
	others := wordsOf(b[:min(len(b), maxLineBytes)])
	return len(slices.DeleteFunc(wordsOf(a[:min(len(a), maxLineBytes)]), func(word string) bool { return !slices.Contains(others, word) }))
}

// movedTo finds the edit that has written some old lines again, and their place. A bracket or an empty line has not moved.
func (c *linesChange) movedTo(start, end int) (edit, at int) {
	if !slices.ContainsFunc(c.Old()[start:end], func(line string) bool { return len(wordsOf(line)) > 0 }) {
		return -1, 0
	}
	for edit, e := range c.Edits() {
		if at := (textFile{lines: c.after.lines[e.NewStart:e.NewEnd]}).nearestCopy(stretch{Lines: c.before.lines[start:end]}); at >= 0 {
			return edit, e.NewStart + at
		}
	}
	return -1, 0
}

// excerpts shows some lines with the edits in them. Where it leaves lines out, another excerpt begins.
func (c *linesChange) excerpts(lines linediff.Edit, first, last int) []Excerpt {
	excerpts := []Excerpt{{OldStart: lines.OldStart + 1, NewStart: lines.NewStart + 1, Lines: []string{}}}
	add := func(sign string, from []string) {
		current := &excerpts[len(excerpts)-1]
		for _, line := range from[:min(len(from), maxShownLines)] {
			line = strings.TrimRight(line, "\r\n")
			current.Lines = append(current.Lines, sign+strings.ToValidUTF8(line[:min(len(line), maxLineBytes)], ""))
		}
	}
	resumeIf := func(wasCut bool, oldLine, newLine int) {
		if wasCut {
			excerpts = append(excerpts, Excerpt{oldLine + 1, newLine + 1, []string{}})
		}
	}
	at := lines.OldStart
	for _, e := range c.Edits()[first:min(last, first+maxShownLines)] {
		add(" ", c.Old()[at:e.OldStart])
		resumeIf(e.OldStart-at > maxShownLines, e.OldStart, e.NewStart)
		add("-", c.Old()[e.OldStart:e.OldEnd])
		add("+", c.New()[e.NewStart:e.NewEnd])
		resumeIf(max(e.OldEnd-e.OldStart, e.NewEnd-e.NewStart) > maxShownLines, e.OldEnd, e.NewEnd)
		at = e.OldEnd
	}
	if last <= first+maxShownLines {
		add(" ", c.Old()[at:lines.OldEnd])
	}
	return excerpts
}
