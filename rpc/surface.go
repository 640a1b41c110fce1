package rpc

import "encoding/json"

// Call names a surface request, so that it can be aborted.
type Call struct {
	Target
	CallID string `json:"callId"`
}

// ToolParams is the model's call of a surface tool.
type ToolParams struct {
	Call
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	// EditID is stored with the result of an edit, so that the page finds the edit's card in the transcript.
	EditID string `json:"editId,omitempty"`
	Turn   Turn   `json:"turn,omitzero"`
	// Approved is the plan that Pi's guards have let through. The call is refused if it would now do anything else.
	Approved *Plan `json:"approved,omitempty"`
}

// Plan is what a call of a surface tool would do, in the terms of Pi's own tools.
type Plan struct {
	// Document is the one that the call is for.
	Document string `json:"document,omitempty"`
	// Writes has the absolute path of each file that it would write.
	Writes []string `json:"writes,omitempty"`
	// Run is set if it would run code.
	Run Run `json:"run,omitzero"`
}

// Run is code, and the program that runs it.
type Run struct {
	Program string `json:"program"`
	Code    string `json:"code"`
	// NeedsConsent says that the program came with the project, and that the user has not yet allowed it.
	NeedsConsent bool `json:"needsConsent,omitempty"`
}

// Turn describes the user's message that the agent is working on.
type Turn struct {
	// Began is the message's time, in milliseconds since 1970.
	Began int64 `json:"began"`
	// Selected has the path of each selection and note that it carried.
	Selected []string `json:"selected,omitempty"`
	// Edited is when one of Pi's tools that can change files last ended in this turn, in the same unit.
	Edited int64 `json:"edited,omitempty"`
}

// ToolResult goes to the model.
type ToolResult struct {
	Content []Content `json:"content"`
	// IsError marks a failure that has more to show than its message.
	IsError bool `json:"isError,omitempty"`
}

// ApplyParams is another extension's edit.
type ApplyParams struct {
	Call
	Source string          `json:"source"`
	Ops    json.RawMessage `json:"ops" ts:"Operation[]"`
}

// RegisterParams adds a browser module.
type RegisterParams struct {
	ID         string `json:"id"`
	ModulePath string `json:"modulePath"`
}
