// Package rpc is the wire between Pi's extension and the sidecar: newline-delimited JSON-RPC 2.0.
//
// Its types define the protocol. scripts/generate writes sidecar/extension/protocol.ts from them.
package rpc

import "encoding/json"

// Version is exchanged at initialize. It rises only when a change would break the other side.
const Version = 1

// Requests from the extension.
const (
	Initialize      = "initialize"             // InitializeParams → InitializeResult
	OpenPage        = "page/open"              // OpenParams → Opened
	PreStep         = "agent/pre-step"         // PreStepParams → PreStepResult
	StepEnded       = "agent/step-ended"       // Target → null, once a steer that waited has been sent
	BeforeTool      = "agent/before-tool"      // BeforeToolParams → null, once the tool may run
	AfterTool       = "agent/after-tool"       // Call → null, once what the tool changed has been seen
	Claim           = "session/claim"          // ClaimParams → null, or why the session cannot be had
	SurfacePlan     = "surface/plan"           // ToolParams → Plan
	SurfaceTool     = "surface/tool"           // ToolParams → ToolResult
	SurfaceIsLive   = "surface/isLive"         // Target → bool
	SurfaceRead     = "surface/readSelections" // Call → selections
	SurfaceApply    = "surface/apply"          // ApplyParams → the page's result
	SurfaceRegister = "surface/register"       // RegisterParams → null
)

// Notifications from the extension. They are handled in the order sent.
const (
	SessionStarted = "session/started"        // Started
	SessionChanged = "session/changed"        // State
	SessionEntry   = "session/entry"          // Entry
	SessionEvent   = "session/event"          // Event
	SessionEnded   = "session/ended"          // Target
	SurfaceAbort   = "surface/abort"          // Call
	PreStepTimeout = "agent/pre-step-timeout" // PreStepTimeoutParams
)

// Requests from the sidecar. Each is answered after the notifications that it causes.
const (
	SendUserMessage = "sendUserMessage"   // Send → Sent
	SessionSync     = "session/sync"      // Target → null
	SessionAbort    = "session/abort"     // AbortParams → null
	SessionRename   = "session/rename"    // RenameParams → null
	SessionModel    = "session/configure" // ConfigureParams → null
	SessionCompact  = "session/compact"   // CompactParams → null
	SessionComplete = "session/complete"  // CompleteParams → Completion
	SessionNavigate = "session/navigate"  // NavigateParams → null
	SessionFork     = "session/fork"      // ForkParams → Forked
	SessionReopen   = "session/reopen"    // Target → null
	SessionLeave    = "session/leave"     // LeaveParams → null
	SessionWarn     = "session/warn"      // WarnParams → null
	SessionWithdraw = "session/withdraw"  // WithdrawParams → null
	SessionEntries  = "session/entries"   // Target → null; every entry is sent, now and from now on
	MeasureRequest  = "request/measure"   // Target → RequestSize
	ResizeImages    = "images/resize"     // ResizeParams → Resized
	ListCatalog     = "catalog/list"      // no params → Catalog
)

// InitializeParams introduces a Pi process.
type InitializeParams struct {
	Version int    `json:"version"` // if absent, the sidecar assumes its own version
	PID     int    `json:"pid"`
	Mode    string `json:"mode"` // Pi's mode: tui, rpc, json or print
	// StartedAt is when Pi started, in epoch milliseconds.
	StartedAt int64 `json:"startedAt,omitempty"`

	// Command starts another Pi like this one. Extension is the path from which this Pi loaded Easel.
	Command   []string `json:"command,omitempty"`
	Extension string   `json:"extension,omitempty"`
	// ToolLimits are those of Pi's command line, which workers keep to.
	ToolLimits ToolLimits `json:"toolLimits,omitzero"`
	// Flags are the rest of Pi's command line that workers take.
	Flags Flags `json:"flags,omitzero"`

	// Token and Port carry the secret and the address over a restart of the sidecar.
	Token string `json:"token,omitempty"`
	Port  int    `json:"port,omitempty"`
	// TokenSince is when the extension made or got the token, in epoch milliseconds.
	TokenSince int64 `json:"tokenSince,omitempty"`
}

