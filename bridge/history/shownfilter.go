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
// Rendering drops punctuation and keeps the order of letters. So the filter looks for each of the phrase's
// letters, and compares the letters around each, until it meets something that may hide letters or stand for them.
type shownFilter struct {
	letters []rune // the phrase without white space and ASCII punctuation
	anchors []anchor
}

// anchor is one of a phrase's letters.
type anchor struct {
	at    int
	cases []string
}

const (
	// maxAnchors is how many letters are looked for, from the start of the phrase.
	maxAnchors = 32
	// comparedLetters is how many are compared on each side of an anchor.
	comparedLetters = 16
	// byFrequency lists the ASCII letters of a session's file, the most common first.
	byFrequency = "0123456789etaoinsrlcdhpumgfybwvkxjqz"
	// These marks start and end what may hide letters: a link's address, an entity, a tag, an escape, and the start of a
	// line, such as a code block's language.
	hidingStarts = "]&<\\\n"
	hidingEnds   = ")];>\\\n"
)

func newShownFilter(phrase string) (f shownFilter) {
	f.letters = slices.DeleteFunc([]rune(phrase), mayBeMarkup)
	for at, letter := range f.letters[:min(len(f.letters), maxAnchors)] {
		f.anchors = append(f.anchors, anchor{at, casesOf(letter)})
	}
	// The rarest letter rules out most texts, at the least cost.
	slices.SortStableFunc(f.anchors, func(a, b anchor) int { return cmp.Compare(rarity(f.letters[b.at]), rarity(f.letters[a.at])) })
	return f
}

func rarity(letter rune) int {
	if letter >= utf8.RuneSelf {
		return len(byFrequency)
	}
	return strings.IndexRune(byFrequency, unicode.ToLower(letter))
}

// casesOf leaves out those of another length in UTF-8, as [pattern] does.
func casesOf(letter rune) []string {
	cases := []string{string(letter)}
	for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
		if utf8.RuneLen(other) == utf8.RuneLen(letter) {
			cases = append(cases, string(other))
		}
	}
	return cases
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
	isMissing := func(wanted anchor) bool { return !f.has(text, wanted) }
	return len(f.anchors) > 0 && !slices.ContainsFunc(f.anchors, isMissing) || hasEntity(text)
}

func (f *shownFilter) has(text string, wanted anchor) bool {
	for _, letter := range wanted.cases {
		for from := 0; ; {
			found := strings.Index(text[from:], letter)
			if found < 0 {
				break
			}
			start := from + found
			from = start + len(letter)
			if f.agrees(text[from:], wanted.at, forwards) && f.agrees(text[:start], wanted.at, backwards) {
				return true
			}
		}
	}
	return false
}

const forwards, backwards = 1, -1

// agrees compares the phrase's letters on one side of an anchor with the text on that side.
func (f *shownFilter) agrees(text string, from, direction int) bool {
	last := min(max(from+direction*comparedLetters, 0), len(f.letters)-1)
	for at := from; at != last; {
		if text == "" {
			return false
		}
		var r rune
		var size int
		hidingMarks := hidingStarts
		if direction == forwards {
			r, size = utf8.DecodeRuneInString(text)
			text = text[size:]
		} else {
			r, size = utf8.DecodeLastRuneInString(text)
			text, hidingMarks = text[:len(text)-size], hidingEnds
		}
		switch {
		case mayBeMarkup(r):
			if r != ' ' && strings.ContainsRune(hidingMarks, r) {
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
