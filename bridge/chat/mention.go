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

var leadingMentions = regexp.MustCompile(`^(?:\s*@"[^"\n]* · \d+ (?:elements?|个元素)")+\s*`)

// TrimMentions leaves what the user typed.
func TrimMentions(text string) string { return text[len(leadingMentions.FindString(text)):] }