// ToolLimits are Pi's flags that limit the model's tools.
type ToolLimits struct {
	Tools          []string `json:"tools,omitzero"` // absent without --tools; an empty list allows none
	ExcludeTools   []string `json:"excludeTools,omitempty"`
	NoTools        bool     `json:"noTools,omitempty"`
	NoBuiltinTools bool     `json:"noBuiltinTools,omitempty"`
	NoMCP          bool     `json:"noMcp,omitempty"`
}

// Flags are arguments for another Pi. Their paths are absolute.
type Flags struct {
	// Extensions has what each -e names, apart from Easel.
	Extensions []string `json:"extensions,omitempty"`
	// Model has the flags that choose a model. A stored session keeps its own instead.
	Model []string `json:"model,omitempty"`
	// Other has all the others but those that name a session, a mode or a prompt, or that limit tools.
	Other []string `json:"other,omitempty"`
}

// InitializeResult says where the page is.
type InitializeResult struct {
	Version int    `json:"version"`
	URL     string `json:"url"`
	// Recording asks for every entry, even those in the session's file, so that the script can be replayed without it.
	Recording bool `json:"recording,omitempty"`
}

// OpenParams asks for the page.
type OpenParams struct {
	// LinkOnly starts no browser.
	LinkOnly bool `json:"linkOnly,omitempty"`
	// QR asks for the link as a QR code, and starts no browser.
	QR bool `json:"qr,omitempty"`
}

// Opened says whether a browser was started. If not, the user needs the link.
type Opened struct {
	Opened bool `json:"opened"`
	// SessionID goes in the link. The extension adds the token itself, which keeps the token out of recordings.
	SessionID string `json:"sessionId"`
	// QR is the code and its caption, as lines for a terminal. It holds the token, so a recording sidecar makes none.
	QR []string `json:"qr,omitempty"`
}

// Target names a session by Pi's own id.
type Target struct {
	SessionID string `json:"sessionId"`
}

// Session is the id, from any params that embed a Target.
func (t Target) Session() string { return t.SessionID }

// Started announces the one session that a connection holds. It is repeated after a reload.
type Started struct {
	State
	Cwd        string `json:"cwd"`
	SessionDir string `json:"sessionDir,omitempty"`
	Created    int64  `json:"created"`
	// Trusted says whether Pi loaded the project's own resources. It is absent if there are none.
	Trusted *bool `json:"trusted,omitempty"`
	// RetryDelay is Pi's first pause before a retry, in milliseconds; each further one doubles, up to MaxRetryDelay.
	RetryDelay    int64 `json:"retryDelay,omitempty"`
	MaxRetryDelay int64 `json:"maxRetryDelay,omitempty"`
}

// State is all that can change about a session, sent whole whenever any of it does.
type State struct {
	Target
	File   string `json:"file,omitempty"`   // empty until Pi has written it
	LeafID string `json:"leafId,omitempty"` // the end of the active branch
	LastID string `json:"lastId,omitempty"` // the newest entry that Pi knows of

	Busy       bool     `json:"busy,omitempty"`
	Compacting bool     `json:"compacting,omitempty"`
	Queue      []Queued `json:"queue,omitempty"`
	Waiting    *Dialog  `json:"waiting,omitempty"`

	// What other extensions show. A worker's plain dialogs come over Pi's own RPC instead.
	Questions []Question   `json:"questions,omitempty"`
	Widgets   []Widget     `json:"widgets,omitempty"`
	Statuses  []StatusText `json:"statuses,omitempty"`

	// Subagents are the latest that this Pi has run in the session, oldest first.
	Subagents []Subagent `json:"subagents,omitempty"`
	// BusyPackages are those that say they have background work.
	BusyPackages []string `json:"busyPackages,omitempty"`
	// Processes counts those that a worker's tools have started, and that are still running.
	Processes int `json:"processes,omitempty"`

	Model          *ModelRef     `json:"model,omitempty"`
	Thinking       string        `json:"thinking,omitempty"`
	ThinkingLevels []string      `json:"thinkingLevels,omitempty"`
	Context        *ContextUsage `json:"context,omitempty"`
}

