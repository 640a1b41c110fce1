package task

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"strings"
)

const briefingName = "briefing.txt"

// Briefing is what the model is yet to be told. Its file is apart from the record, so that a prompt waits for no lock.
type Briefing struct{ path string }

// Take returns hidden text for the next input, or nothing if the model knows all.
func (b Briefing) Take() string {
	text, err := os.ReadFile(b.path)
	if err != nil || os.Remove(b.path) != nil {
		return ""
	}
	return "<task>\n" + string(text) + "</task>"
}

func (b Briefing) add(text string) {
	untold, _ := os.ReadFile(b.path) // usually there is nothing
	if strings.Contains(string(untold), text) {
		return
	}
	if err := os.WriteFile(b.path, append(untold, text...), 0o600); err != nil {
		slog.Warn("the model will not be told about its task", "path", b.path, "error", err)
	}
}

// readyBriefing describes a folder that has just become ready.
func readyBriefing(project string, r *record) string {
	text := fmt.Sprintf("You are in a git worktree of your own, made from the project at %s with its uncommitted work. "+
		"Change files only here: the user brings your work back. Start any server on port %d, which is in $PORT. "+
		"Nothing that you started earlier is running.\n", quoted(project), r.Port)
	switch setup := r.Setup; {
	case setup.State == SetupDone:
		return text + "The set-up command " + quoted(setup.Command) + " has succeeded.\n"
	case setup.Output != "":
		return text + "The set-up command " + quoted(setup.Command) + " has failed. The user asks you to find the cause and " +
			"finish the set-up before anything else. Its output ends with: " + quoted(setup.Output) + "\n"
	}
	return text + "No set-up command has run, so the project's dependencies may not be installed here.\n"
}

func mergeBriefing(project string) string {
	return "The project's changes have been merged into your files, without git. A conflict in a text is between markers, with " +
		"your side first. A listed file that has none is binary, or one side has deleted it; compare it with the project's in " +
		quoted(project) + ", which you must not change. Keep what both sides meant.\n"
}

// quoted keeps a text from ending its line or the block.
func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}
