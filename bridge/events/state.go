package events

import "github.com/pi-easel/pi-easel/rpc"

// Status is what a session is doing, in the SDK's form.
type Status struct {
	Type    string `json:"type"`
	Attempt int    `json:"attempt,omitempty"`
	Message string `json:"message,omitempty"`
	Next    int64  `json:"next,omitempty"`
}

// The statuses that have no details.
var (
	Idle = Status{Type: "idle"}
	Busy = Status{Type: "busy"}
)

// State is what the page shows around a transcript. It is also the event that says that any of this has changed.
type State struct {
	SessionID      string            `json:"sessionID"`
	Status         Status            `json:"status"`
	Model          *rpc.ModelRef     `json:"model,omitempty"`
	Thinking       string            `json:"thinking,omitempty"`
	ThinkingLevels []string          `json:"thinkingLevels"`
	Queue          []QueuedPrompt    `json:"queue"`
	Compacting     bool              `json:"compacting"`
	Waiting        *rpc.Dialog       `json:"waiting,omitempty"`
	Context        *rpc.ContextUsage `json:"context,omitempty"`
	Untrusted      bool              `json:"untrusted"`
	Widgets        []rpc.Widget      `json:"widgets,omitempty"`
	Statuses       []rpc.StatusText  `json:"statuses,omitempty"`
	// Background is the work that goes on beside the conversation. Status is busy while there is any.
	Background []Background `json:"background"`
	// OnlyBackground says that Status is busy for no other reason.
	OnlyBackground bool `json:"onlyBackground,omitempty"`
	// MissingModel is the session's own model, if Pi no longer has it and Model is only Pi's fallback.
	MissingModel *rpc.ModelRef `json:"missingModel,omitempty"`
	// NextModel is what was chosen during a run, until the session has taken it on.
	NextModel *ModelChoice `json:"nextModel,omitempty"`
	// Slept is when the session's worker was ended for being idle, if no Pi has held it since.
	Slept int64 `json:"slept,omitempty"`
	// Unconfirmed are the prompts that Pi was given a while ago, and has neither queued nor started.
	Unconfirmed []QueuedPrompt `json:"unconfirmed,omitempty"`
	// Stuck is the kind of the session's Pi, if a Stop has not ended its run.
	Stuck string `json:"stuck,omitempty" ts:"HolderKind"`
	// UnsavedCode says why the conversation is not being saved, and Unsaved says it in English. UnsavedDetail is the cause that it mentions.
	UnsavedCode   Code   `json:"unsavedCode,omitempty" ts:"string"`
	Unsaved       string `json:"unsaved,omitempty"`
	UnsavedDetail string `json:"unsavedDetail,omitempty"`
}

// QueuedPrompt is a prompt that waits for its turn.
type QueuedPrompt struct {
	rpc.Queued
	Images []QueuedImage `json:"images,omitempty"`
}

// QueuedImage names an image of a prompt. Its content is fetched apart, since the state is sent whenever anything in it changes.
type QueuedImage struct {
	ID       string `json:"id"`
	Filename string `json:"filename,omitempty"`
}

// Background is a subagent that no call waits for, or a package that says it is at work.
type Background struct {
	ID    string            `json:"id"`
	Label string            `json:"label"`
	State rpc.SubagentState `json:"state"`
	// SessionID is set if it has a transcript.
	SessionID string `json:"sessionID,omitempty"`
}

// Subagent is an agent that an extension runs, or has run, for a session.
type Subagent struct {
	Background
	// MessageID and CallID name the tool call that started it, if one did.
	MessageID string `json:"messageID,omitempty"`
	CallID    string `json:"callID,omitempty"`
	// Step is the tool that it is using, with its main argument.
	Step    string  `json:"step,omitempty"`
	Cost    float64 `json:"cost,omitempty"`
	CanStop bool    `json:"canStop,omitempty"`
}

// Rendering is the lines that another extension draws in Pi's terminal for one of a session's entries.
type Rendering struct {
	// ID is the entry's.
	ID string `json:"id"`
	// With a CallID, it is that call of the message. With IsMessage, it is the message. Otherwise it follows the message.
	MessageID string `json:"messageID"`
	CallID    string `json:"callID,omitempty"`
	IsMessage bool   `json:"isMessage,omitempty"`
	// IsPartial marks a call's lines that hold only while it runs.
	IsPartial bool     `json:"isPartial,omitempty"`
	Folded    []string `json:"folded"`
	// Unfolded is absent if it is the same.
	Unfolded []string `json:"unfolded,omitempty"`
}

// ModelChoice is a model, a thinking level, or both.
type ModelChoice struct {
	Model    *rpc.ModelRef `json:"model,omitempty"`
	Thinking string        `json:"thinking,omitempty"`
}

// Question is another extension's dialog, in the SDK's form. It is also the event that says that it has opened.
type Question struct {
	ID          string        `json:"id"`
	SessionID   string        `json:"sessionID"`
	Questions   []QuestionAsk `json:"questions"`
	Kind        string        `json:"kind" ts:"QuestionKind"`
	Placeholder string        `json:"placeholder,omitempty"`
	Prefill     string        `json:"prefill,omitempty"`
	rpc.Wording
}

// QuestionAsk is the one thing that a [Question] asks.
type QuestionAsk struct {
	Question string           `json:"question"`
	Header   string           `json:"header"`
	Options  []QuestionOption `json:"options"`
	Custom   bool             `json:"custom"`
}

// QuestionOption is a possible answer.
type QuestionOption struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}
