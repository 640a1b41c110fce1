// Package chat is the model that every client sees, in the shapes of OpenCode's SDK,
// and the one conversion into it from Pi's session entries.
//
// A reply that is still streaming and the same reply read from disk both go through
// [Position.Convert], so they cannot differ.
package chat

import (
	"encoding/hex"
	"encoding/json"

	"github.com/google/uuid"
)

// Status is what a session is doing.
type Status string

// A session's status is Failed when its last reply ended in an error.
const (
	Idle    Status = "idle"
	Running Status = "running"
	Failed  Status = "error"
)

// Session describes one of Pi's sessions.
type Session struct {
	ID string `json:"id"`
	// ParentID is set if it is a subagent's.
	ParentID string `json:"parentID,omitempty"`
	// ForkOf is the session that it began as a copy of, which may have been deleted since.
	ForkOf string `json:"forkOf,omitempty"`
	// Project is the project that it belongs to, and Directory the folder that it works in.
	Project   string `json:"project"`
	Directory string `json:"directory"`
	// Task is set if that folder is a task's. It is the id of the task's first session.
	Task    string         `json:"task,omitempty"`
	Title   string         `json:"title"`
	Time    SessionTime    `json:"time"`
	Summary SessionSummary `json:"summary"`
	Status  Status         `json:"status"`
	Revert  *Revert        `json:"revert,omitempty"`
	Holder  *Holder        `json:"holder,omitempty"`
	// Draft is how the draft begins, in a session that has no messages yet.
	Draft string `json:"draft,omitempty"`
	// Empty is set for a new session that has no message, draft, name, pin, task or terminal.
	Empty bool `json:"empty,omitempty"`
}

// SessionTime is in epoch milliseconds, as is every time in this package.
type SessionTime struct {
	Created int64 `json:"created"`
	Updated int64 `json:"updated"`
	// Pinned and Archived are set while the session is.
	Pinned   int64 `json:"pinned,omitempty"`
	Archived int64 `json:"archived,omitempty"`
}

// SessionSummary totals a session over all its branches.
type SessionSummary struct {
	Title  string  `json:"title"`
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`

	// The SDK requires these. They stay zero: a list of sessions reads no checkpoints.
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
	Files     int `json:"files"`
}

// Revert names the first message that the next prompt will leave behind.
type Revert struct {
	MessageID string `json:"messageID"`
}

// Holder is the Pi process that writes a session.
type Holder struct {
	Kind string `json:"kind" ts:"HolderKind"` // "terminal" or "worker"
	PID  int    `json:"pid"`
	Here bool   `json:"here"` // connected to this sidecar
}

// MarshalJSON adds the fields that the SDK requires and Pi has no use for.
func (s Session) MarshalJSON() ([]byte, error) {
	type fields Session
	return json.Marshal(struct {
		fields
		Slug      string `json:"slug"`
		ProjectID string `json:"projectID"`
		Version   string `json:"version"`
	}{fields(s), s.ID, ProjectID(s.Project), "pi"})
}

// SessionID is the id under which a Pi session is served. Pi allows custom ids, which are
// unique only within a folder; those become a UUID derived from both.
func SessionID(directory, piID string) string {
	if len(piID) == len(uuid.Nil.String()) && uuid.Validate(piID) == nil {
		return piID
	}
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(directory+"\x00"+piID)).String()
}

// ProjectID is a stable id for a project folder.
func ProjectID(directory string) string {
	id := uuid.NewSHA1(uuid.NameSpaceURL, []byte(directory))
	return hex.EncodeToString(id[:8])
}
