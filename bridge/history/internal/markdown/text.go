// Package markdown gives the text that the page shows for a piece of Markdown, which is what a user copies from it.
// It follows the page's dialect, in ui/markdown/lex.ts, except that it does not know formulas.
package markdown

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxLength is in bytes. The page, too, shows a text as it was written from about this length on.
const maxLength = 500_000

var dialect = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
			util.Prioritized(emphasisParser{}, 500),
		),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
})

// Text is what the page shows of source. White space parts its blocks, cells and lines.
func Text(source string) string {
	if len(source) > maxLength {
		return source
	}
	w := writer{source: []byte(source)}
	_ = ast.Walk(dialect().Parse(text.NewReader(w.source)), w.visit) // visit returns no error
	return w.String()
}

type writer struct {
	strings.Builder
	source []byte
}

func (w *writer) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if node.Type() == ast.TypeBlock {
		w.WriteByte('\n')
	}
	if entering {
		w.write(node)
	}
	return ast.WalkContinue, nil
}

var (
	lineBreakTag   = regexp.MustCompile(`(?i)^<br\s*/?>$`)
	escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)
)

// write writes a node's own text, without its children's.
func (w *writer) write(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		value := string(node.Segment.Value(w.source))
		if !node.IsRaw() && strings.ContainsAny(value, `\&`) {
			value = escapeOrEntity.ReplaceAllStringFunc(value, decode)
		}
		w.WriteString(value)
		if node.SoftLineBreak() || node.HardLineBreak() {
			w.WriteByte('\n')
		}
	case *ast.AutoLink:
		w.Write(node.Label(w.source))
	case *ast.RawHTML:
		w.Write(lineBreakTag.ReplaceAll(node.Segments.Value(w.source), []byte("\n")))
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		w.Write(node.Lines().Value(w.source))
	case *ast.HTMLBlock:
		w.Write(node.Lines().Value(w.source))
		if node.HasClosure() {
			w.Write(node.ClosureLine.Value(w.source))
		}
	case *gfm.TaskCheckBox:
		if node.IsChecked {
			w.WriteString("☑ ")
		} else {
			w.WriteString("☐ ")
		}
	}
}

func decode(escapeOrEntity string) string {
	if escaped, isEscape := strings.CutPrefix(escapeOrEntity, `\`); isEscape {
		return escaped
	}
	return html.UnescapeString(escapeOrEntity)
}
