package history

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// pattern finds a text in any case, eight bytes at a step and without copying what it searches.
//
// It looks for two of the text's bytes at the right distance, ignoring the bits in which their cases
// differ, and compares in full only there. Cases of a different length in UTF-8, such as the Kelvin
// sign for k, do not match.
type pattern struct {
	text        string
	first, last probe
}

// probe is one byte of a pattern, repeated in each byte of a word.
type probe struct {
	at           int
	want, ignore uint64
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func newPattern(text string) pattern {
	first, size := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	return pattern{text: text, first: newProbe(first, size-1), last: newProbe(last, len(text)-1)}
}

// newProbe takes the last byte of a character, which says the most about it.
func newProbe(r rune, at int) probe {
	own := string(r)
	want, ignore := own[len(own)-1], byte(0)
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if variant := string(other); len(variant) == len(own) {
			ignore |= variant[len(own)-1] ^ want
		}
	}
	return probe{at: at, want: uint64(want|ignore) * lowBits, ignore: uint64(ignore) * lowBits}
}

// index is where the pattern first occurs in text, or -1.
func (p *pattern) index(text string) int {
	starts := len(text) - len(p.text) + 1
	if starts <= 0 {
		return -1
	}
	firsts, lasts := text[p.first.at:][:starts], text[p.last.at:][:starts]
	rare, compared := p.rareByteIn(text), 0
	for at := 0; at < starts; {
		if rare != nil {
			at = rare.nextStart(at)
		} else {
			at += p.skip(firsts[at:], lasts[at:])
		}
		for end := min(at+8, starts); at < end; at++ {
			if !p.first.matches(firsts[at]) || !p.last.matches(lasts[at]) {
				continue
			}
			if strings.EqualFold(text[at:at+len(p.text)], p.text) {
				return at
			}
			// In repetitive text the probes agree everywhere, and comparing in full would take quadratic time.
			if compared += len(p.text); compared > 4*len(text) {
				return strings.Index(fold(text), fold(p.text))
			}
		}
	}
	return -1
}

// fold gives each character its lowest case of the same length in UTF-8, so that offsets stay as they are.
func fold(text string) string {
	folded := []byte(text)
	for at, r := range text {
		if 'a' <= r && r <= 'z' {
			folded[at] -= 'a' - 'A'
		} else if r >= utf8.RuneSelf && r != utf8.RuneError {
			utf8.EncodeRune(folded[at:], lowestCase(r))
		}
	}
	return borrow(folded)
}

func lowestCase(r rune) rune {
	lowest := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if utf8.RuneLen(other) == utf8.RuneLen(r) {
			lowest = min(lowest, other)
		}
	}
	return lowest
}

// skip counts the bytes, in whole words, before the first word in which both probes agree somewhere.
func (p *pattern) skip(firsts, lasts string) int {
	first, last, at := p.first, p.last, 0
	for lasts = lasts[:len(firsts)]; at < len(firsts)-7; at += 8 {
		differ := (word(firsts, at) | first.ignore ^ first.want) | (word(lasts, at) | last.ignore ^ last.want)
		if (differ-lowBits)&^differ&highBits != 0 { // one of its bytes is zero
			break
		}
	}
	return at
}

func (p probe) matches(b byte) bool {
	return b|byte(p.ignore) == byte(p.want)
}

func word(s string, at int) uint64 {
	return uint64(s[at]) | uint64(s[at+1])<<8 | uint64(s[at+2])<<16 | uint64(s[at+3])<<24 |
		uint64(s[at+4])<<32 | uint64(s[at+5])<<40 | uint64(s[at+6])<<48 | uint64(s[at+7])<<56
}
