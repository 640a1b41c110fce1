// Package linediff compares texts line by line. A line keeps its ending, so every result is exact to the byte.
package linediff

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// searchTimeout is reached only when tens of thousands of lines have changed places. They then count as one edit.
const searchTimeout = time.Second

// An edit replaces the old lines from oldStart up to oldEnd with the new ones from newStart up to newEnd.
type edit struct{ oldStart, oldEnd, newStart, newEnd int }

// Diff is how one text differs from another.
type Diff struct {
	old, new []string
	edits    []edit
}

// New compares two texts.
func New(oldText, newText string) Diff {
	d := Diff{old: slices.Collect(strings.Lines(oldText)), new: slices.Collect(strings.Lines(newText))}
	var next edit
	for _, pair := range append(commonLines(d.old, d.new), linePair{len(d.old), len(d.new)}) {
		next.oldEnd, next.newEnd = pair.old, pair.new
		if next.oldStart < next.oldEnd || next.newStart < next.newEnd {
			d.edits = append(d.edits, next)
		}
		next = edit{oldStart: pair.old + 1, newStart: pair.new + 1}
	}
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

type linePair struct{ old, new int }

// commonLines pairs the lines that the two sides have in common, in order.
func commonLines(oldLines, newLines []string) (pairs []linePair) {
	letters := sharedLetters(oldLines, newLines)
	oldWord, oldIndexes := spell(oldLines, letters)
	newWord, newIndexes := spell(newLines, letters)

	differ, began := diffmatchpatch.DiffMatchPatch{DiffTimeout: searchTimeout}, time.Now()
	runs := differ.DiffMainRunes(oldWord, newWord, false)
	if time.Since(began) >= searchTimeout {
		return nil // a partial result would be another one each time, and so would its hunks
	}
	var at linePair
	for _, run := range runs {
		for range utf8.RuneCountInString(run.Text) {
			if run.Type == diffmatchpatch.DiffEqual {
				pairs = append(pairs, linePair{oldIndexes[at.old], newIndexes[at.new]})
			}
			if run.Type != diffmatchpatch.DiffInsert {
				at.old++
			}
			if run.Type != diffmatchpatch.DiffDelete {
				at.new++
			}
		}
	}
	return pairs
}

// sharedLetters gives a rune to each line that both sides have, since the library compares runes. Leaving out the
// other lines keeps a complete rewrite cheap.
func sharedLetters(oldLines, newLines []string) map[string]rune {
	inOld := make(map[string]bool, len(oldLines))
	for _, line := range oldLines {
		inOld[line] = true
	}
	letters, last := map[string]rune{}, rune(0)
	for _, line := range newLines {
		if inOld[line] && letters[line] == 0 && last < utf8.MaxRune {
			for last++; utf16.IsSurrogate(last); {
				last++
			}
			letters[line] = last
		}
	}
	return letters
}

// spell returns the letters of the lines that have one, and those lines' indexes.
func spell(lines []string, letters map[string]rune) (word []rune, indexes []int) {
	for index, line := range lines {
		if letter := letters[line]; letter != 0 {
			word, indexes = append(word, letter), append(indexes, index)
		}
	}
	return word, indexes
}
