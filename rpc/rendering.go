package rpc

// Methods for the entries that another extension draws itself: tool calls, custom messages and custom entries.
const (
	Renderable     = "render/available" // a notification from the extension: RenderableParams
	Render         = "render/entries"   // a request from the sidecar: RenderParams → Rendered
	RunningChanged = "render/changed"   // a notification from the extension that a running call looks different: Target
	RenderRunning  = "render/running"   // a request from the sidecar: Target → Rendered
)

// RenderableParams names entries that have a renderer. A tool call is named by the entry of its result.
type RenderableParams struct {
	Target
	EntryIDs []string `json:"entryIds"`
	// Outdated has earlier ones that may look different by now.
	Outdated []string `json:"outdated,omitempty"`
}

// RenderParams asks how some entries look.
type RenderParams struct {
	// File has the entries. Without it, they are those of the session that Pi has open.
	File     string   `json:"file,omitempty"`
	EntryIDs []string `json:"entryIds"`
}

// Rendered leaves out the entries for which no renderer shows anything.
type Rendered struct {
	Entries []RenderedEntry `json:"entries"`
}

// RenderedEntry is the lines that Pi's terminal shows for an entry. They may hold ANSI escapes.
type RenderedEntry struct {
	// EntryID is, for a running call, the session's leaf as the call began.
	EntryID string `json:"entryId"`
	// CallID is set for a tool call. IsMessage is set for a custom message, and neither for a custom entry.
	CallID    string   `json:"callId,omitempty"`
	IsMessage bool     `json:"isMessage,omitempty"`
	Folded    []string `json:"folded"`
	// Unfolded is absent if it is the same.
	Unfolded []string `json:"unfolded,omitempty"`
}