// Ways to deliver a prompt while Pi is running.
const (
	Steer    = "steer"
	FollowUp = "followUp"
)

// Queued is a prompt that waits for its turn.
type Queued struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Delivery string `json:"delivery" ts:"Delivery"`
}

// Dialog is the kind and title of an open dialog, as Pi reports them. See also [Question].
type Dialog struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
}

// ModelRef names a model.
type ModelRef struct {
	ProviderID string `json:"providerID"`
	ModelID    string `json:"modelID"`
}

// ContextUsage has no Tokens or Percent between a compaction and the next reply.
type ContextUsage struct {
	Tokens        *int64   `json:"tokens"`
	ContextWindow int64    `json:"contextWindow"`
	Percent       *float64 `json:"percent"`
}

// Entry is a line of a session that has no file to read it from.
type Entry struct {
	Target
	Entry json.RawMessage `json:"entry"`
}

// Types of an [Event].
const (
	ReplyStart = "reply_start" // Message, without content
	BlockSet   = "block"       // Index, and the Block as it starts or, for a tool call, ends
	BlockDelta = "delta"       // Index, Delta
	ToolOutput = "tool"        // CallID, and as Message the result so far
	Delivered  = "delivered"   // InputID: the next user message is that input
	Dequeued   = "dequeued"    // InputID: it has gone from the queue to the terminal's editor
	RunEnd     = "run_end"     // Pi will now retry, go on, or settle

	CompactionFailed = "compaction_failed" // Error
)

// Event is progress that is not in the session's entries yet.
type Event struct {
	Target
	Type    string          `json:"type"`
	Message json.RawMessage `json:"message,omitempty"`
	Index   int             `json:"index,omitempty"`
	Block   json.RawMessage `json:"block,omitempty"`
	Delta   string          `json:"delta,omitempty"`
	CallID  string          `json:"callId,omitempty"`
	InputID string          `json:"inputId,omitempty"`
	Error   string          `json:"error,omitempty"`
}

// Content is a block of text or a base64 image, as Pi takes them.
type Content struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Data     string `json:"data,omitempty"`
	MimeType string `json:"mimeType,omitempty"`
	// MaxBytes has the extension scale an image down until its Data is no longer than this.
	MaxBytes int `json:"maxBytes,omitempty"`
}

// Send is a prompt. Its InputID comes back in the pre-step, the queue and the Delivered event.
type Send struct {
	Target
	InputID  string    `json:"inputId"`
	Text     string    `json:"text"`
	Images   []Content `json:"images,omitempty" ts:"ImageContent[]"`
	Delivery string    `json:"delivery" ts:"Delivery"`
	// ImageNotes are those of [Resized]. They go in the hidden message.
	ImageNotes []string `json:"imageNotes,omitempty"`
}

// What Pi did with a prompt.
const (
	SentStarted  = "started"
	SentQueued   = "queued"
	SentHandled  = "handled"  // it was an extension's command
	SentDeferred = "deferred" // Pi is compacting and would lose it: send it again later
	// SentUnconfirmed means that Pi has done nothing with it yet. Another extension is holding it, or has taken it.
	SentUnconfirmed = "unconfirmed"
)

// Sent answers a [Send].
type Sent struct {
	Disposition string `json:"disposition" ts:"Disposition"`
}

