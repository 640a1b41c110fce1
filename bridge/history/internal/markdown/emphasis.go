package markdown

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// emphasisParser reads emphasis and strike-through as the page does. Only two tildes strike through. Beside Chinese,
// Japanese or Korean text, which has no spaces, punctuation does not keep a mark from opening or closing.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte("*_~") }

func (p emphasisParser) Parse(_ ast.Node, block text.Reader, context parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	marks := parser.ScanDelimiter(line, before, 1, p)
	if marks == nil || marks.Char == '~' && (marks.OriginalLength != 2 || before == '~') {
		return nil
	}
	after, size := utf8.DecodeRune(line[marks.OriginalLength:])
	if marks.Char != '_' && (isCJK(before) || isCJK(after)) {
		marks.CanOpen, marks.CanClose = size > 0 && !unicode.IsSpace(after), !unicode.IsSpace(before)
	}
	marks.Segment = segment.WithStop(segment.Start + marks.OriginalLength)
	block.Advance(marks.OriginalLength)
	context.PushDelimiter(marks)
	return marks
}

func (emphasisParser) IsDelimiter(b byte) bool { return b == '*' || b == '_' || b == '~' }

func (emphasisParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (emphasisParser) OnMatch(length int) ast.Node { return ast.NewEmphasis(length) }

// cjkPunctuation is the blocks of CJK symbols, and of full-width forms.
var cjkPunctuation = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x3001, Hi: 0x303f, Stride: 1}, {Lo: 0xff01, Hi: 0xffee, Stride: 1}}}

func isCJK(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, cjkPunctuation)
}
