package chat

import "encoding/json"

// Agent is the name of the only agent: Pi has no others.
const Agent = "pi"

// Message is one bubble of a transcript.
type Message struct {
	Info  Info   `json:"info"`
	Parts []Part `json:"parts"`

	// Ended is when the model stopped writing a reply, which is when its tools start.
	Ended int64 `json:"-"`
}

// Kind tells apart the messages that neither the user nor the model wrote.
type Kind string

// Ordinary messages have no kind.
const (
	KindBash          Kind = "bash"
	KindCustom        Kind = "custom"
	KindCompaction    Kind = "compaction"
	KindBranchSummary Kind = "branch-summary"
	KindDamage        Kind = "damage"
)

// Info is a message without its content.
type Info struct {
	ID        string      `json:"id"`
	SessionID string      `json:"sessionID"`
	Role      string      `json:"role" ts:"Role"`
	Kind      Kind        `json:"kind,omitempty"`
	Time      MessageTime `json:"time"`
	Agent     string      `json:"agent"`

	Model      *ModelRef   `json:"model,omitempty"` // of a user message
	Selections []Selection `json:"selections,omitempty"`
	// SelectionDropped is set if the message went without whatever was selected.
	SelectionDropped DropReason `json:"selectionDropped,omitempty"`
	*Assistant
}

// MessageTime has no Completed while a reply streams or its tools run.
type MessageTime struct {
	Created   int64 `json:"created"`
	Completed int64 `json:"completed,omitempty"`
}

// Assistant is the rest of an assistant message's info.
type Assistant struct {
	ParentID   string  `json:"parentID"`
	ModelID    string  `json:"modelID"`
	ProviderID string  `json:"providerID"`
	Mode       string  `json:"mode"`
	Path       Path    `json:"path"`
	Cost       float64 `json:"cost"`
	Tokens     Tokens  `json:"tokens"`
	Finish     string  `json:"finish,omitempty"`
	Error      *Error  `json:"error,omitempty"`
	Summary    bool    `json:"summary,omitempty"` // clients read any value as a compaction
}

// ModelRef names a model.
type ModelRef struct {
	ProviderID string `json:"providerID"`
	ModelID    string `json:"modelID"`
}

// Path is where a reply ran.
type Path struct {
	Cwd  string `json:"cwd"`
	Root string `json:"root"`
}

// Tokens counts one model call.
type Tokens struct {
	Input     int64 `json:"input"`
	Output    int64 `json:"output"`
	Reasoning int64 `json:"reasoning"`
	Cache     struct {
		Read  int64 `json:"read"`
		Write int64 `json:"write"`
	} `json:"cache"`
}

// Names of an [Error].
const (
	AbortedError = "MessageAbortedError"
	APIError     = "APIError"
	UnknownError = "UnknownError"
)

// Error is why a reply or a session failed.
type Error struct {
	Name string    `json:"name"`
	Data ErrorData `json:"data"`
}

// ErrorData is the body of an [Error].
type ErrorData struct {
	Message     string `json:"message"`
	IsRetryable bool   `json:"isRetryable"`
	// Cause is set for a provider's error of a known kind.
	Cause string `json:"cause,omitempty" ts:"'quota' | 'login' | 'rate-limit' | 'context' | 'image' | 'connection'"`
}

// Selection records what a mention stands for, so that a click on it can select the same again.
// It is stored in Pi's sessions.
type Selection struct {
	Mention  string   `json:"mention"`
	Surface  string   `json:"surface"`
	Document string   `json:"document"` // the name that the user saw
	Path     string   `json:"path"`
	Elements []string `json:"elements"`
	// Place is the part of the document that it was made in, such as a page of a running app.
	Place string `json:"place,omitempty"`
	// Original is absent in the sessions of earlier releases, and where it was too large to keep.
	Original *Original `json:"original,omitempty"`
	// Note is its number, if it was sent as a note.
	Note int `json:"note,omitempty"`
	// Snapshot says that Path names no document that could be opened.
	Snapshot bool `json:"snapshot,omitempty"`
	// Content is the selection itself if it is of no file, such as a quote, so that a revert can bring it back.
	Content json.RawMessage `json:"content,omitempty" ts:"PromptSelection"`
}

// Original is what a page needs to find a mention's content again, once its ids name something else.
type Original struct {
	// Elements are the selection as its surface published it.
	Elements []json.RawMessage `json:"elements" ts:"{ id: string; type: string; [field: string]: unknown }[]"`
	Anchor   json.RawMessage   `json:"anchor,omitempty" ts:"unknown"`
}

// DropReason says why the selection could not be read for a message. It is stored in Pi's sessions.
type DropReason string

// The sidecar gives the first two reasons, and the extension the others.
const (
	PageTimedOut    DropReason = "page-timeout"
	PageFailed      DropReason = "page-error"
	SidecarTimedOut DropReason = "sidecar-timeout"
	SidecarFailed   DropReason = "sidecar-error"
)

// Types of a [Part].
const (
	PartText       = "text"
	PartReasoning  = "reasoning"
	PartTool       = "tool"
	PartFile       = "file"
	PartStepStart  = "step-start"
	PartStepFinish = "step-finish"
	PartCompaction = "compaction"
)

// Part is a piece of a message. Which fields are set depends on Type.
type Part struct {
	ID        string `json:"id"`
	SessionID string `json:"sessionID"`
	MessageID string `json:"messageID"`
	Type      string `json:"type"`
	Deferred  bool   `json:"deferred,omitempty"`

	Text *string `json:"text,omitempty"` // text, reasoning
	Time *Span   `json:"time,omitempty"`

	Mime     string  `json:"mime,omitempty"` // file
	Filename string  `json:"filename,omitempty"`
	URL      *string `json:"url,omitempty"`

	CallID string     `json:"callID,omitempty"` // tool
	Tool   string     `json:"tool,omitempty"`
	State  *ToolState `json:"state,omitempty"`

	Reason string   `json:"reason,omitempty"` // step-finish
	Cost   *float64 `json:"cost,omitempty"`
	Tokens *Tokens  `json:"tokens,omitempty"`

	Auto *bool `json:"auto,omitempty"` // compaction
}

// Span has no End while it lasts.
type Span struct {
	Start int64 `json:"start"`
	End   int64 `json:"end,omitempty"`
}

// Statuses of a [ToolState], in order.
const (
	ToolPending   = "pending"
	ToolRunning   = "running"
	ToolCompleted = "completed"
	ToolError     = "error"
)

// ToolState is a tool call together with its result.
type ToolState struct {
	Status string `json:"status" ts:"ToolStatus"`
	// Input is Pi's arguments, plus the names that OpenCode's cards read: filePath, oldString, newString.
	Input  json.RawMessage `json:"input" ts:"JsonObject | null"`
	Raw    *string         `json:"raw,omitempty"` // pending
	Title  *string         `json:"title,omitempty"`
	Output *string         `json:"output,omitempty"`
	Error  *string         `json:"error,omitempty"`
	// Metadata is the result's details, plus diff (unified), exit, interrupted, and output while it runs.
	Metadata    json.RawMessage `json:"metadata,omitempty" ts:"JsonObject"`
	Time        *Span           `json:"time,omitempty"`
	Attachments []Part          `json:"attachments,omitempty" ts:"FilePart[]"`
	// Calls are those that the tool has made itself. They have no output.
	Calls []Part `json:"calls,omitempty" ts:"ToolPart[]"`
}
