package rpc

import "encoding/json"

// Methods for the agents that a session's extensions run.
const (
	SubagentMessages = "subagent/messages" // a notification from the extension: SubagentMessagesParams
	SubagentStop     = "subagent/stop"     // a request from the sidecar: SubagentParams → null
)

// SubagentState is how far a [Subagent] has come.
type SubagentState string

// The states of a subagent.
const (
	SubagentQueued  SubagentState = "queued"
	SubagentRunning SubagentState = "running"
	SubagentDone    SubagentState = "done"
	SubagentFailed  SubagentState = "failed"
	SubagentStopped SubagentState = "stopped"
	// SubagentUnknown means that its parent's Pi ended before it did. Some packages' agents work on without one.
	SubagentUnknown SubagentState = "unknown"
)

// Active reports whether the subagent has yet to end.
func (s SubagentState) Active() bool { return s == SubagentQueued || s == SubagentRunning }

// Subagent is an agent that an extension runs for the session, whichever package that is.
type Subagent struct {
	ID    string        `json:"id"`
	Label string        `json:"label"`
	State SubagentState `json:"state"`
	// CallID is the tool call that started it, if one did, and EntryID the leaf as that call began.
	CallID  string `json:"callId,omitempty"`
	EntryID string `json:"entryId,omitempty"`
	// Step is the tool that it is using, with its main argument.
	Step string  `json:"step,omitempty"`
	Cost float64 `json:"cost,omitempty"`
	// File has its session, if that is saved.
	File string `json:"file,omitempty"`
	// Background says that no running call waits for it.
	Background bool `json:"background,omitempty"`
	CanStop    bool `json:"canStop,omitempty"`
}

// SubagentParams names a subagent.
type SubagentParams struct {
	Target
	ID string `json:"id"`
}

// SubagentMessagesParams has further messages of a subagent whose session is not saved.
type SubagentMessagesParams struct {
	Target
	ID string `json:"id"`
	// From is how many came before these.
	From     int               `json:"from"`
	Messages []json.RawMessage `json:"messages"`
}
