package history

import "strings"

// A lean message keeps the start of a long text, and a command's exit code is in its last line.
const (
	keptHead = 65 << 10 // once decoded
	keptTail = 256
)

// span is a stretch of a line.
type span struct{ from, to int }

// readAbridged reads a line without the middle of its long strings, which a lean message leaves out anyway.
// Only the first time does it have to read them, to find where they end.
func (s *snapshot) readAbridged(n *node) ([]byte, error) {
	known, _ := s.kept.Load(n.offset)
	kept, ok := known.([]span)
	if !ok {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		*buffer = withRoom((*buffer)[:0], int(n.length))[:n.length]
		if err := s.readAt(*buffer, n.offset); err != nil {
			return nil, err
		}
		kept = spansToKeep(borrow(*buffer))
		s.kept.Store(n.offset, kept)
	}
	var short []byte
	for _, part := range kept {
		at := len(short)
		short = append(short, make([]byte, part.to-part.from)...)
		if err := s.readAt(short[at:], n.offset+int64(part.from)); err != nil {
			return nil, err
		}
	}
	return short, nil
}

func spansToKeep(text string) (kept []span) {
	from := 0
	for open := 0; open < len(text); open++ {
		if text[open] != '"' {
			continue
		}
		end := closingQuote(text, open)
		if source := text[open:end]; len(source) > keptHead {
			cut := open + headLength(source)
			kept, from = append(kept, span{from, cut}), max(cut, open+tailStart(source))
		}
		open = end
	}
	return append(kept, span{from, len(text)})
}

// headLength is how much of a string's source gives at least keptHead bytes. It does not end within an escape.
func headLength(source string) int {
	at := 0
	for decoded := 0; decoded < keptHead && at < len(source); decoded++ {
		switch {
		case source[at] != '\\':
			at++
		case strings.HasPrefix(source[at:], `\u`):
			at += len(`\u0000`)
		default:
			at += len(`\n`)
		}
	}
	return min(at, len(source))
}

// tailStart is the first place in the last keptTail bytes of a string's source that is surely not within an escape.
func tailStart(source string) int {
	for at := len(source) - keptTail; at < len(source); at++ {
		beginsEscape := source[at] == '\\' && source[at-1] != '\\'
		if beginsEscape || !strings.Contains(source[at-len(`\u000`):at], `\`) {
			return at
		}
	}
	return len(source)
}
