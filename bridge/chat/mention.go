package chat

import (
	"fmt"
	"regexp"
	"strings"
)

// Mention stands for a selection at the front of the user's message. The name must hold no quote or line break.
func Mention(name string, count int, language string) string {
	unit := "elements"
	if strings.HasPrefix(language, "zh") {
		unit = "个元素"
	} else if count == 1 {
		unit = "element"
	}
	return fmt.Sprintf(`@"%s · %d %s"`, name, count, unit)
}

const mentionsPattern = `^(?:\s*@"[^"\n]* · \d+ (?:elements?|个元素)")+\s*`

var (
	leadingMentions = regexp.MustCompile(mentionsPattern)
	lineMentions    = regexp.MustCompile(`(?m)` + mentionsPattern)
	// unendedComments are the lines of notes that end without punctuation.
	unendedComments = regexp.MustCompile(`(?m)^(@"[^"\n]* · \d+ [^"\n]+" .*[\pL\pN])\n`)
)

// SeparateComments ends each note's comment with a semicolon, so that a message's notes can be read on one line.
func SeparateComments(text string) string {
	if !leadingMentions.MatchString(text) {
		return text
	}
	return unendedComments.ReplaceAllString(text, "$1;\n")
}

// TrimMentions leaves what the user typed. In a message with notes, each note's line starts with a mention.
func TrimMentions(text string) string {
	if !leadingMentions.MatchString(text) {
		return text
	}
	return lineMentions.ReplaceAllString(text, "")
}
