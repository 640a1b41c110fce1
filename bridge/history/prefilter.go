package history

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// prefilter passes every line of JSON that may hold a text, and few others, without decoding any.
type prefilter struct {
	written []pattern
	shown   shownFilter
}

// newPrefilter looks for the text as Pi writes it, and for the escapes with which it could be written otherwise.
func newPrefilter(text string) prefilter {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	quoted := strings.TrimSpace(encoded.String())
	// Go escapes these two, and Pi does not.
	asPiWrites := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029").Replace(quoted[1 : len(quoted)-1])
	escape := `\u00` // far quicker to look for, and enough for ASCII
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		escape = `\u`
	}
	patterns := []pattern{newPattern(asPiWrites), newPattern(escape)}
	if strings.Contains(text, "/") {
		patterns = append(patterns, newPattern(`\/`))
	}
	return prefilter{patterns, newShownFilter(text)}
}

// lines yields the lines of a file that pass. It ends early with ctx or a read error; those so far are still right.
func (f prefilter) lines(ctx context.Context, file io.ReaderAt, size int64) iter.Seq[line] {
	return func(yield func(line) bool) {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		reader := chunkReader{file: file, end: size}
		for ctx.Err() == nil {
			next, err := reader.read(buffer)
			if err != nil || len(next.data) == 0 {
				return
			}
			for _, l := range f.linesIn(next) {
				if !yield(l) {
					return
				}
			}
		}
	}
}

// linesIn searches the chunk as a whole for the text as it was written. It puts each line to the slower filter too,
// except for tools' results, which are most of any history and are shown as they were written.
func (f prefilter) linesIn(c chunk) (passed []line) {
	text := borrow(c.data)
	for i := range f.written {
		for from := 0; ; {
			at := f.written[i].index(text[from:])
			if at < 0 {
				break
			}
			l, next := c.lineAt(from + at)
			passed, from = append(passed, l), next
		}
	}
	for l := range c.lines {
		if _, isResult := resultHead(l.text); !isResult && f.shown.passes(l.text) {
			passed = append(passed, l)
		}
	}
	slices.SortFunc(passed, func(a, b line) int { return int(a.offset - b.offset) })
	return slices.CompactFunc(passed, func(a, b line) bool { return a.offset == b.offset })
}