// PreStepParams is one input from the user, or with no Text a run that has none.
type PreStepParams struct {
	Target
	InputID string    `json:"inputId"`
	Text    string    `json:"text"`
	Images  []Content `json:"images,omitempty" ts:"ImageContent[]"`
	// ImageSizes are the lengths of the input's images in base64. The sidecar's own prompts come without Images.
	ImageSizes []int `json:"imageSizes,omitempty"`
	// TextOnly says that the session's model cannot see images.
	TextOnly bool `json:"textOnly,omitempty"`
}

// PreStepTimeoutParams names an input that goes ahead without the answer to its pre-step.
type PreStepTimeoutParams struct {
	Target
	InputID string `json:"inputId"`
}

// PreStepResult is what the sidecar adds to the input.
type PreStepResult struct {
	// Tools turns the surface tools on.
	Tools   bool      `json:"tools,omitempty"`
	Mention string    `json:"mention,omitempty"`
	Images  []Content `json:"images,omitempty" ts:"ImageContent[]"`
	// Detail is stored with the message as it is. Its field "text" is the hidden message.
	Detail json.RawMessage `json:"detail,omitempty" ts:"Detail"`
	// Warning is for the user at the terminal.
	Warning string `json:"warning,omitempty"`
	// Refused stops the input and returns it to the editor. Taken stops it because the sidecar will send it again.
	Refused bool `json:"refused,omitempty"`
	Taken   bool `json:"taken,omitempty"`
}

// BeforeToolParams lets the sidecar record the project's files before a tool changes them.
type BeforeToolParams struct {
	Call
	Tool string `json:"tool"`
	// ReadOnly is the tool's own word that it changes nothing.
	ReadOnly bool `json:"readOnly,omitempty"`
	// Asked is when the tool began to wait, in milliseconds since 1970. It is zero if the tool does not wait.
	Asked int64 `json:"asked"`
	// Path is the file that Pi's edit or write is about to change, as that tool will read the path.
	Path string `json:"path,omitempty"`
}

// ClaimParams asks for a session file that Pi is about to open.
type ClaimParams struct {
	File string `json:"file"`
}

// AbortParams stops the run.
type AbortParams struct {
	Target
	// KeepEditor leaves the terminal's editor as it is; else Pi moves the queued prompts into it.
	KeepEditor bool `json:"keepEditor,omitempty"`
}

// WithdrawParams drops the inputs that Pi has neither queued nor started.
type WithdrawParams struct {
	Target
	InputIDs []string `json:"inputIds"`
}

// RenameParams names the session.
type RenameParams struct {
	Target
	Name string `json:"name"`
}

// ConfigureParams sets whichever of the two is given.
type ConfigureParams struct {
	Target
	Model    *ModelRef `json:"model,omitempty"`
	Thinking string    `json:"thinking,omitempty"`
}

// CompactParams compacts the context.
type CompactParams struct {
	Target
	Instructions string `json:"instructions,omitempty"`
}

// CompleteParams asks the session's model one question, outside the conversation.
type CompleteParams struct {
	Target
	System string `json:"system"`
	Prompt string `json:"prompt"`
}

// Completion is the model's answer.
type Completion struct {
	Text string `json:"text"`
}

// NavigateParams moves to an entry, or to just before it if it is a prompt, and records the move.
type NavigateParams struct {
	Target
	EntryID string `json:"entryId"`
	Revert  string `json:"revert,omitempty"` // the message that the move reverts
	From    string `json:"from,omitempty"`   // where undoing that leads, if not to the current leaf
}

// ForkParams copies the branch that ends at LeafID into a new file, without switching to it.
type ForkParams struct {
	Target
	LeafID string `json:"leafId"`
}

// Forked has no File if the branch holds no conversation.
type Forked struct {
	File string `json:"file,omitempty"`
}

// LeaveParams moves Pi to a new session, because another process writes this one.
type LeaveParams struct {
	Target
	Reason string `json:"reason"`
}

// WarnParams is for the user at the terminal.
type WarnParams struct {
	Target
	Message string `json:"message"`
}
