package task

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"unicode"
)

// briefingName is the file that has what the model is yet to be told. It is apart from the record, so that a prompt
// waits for no lock.
const briefingName = "briefing.txt"

// TakeBriefing returns hidden text for the next input, or nothing if the model knows all.
func (t *Task) TakeBriefing() string {
	text, err := os.ReadFile(t.file(briefingName))
	if err != nil || os.Remove(t.file(briefingName)) != nil {
		return ""
	}
	return "<task>\n" + string(text) + "</task>"
}

func (t *Task) tell(text string) {
	untold, _ := os.ReadFile(t.file(briefingName)) // usually there is nothing
	if strings.Contains(string(untold), text) {
		return
	}
	if err := os.WriteFile(t.file(briefingName), append(untold, text...), 0o600); err != nil {
		slog.Warn("the model will not be told about its task", "task", t.id, "error", err)
	}
}

// briefing describes a folder that has just become ready.
func (t *Task) briefing(r *record) string {
	text := fmt.Sprintf("You are in a git worktree of your own, made from the project at %s with its uncommitted work. "+
		"Change files only here: the user brings your work back. Start any server on port %d, which is in $PORT. "+
		"Nothing that you started earlier is running.\n", quoted(t.Project()), r.Port)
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

const maxBranchRunes = 40

// BranchName is a name for the branch of the task's first commit, from its session's title.
func (t *Task) BranchName(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(words, "-"))
	if len(name) == 0 {
		return "easel/task"
	}
	return "easel/" + strings.TrimSuffix(string(name[:min(len(name), maxBranchRunes)]), "-")
}
