package chat

import (
	"encoding/json"
	"errors"
	"strings"
)

// Roles of a [PiMessage]. Only the first two are also roles of a [Message].
const (
	RoleUser              = "user"
	RoleAssistant         = "assistant"
	RoleToolResult        = "toolResult"
	RoleBash              = "bashExecution"
	RoleCustom            = "custom"
	RoleBranchSummary     = "branchSummary"
	RoleCompactionSummary = "compactionSummary"

	// Pi has no message for these two: the mark that clients expect before a
	// compaction's summary, and the notice that stands for unreadable lines.
	RoleCompaction = "easel:compaction"
	RoleDamage     = "easel:damage"
)

// Stop reasons of a [PiMessage] that change how it is shown.
const (
	StopPending = "pending"
	StopToolUse = "toolUse"
	StopError   = "error"
	StopAborted = "aborted"
)

// Types of a [PiBlock].
const (
	BlockText     = "text"
	BlockThinking = "thinking"
	BlockImage    = "image"
	BlockToolCall = "toolCall"
)

// selectionType is the custom type of a message that carries a selection on its own.
const selectionType = "surface-selection"

// PiMessage is any of Pi's messages. Which fields are set depends on Role.
type PiMessage struct {
	Role      string    `json:"role"`
	Content   PiContent `json:"content"`
	Timestamp int64     `json:"timestamp"`
	// Stored is the time of the session entry that holds the message, if there is one yet.
	Stored int64 `json:"-"`

	Selection *PiSelection `json:"easelSelection,omitempty"` // user

	Provider     string  `json:"provider,omitempty"` // assistant
	Model        string  `json:"model,omitempty"`
	Usage        PiUsage `json:"usage,omitzero"`
	StopReason   string  `json:"stopReason,omitempty"`
	ErrorMessage string  `json:"errorMessage,omitempty"`

	ToolCallID  string          `json:"toolCallId,omitempty"` // tool result
	ToolName    string          `json:"toolName,omitempty"`
	IsError     bool            `json:"isError,omitempty"`
	DurationMs  float64         `json:"durationMs,omitempty"`
	Details     json.RawMessage `json:"details,omitempty"` // also custom
	NestedCalls struct {
		Calls []PiNestedCall `json:"calls"`
	} `json:"nestedCalls,omitzero"`

	Command   string `json:"command,omitempty"` // bash
	Output    string `json:"output,omitempty"`
	ExitCode  *int   `json:"exitCode,omitempty"`
	Cancelled bool   `json:"cancelled,omitempty"`
	// ExcludeFromContext marks a "!!command", which the model does not see.
	ExcludeFromContext bool `json:"excludeFromContext,omitempty"`

	CustomType string `json:"customType,omitempty"` // custom
	Display    bool   `json:"display,omitempty"`

	Summary string `json:"summary,omitempty"` // compaction, branch summary
}

// PiNestedCall is a call that a tool has made, as codemode does. Pi stores no output for it.
type PiNestedCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Status    string          `json:"status"` // ok, error or unfinished
	Error     string          `json:"error,omitempty"`
}

// PiSelection is the field that Easel adds to a user's message.
type PiSelection struct {
	Version    int           `json:"version"`
	Text       string        `json:"text,omitempty"` // for the model only
	Selections []Selection   `json:"selections,omitempty"`
	Viewed     *PiViewedFile `json:"viewed,omitempty"`
	Dropped    DropReason    `json:"dropped,omitempty"`
}

// PiViewedFile is the document that the panel showed when a message was sent. The extension gives the model Text only
// where Path differs from the last one, since only it sees which messages are left after a compaction or on a branch.
type PiViewedFile struct {
	Path string `json:"path"`
	Text string `json:"text,omitempty"` // empty if a selection in the same message names the file
}

// PiUsage is what one model call used. Reasoning is part of Output.
type PiUsage struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	Reasoning  float64 `json:"reasoning"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
	Cost       struct {
		Total float64 `json:"total"`
	} `json:"cost"`
}

// PiBlock is a piece of a message's content. Which fields are set depends on Type.
type PiBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Thinking  string          `json:"thinking,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Data      string          `json:"data,omitempty"`
	MimeType  string          `json:"mimeType,omitempty"`
}

// PiContent is a list of blocks, which Pi also writes as one bare string.
type PiContent []PiBlock

// UnmarshalJSON reads either form.
func (c *PiContent) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = PiContent{{Type: BlockText}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return Decode(data, (*[]PiBlock)(c))
}

// Text joins the text blocks.
func (c PiContent) Text() string {
	var texts []string
	for _, block := range c {
		if block.Type == BlockText {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Decode reads Pi's JSON and leaves out fields of an unexpected type: any extension can
// write a message, and one odd field must not hide the rest.
func Decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if _, odd := errors.AsType[*json.UnmarshalTypeError](err); odd {
		return nil
	}
	return err
}

// Visible reports whether m makes a message of its own.
func (m *PiMessage) Visible() bool {
	switch m.Role {
	case RoleUser, RoleAssistant, RoleBash, RoleBranchSummary, RoleCompaction, RoleCompactionSummary, RoleDamage:
		return true
	case RoleCustom:
		return m.Display
	}
	return false
}

// selection is what Easel has added to the message. It is empty if there is nothing.
func (m *PiMessage) selection() (added PiSelection) {
	if m.Selection != nil {
		return *m.Selection
	}
	if m.CustomType != selectionType || Decode(m.Details, &added) != nil {
		return PiSelection{}
	}
	return added
}

// tokens takes reasoning out of output, because clients add the two.
func (u PiUsage) tokens() Tokens {
	tokens := Tokens{Input: int64(u.Input), Output: int64(max(u.Output-u.Reasoning, 0)), Reasoning: int64(u.Reasoning)}
	tokens.Cache.Read, tokens.Cache.Write = int64(u.CacheRead), int64(u.CacheWrite)
	return tokens
}
