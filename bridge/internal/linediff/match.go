package linediff

import (
	"slices"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// window is the most lines of each side that are searched for a shortest diff at once. That search takes time with the
// square of its input, so longer texts are divided first.
const window = 1000

// A pair is one line's index on each side.
type pair struct{ old, new int }

// commonLines pairs the lines that the two sides have in common, in order.
func commonLines(oldLines, newLines []string) []pair {
	letters := sharedLetters(oldLines, newLines)
	oldWord, oldIndexes := spell(oldLines, letters)
	newWord, newIndexes := spell(newLines, letters)

	m := matcher{old: oldWord, new: newWord}
	start, end := pair{}, pair{len(oldWord), len(newWord)}
	if max(end.old, end.new) > window {
		for _, anchor := range anchors(oldWord, newWord) {
			m.match(start, anchor)
			m.pairs, start = append(m.pairs, anchor), pair{anchor.old + 1, anchor.new + 1}
		}
	}
	m.match(start, end)
	for i, p := range m.pairs {
		m.pairs[i] = pair{oldIndexes[p.old], newIndexes[p.new]}
	}
	return m.pairs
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

// anchors is the longest run of letters that each word has once, and that are in the same order in both.
func anchors(oldWord, newWord []rune) []pair {
	inOld, inNew := onlyPlaces(oldWord), onlyPlaces(newWord)
	type link struct {
		pair
		previous *link
	}
	var ends []*link // for each length, the run that ends earliest in the new word
	for _, letter := range oldWord {
		next := &link{pair: pair{inOld[letter], inNew[letter]}}
		if next.old < 0 || next.new < 0 {
			continue
		}
		length := sort.Search(len(ends), func(i int) bool { return ends[i].new > next.new })
		if length > 0 {
			next.previous = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, nil)
		}
		ends[length] = next
	}
	if len(ends) == 0 {
		return nil
	}
	var run []pair
	for last := ends[len(ends)-1]; last != nil; last = last.previous {
		run = append(run, last.pair)
	}
	slices.Reverse(run)
	return run
}

// onlyPlaces gives each letter's index, or -1 if the word has it more than once.
func onlyPlaces(word []rune) map[rune]int {
	places := make(map[rune]int, len(word))
	for i, letter := range word {
		if _, repeated := places[letter]; repeated {
			i = -1
		}
		places[letter] = i
	}
	return places
}

// matcher collects the pairs of equal letters in two words.
type matcher struct {
	old, new []rune
	pairs    []pair
}

// match pairs the letters from start up to end, a window at a time.
func (m *matcher) match(start, end pair) {
	for start.old < end.old && start.new < end.new {
		if m.old[start.old] == m.new[start.new] {
			m.pairs, start = append(m.pairs, start), pair{start.old + 1, start.new + 1}
			continue
		}
		limit := pair{min(start.old+window, end.old), min(start.new+window, end.new)}
		found := m.shortestDiff(start, limit)
		if limit == end {
			m.pairs = append(m.pairs, found...)
			return
		}
		// The second half of a window is matched again with the next, since it was cut off from what follows.
		half := pair{min(start.old+window/2, end.old), min(start.new+window/2, end.new)}
		kept := sort.Search(len(found), func(i int) bool { return found[i].old >= half.old || found[i].new >= half.new })
		if kept = min(kept+1, len(found)); kept == 0 {
			start = half
			continue
		}
		m.pairs, start = append(m.pairs, found[:kept]...), pair{found[kept-1].old + 1, found[kept-1].new + 1}
	}
}

func (m *matcher) shortestDiff(at, end pair) (found []pair) {
	var differ diffmatchpatch.DiffMatchPatch // its zero value has no timeout
	for _, run := range differ.DiffMainRunes(m.old[at.old:end.old:end.old], m.new[at.new:end.new:end.new], false) {
		for range utf8.RuneCountInString(run.Text) {
			if run.Type == diffmatchpatch.DiffEqual {
				found = append(found, at)
			}
			if run.Type != diffmatchpatch.DiffInsert {
				at.old++
			}
			if run.Type != diffmatchpatch.DiffDelete {
				at.new++
			}
		}
	}
	return found
}
