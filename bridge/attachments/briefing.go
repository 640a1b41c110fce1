package attachments

import (
	"fmt"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// Briefing tells the model what the files are that a message's text names. It is empty if there are none.
// It repeats their paths, because a prompt template may drop the text that follows its name.
func (s Store) Briefing(text string) string {
	var lines []string
	for _, path := range chat.AttachedPaths(text) {
		if !s.Holds(path) {
			continue
		}
		what := "no longer there"
		if facts, err := workspace.Describe(s.dir, path); err == nil {
			what = facts.Description
		}
		lines = append(lines, fmt.Sprintf("- %s: %s", path, what))
	}
	if len(lines) == 0 {
		return ""
	}
	return "The user attached these files. They lie outside the project; read them at these paths, and copy one before changing it. " +
		"surface_read reads a PDF or an .xlsx workbook.\n" + strings.Join(lines, "\n")
}
