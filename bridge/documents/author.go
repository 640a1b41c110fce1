package documents

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Author is who makes a write: one call of a session's agent or, if it is zero, the user.
type Author struct {
	SessionID string
	CallID    string
	// IsEdit says that the call is an edit, which can be undone apart from the rest of its turn.
	IsEdit bool
	// Attempt counts the pages that were given the same edit before. See [Attempts].
	Attempt int
}

// IsUser reports whether no call of an agent is behind the write.
func (a Author) IsUser() bool { return a == Author{} }

// Token is how a page names the author. It is empty for the user.
func (a Author) Token() string {
	switch {
	case a.IsUser():
		return ""
	case a.Attempt > 0:
		return fmt.Sprintf("edit:%s:%s:%d", a.SessionID, a.CallID, a.Attempt)
	case a.IsEdit:
		return "edit:" + a.SessionID + ":" + a.CallID
	}
	return "call:" + a.SessionID + ":" + a.CallID
}

// The ids become parts of files' names.
var tokenPattern = regexp.MustCompile(`^(call|edit):([\w-]{1,64}):([\w-]{1,64})(?::(\d))?$`)

// ParseAuthor is the inverse of [Author.Token].
func ParseAuthor(token string) (Author, error) {
	if token == "" {
		return Author{}, nil
	}
	parts := tokenPattern.FindStringSubmatch(token)
	if parts == nil {
		return Author{}, refusal.New(refusal.ErrInvalid, "%.80q is not an author; pass the one that came with the operation", token)
	}
	attempt, _ := strconv.Atoi(parts[4]) // zero if it is left out
	return Author{SessionID: parts[2], CallID: parts[3], IsEdit: parts[1] == "edit", Attempt: attempt}, nil
}
