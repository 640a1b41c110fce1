package history

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shownFilter tells whether a text, or a line of JSON that holds it, may show a phrase once its Markdown is rendered and
// its white space is collapsed. It passes few others, and is far quicker than rendering.
//
// Rendering drops punctuation and keeps the order of letters. So the filter looks for a few of the phrase's rarest
// letters, and compares the letters around each, until it meets something that may hide letters or stand for them.
type shownFilter struct {
	letters []rune // the phrase without white space and ASCII punctuation
	anchors []int  // the places of the rarest letters
}

const (
	maxAnchors = 4
	// comparedLetters is how many are compared on each side of an anchor.
	comparedLetters = 16
	// byFrequency lists the ASCII letters of a session's file, the most common first.
	byFrequency = "0123456789etaoinsrlcdhpumgfybwvkxjqz"
	// hidingMarks border on a link's address, an entity, a tag, an escape, and what starts a line, such as a code block's language.
	hidingMarks = "])&;<>\\\n"
)

func newShownFilter(phrase string) (f shownFilter) {
	f.letters = slices.DeleteFunc([]rune(phrase), mayBeMarkup)
	for at := range f.letters {
		f.anchors = append(f.anchors, at)
	}
	rarity := func(at int) uint { return uint(strings.IndexRune(byFrequency, unicode.ToLower(f.letters[at]))) } //nolint:gosec // any other letter is the rarest
	slices.SortStableFunc(f.anchors, func(a, b int) int { return cmp.Compare(rarity(b), rarity(a)) })
	f.anchors = f.anchors[:min(len(f.anchors), maxAnchors)]
	return f
}

// mayBeMarkup reports whether rendering may add or drop a character. It adds the boxes of a task list.
func mayBeMarkup(r rune) bool {
	if r < utf8.RuneSelf {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
	}
	return unicode.IsSpace(r) || r == '☑' || r == '☐'
}

// passes is false for a phrase without letters, which is found only as it was written, or as entities.
func (f *shownFilter) passes(text string) bool {
	isMissing := func(anchor int) bool { return !f.hasAnchor(text, anchor) }
	return len(f.anchors) > 0 && !slices.ContainsFunc(f.anchors, isMissing) || hasEntity(text)
}

func (f *shownFilter) hasAnchor(text string, anchor int) bool {
	for letter := unicode.SimpleFold(f.letters[anchor]); ; letter = unicode.SimpleFold(letter) {
		for from := 0; ; {
			found := strings.IndexRune(text[from:], letter)
			if found < 0 {
				break
			}
			start := from + found
			_, size := utf8.DecodeRuneInString(text[start:])
			from = start + size
			if f.agrees(text[from:], anchor, forwards) && f.agrees(text[:start], anchor, backwards) {
				return true
			}
		}
		if letter == f.letters[anchor] {
			return false
		}
	}
}

const forwards, backwards = 1, -1

// agrees compares the phrase's letters on one side of an anchor with the text on that side.
func (f *shownFilter) agrees(text string, anchor, direction int) bool {
	last := min(max(anchor+direction*comparedLetters, 0), len(f.letters)-1)
	for at := anchor; at != last; {
		if text == "" {
			return false
		}
		r, size := utf8.DecodeRuneInString(text)
		if direction == forwards {
			text = text[size:]
		} else {
			r, size = utf8.DecodeLastRuneInString(text)
			text = text[:len(text)-size]
		}
		switch {
		case mayBeMarkup(r):
			if strings.ContainsRune(hidingMarks, r) {
				return true
			}
		case sameLetter(r, f.letters[at+direction]):
			at += direction
		case '0' <= r && r <= '9': // it may number a list's item
		default:
			return direction == backwards && strings.HasSuffix(text, `\`) // the letter of an escape in JSON, as in \n
		}
	}
	return true
}

func sameLetter(a, b rune) bool {
	if a < utf8.RuneSelf && b < utf8.RuneSelf {
		return a|0x20 == b|0x20
	}
	return lowestCase(a) == lowestCase(b)
}

// hasEntity looks for something like &eacute; or &#233;.
func hasEntity(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "&")
		if !found {
			return false
		}
		name := strings.TrimPrefix(rest, "#")
		if end := strings.IndexFunc(name, mayBeMarkup); end > 0 && name[end] == ';' {
			return true
		}
		text = rest
	}
}

// collapse puts one space for each run of white space, and drops that at the ends.
func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }
