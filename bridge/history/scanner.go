package history

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// scanner walks a line of JSON once, picking out members and noticing whether strings and brackets close.
// gjson takes three passes for that: one to validate, and one for each level of nesting.
// Other syntax errors are found when the line is decoded.
type scanner struct {
	rest   string
	broken bool
}

// wholeObject reports whether text is one object and nothing more.
func wholeObject(text string) bool {
	s := scanner{rest: text}
	return strings.HasPrefix(s.value(), "{") && s.finished()
}

func (s *scanner) finished() bool {
	return !s.broken && s.rest == ""
}

// members yields the keys of an object; the loop's body must take each value. Any other value is skipped.
func (s *scanner) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		if !s.take('{') {
			s.value()
			return
		}
		for more := !s.take('}'); more && !s.broken; {
			key := s.text()
			if !s.take(':') || !yield(key) {
				s.broken = true
			} else if more = s.take(','); !more && !s.take('}') {
				s.broken = true
			}
		}
	}
}

// text takes a value, and is empty unless that is a string.
func (s *scanner) text() string {
	// Keys, ids and times are so short that a plain loop is quicker than any call.
	if rest := s.rest; rest != "" && rest[0] == '"' {
		for at := 1; at < len(rest) && rest[at] != '\\'; at++ {
			if rest[at] == '"' {
				s.rest = rest[at+1:]
				return rest[1:at]
			}
		}
	}
	raw := s.value()
	if !strings.HasPrefix(raw, `"`) {
		return ""
	}
	return gjson.Parse(raw).Str
}

// number takes a value, and is zero unless that is a number from zero to limit.
func (s *scanner) number(limit float64) float64 {
	if n, err := strconv.ParseFloat(s.value(), 64); err == nil && n >= 0 && n <= limit {
		return n
	}
	return 0
}

// value takes any value, as it is written.
func (s *scanner) value() string {
	s.skipSpace()
	text, depth := s.rest, 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			if at = closingQuote(text, at); depth == 0 && at < len(text) {
				return s.cut(at + 1)
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return s.cut(at + 1 + depth) // a bracket that we did not open is not ours
			}
		case ',', ' ':
			if depth == 0 {
				return s.cut(at)
			}
		}
	}
	return s.cut(0)
}

func (s *scanner) cut(length int) (value string) {
	value, s.rest = s.rest[:length], s.rest[length:]
	s.broken = s.broken || length == 0
	return value
}

func (s *scanner) take(delimiter byte) bool {
	s.skipSpace()
	if s.rest == "" || s.rest[0] != delimiter {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) skipSpace() {
	for s.rest != "" && (s.rest[0] == ' ' || s.rest[0] == '\t') {
		s.rest = s.rest[1:]
	}
}

// closingQuote is where the string that opens at an offset ends, or the length of text if it does not.
func closingQuote(text string, at int) int {
	for {
		next := strings.IndexByte(text[at+1:], '"')
		if next < 0 {
			return len(text)
		}
		at += next + 1
		escaped := false
		for back := at - 1; text[back] == '\\'; back-- {
			escaped = !escaped
		}
		if !escaped {
			return at
		}
	}
}
