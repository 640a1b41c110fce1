package checkpoint

import "strings"

// Reason says why an undo leaves a file as it is.
type Reason string

// The reasons. Records store these values.
const (
	TooLarge    Reason = "too-large"
	TooMany     Reason = "too-many"
	NoCopy      Reason = "no-copy"
	BadName     Reason = "bad-name"
	Ignored     Reason = "ignored"
	Mixed       Reason = "mixed"
	Older       Reason = "older"
	Dropped     Reason = "dropped"
	Changed     Reason = "changed"
	Undone      Reason = "undone"
	Redone      Reason = "redone"
	NameTaken   Reason = "name-taken"
	InTheWay    Reason = "in-the-way"
	ReadOnly    Reason = "read-only"
	MayHold     Reason = "may-hold"
	OriginStays Reason = "origin-stays"
	MovedOnly   Reason = "moved-only"
	NotListed   Reason = "not-listed"
	OtherHunks  Reason = "other-hunks"
	NoFolder    Reason = "no-folder"
	Failed      Reason = "failed"
)

var sentences = map[Reason]string{
	TooLarge:    "It is larger than 16 MB, so no copy was kept.",
	TooMany:     "The turn changed too many files to keep a copy of each.",
	NoCopy:      "No exact copy of it could be kept.",
	BadName:     "Its name is not valid UTF-8.",
	Ignored:     "Git ignored it before the turn, so no copy was kept.",
	Mixed:       "Your own edits to it cannot be separated from the agent's.",
	Older:       "It is older than the turn, and where it came from is not known.",
	Dropped:     "Its copy was dropped to make room for newer ones.",
	Changed:     "It has changed since.",
	Undone:      "It has been undone already.",
	Redone:      "It has been redone already.",
	NameTaken:   "Another file has its old name now.",
	InTheWay:    "Something else is at {} now.",
	ReadOnly:    "You cannot write in the folder {}.",
	MayHold:     "It may hold what was in {}, which cannot be restored. To undo it anyway, undo this file alone.",
	OriginStays: "It was moved here from {}, which cannot be restored.",
	MovedOnly:   "It is back in its place, but no copy was kept from before it was edited.",
	NotListed:   "It is not among these changes.",
	OtherHunks:  "A later turn has changed its hunks. Look at them again.",
	NoFolder:    "The session's folder is not there.",
	Failed:      "The undo failed: {}.",
}

// Sentence words the reason for the user. Some reasons have a detail, such as another file's path.
func (r Reason) Sentence(detail string) string { return strings.Replace(sentences[r], "{}", detail, 1) }
