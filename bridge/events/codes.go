package events

import (
	"fmt"
	"strings"
)

// Level is how urgent a notice is.
type Level string

// The levels are Pi's own.
const (
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

// Code names the reason for a notice, a question, a failure or an unsaved conversation. The page words each in its own language.
type Code string

// The codes.
const (
	NotSent          Code = "not-sent"
	NotesReturned    Code = "notes-returned"
	SelectionDropped Code = "selection-dropped"
	PictureLeftOut   Code = "picture-left-out"
	SessionReopened  Code = "session-reopened"
	SessionBranched  Code = "session-branched"
	ResendFailed     Code = "resend-failed"
	CompactionFailed Code = "compaction-failed"
	CommandFailed    Code = "command-failed"
	PiKilled         Code = "pi-ended"
	PiCrashed        Code = "pi-crashed"
	FileLost         Code = "file-lost"
	FileNotWritten   Code = "file-not-written"
	DraftNotWritten  Code = "draft-not-written"
	ShellBypass      Code = "shell-bypass"
	MakeRoom         Code = "make-room"
)

var english = map[Code]string{
	NotSent:          "%s",
	NotesReturned:    "The message went without its notes. They are back in Easel's composer.",
	SelectionDropped: "%s",
	PictureLeftOut:   "A picture of the selection was left out, because this model's limit on images (%s) has been reached. The model gets the selection as text.",
	SessionReopened:  "Another Pi added to this session, so it was opened again.",
	SessionBranched: "Another Pi wrote to this session at the same time, so some turns are now on " +
		"another branch, where the model does not see them. The session's tree has them.",
	ResendFailed:     "Not sent (%v): %s",
	CompactionFailed: "%s",
	CommandFailed:    "!%s failed: %v",
	PiKilled:         "Pi did not stop, so it was ended. Send a message to go on.",
	PiCrashed:        "Pi ended unexpectedly (%s). Send again to go on.",
	FileLost:         "The session's file has been deleted or replaced. What you send from now on returns to the draft when Pi leaves the session.",
	FileNotWritten:   "Pi could not write to the session's file. The disk may be full.",
	DraftNotWritten:  "Easel cannot store what you have typed: %v",
	// A question's first line is its title.
	ShellBypass: "Run without other extensions?\nEasel cannot pass the command to this Pi's extensions, so a sandbox or a remote " +
		"shell will not apply. Type it in the terminal to use them. If you answer Yes, this Pi will not ask again.\n\n$ %s",
	MakeRoom: "End another session's background work?\nAs many sessions are running as the limit allows. To make room, " +
		"Easel would end the subagents and processes of this one: %s",
}

// English words the reason for the terminal, and for clients that do not know the code.
func (c Code) English(details ...any) string { return fmt.Sprintf(english[c], details...) }

// joinDetails is what the page puts after its own words for a code.
func joinDetails(details []any) string {
	texts := make([]string, len(details))
	for i, detail := range details {
		texts[i] = fmt.Sprint(detail)
	}
	return strings.Join(texts, ": ")
}
