package attention

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

const (
	maxExcerptRunes = 240
	// maxScanned is how many bytes of a text are looked at for its excerpt.
	maxScanned = 8 << 10
)

var (
	terminalEscape = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]_][^\a\x1b]*(\a|\x1b\\))`)
	// markdownMarks matches a fence, the mark of a heading or a quote, and a span of code, strong text or a link.
	markdownMarks = regexp.MustCompile("(?m)^```.*$|^(?:#{1,6}|>) +|`([^`\n]+)`|\\*\\*`?([^*`\n]+)`?\\*\\*|\\[([^]\n]+)]\\([^)\n]*\\)")
)

// excerpt is the start of a text, on one line and without a terminal's escapes.
func excerpt(text string) string {
	words := strings.FieldsFunc(terminalEscape.ReplaceAllString(head(text), ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	})
	return shorten(strings.Join(words, " "), maxExcerptRunes)
}

// errorExcerpt is the excerpt of an error. Where that ends in a provider's JSON, it has the message in that instead.
func errorExcerpt(text string) string {
	if at := strings.IndexByte(text, '{'); at >= 0 && gjson.Valid(text[at:]) {
		body := gjson.Parse(text[at:])
		if message := cmp.Or(body.Get("error.message").Str, body.Get("message").Str); message != "" {
			text = text[:at] + message
		}
	}
	return excerpt(text)
}

func withoutMarkdown(text string) string { return markdownMarks.ReplaceAllString(head(text), "$1$2$3") }

func head(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxScanned)], "")
}

func shorten(text string, maxRunes int) string {
	if runes := []rune(text); len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return text
}
