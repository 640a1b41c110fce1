package history

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A text is judged by this many of its bytes, if it is long enough to be worth that.
	samples, minSampled = 512, 16 << 10
	// maxRareCount in the sample is where the processor's vector search for a byte stops beating [pattern.skip].
	maxRareCount = 12
)

// rareByte finds the places in a text where one of a pattern's bytes stands, in either case.
type rareByte struct {
	text  string // from the byte's place in the pattern on
	cases [2]byte
	next  [2]int
}

// rareByteIn picks the ASCII byte of the pattern that the text seems to have least. It is nil if none is rare there.
func (p *pattern) rareByteIn(text string) (rarest *rareByte) {
	if len(text) < minSampled {
		return nil
	}
	var counts [256]int
	for i := range samples {
		counts[text[i*(len(text)/samples)]]++
	}
	least := maxRareCount + 1
	for at, r := range p.text {
		lower, upper := byte(unicode.ToLower(r)), byte(unicode.ToUpper(r))
		count := counts[lower]
		if upper != lower {
			count += counts[upper]
		}
		if r < utf8.RuneSelf && count < least {
			rarest, least = &rareByte{text[at:], [2]byte{lower, upper}, [2]int{-1, -1}}, count
		}
	}
	return rarest
}

// nextStart is the first place from an offset on where the pattern could start. It may be past the end.
func (b *rareByte) nextStart(from int) int {
	for i, wanted := range b.cases {
		switch {
		case i > 0 && wanted == b.cases[0]:
			b.next[i] = b.next[0]
		case b.next[i] < from:
			if b.next[i] = from + strings.IndexByte(b.text[from:], wanted); b.next[i] < from {
				b.next[i] = len(b.text)
			}
		}
	}
	return min(b.next[0], b.next[1])
}
