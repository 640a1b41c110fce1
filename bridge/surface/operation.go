package surface

import (
	"encoding/json"
	"fmt"

	"github.com/pi-easel/pi-easel/rpc"
)

// The two routes of the bridge.
const (
	PollPath   = "/api/data-canvas/ops"
	SettlePath = "/api/data-canvas/settle"
)

// Operation is one call, as the browser receives it.
type Operation struct {
	ID        string `json:"id"`
	SessionID string `json:"sessionId"`
	Op        string `json:"op"`
	Source    string `json:"source,omitempty"`
	Document  string `json:"document,omitempty"`
	Payload   any    `json:"payload" ts:"JsonObject | null"`
	// Directory is the session's folder. Only the agent's tools set it, and with it a page that shows another session
	// can perform the operation.
	Directory string `json:"directory,omitempty"`
	// EditID names an edit. For a tool's, it is the [rpc.ToolParams.EditID].
	EditID string `json:"editId,omitempty"`
	// Author is what each save that the page makes for this operation must name.
	Author string `json:"author,omitempty"`

	clientID string // set if only that browser may take it
	// isMovable lets the unseen page take it, and gives up early on a page that has gone.
	isMovable bool
	attempt   int       // how often it has been tried before
	silent    []*poller // those that have taken it and never answered
}

const (
	opReadSelection = "read-selection"
	opReadIdle      = "read-idle"
	opReadDocument  = "read-document"
	opOpen          = "open"
	opApply         = "apply"
	opInvoke        = "invoke"
	opCheckNotes    = "check-notes"
)

// Result is the browser's answer to an operation.
type Result struct {
	ID    string          `json:"id"`
	OK    bool            `json:"ok"`
	Value json.RawMessage `json:"value,omitempty"`
	Error struct {
		Code    string `json:"code"`
		Message string `json:"message"`
		Index   *int   `json:"index,omitempty"`
	} `json:"error,omitzero"`
	// Front has the paths of the documents on screen. It comes with the selection that is read for a message.
	Front []string `json:"front,omitempty"`
}

// Why a call failed. Each is the Reason of an [rpc.Error].
const (
	NotOpen     = "not-open"
	Undelivered = "undelivered"
	Refused     = "refused"
	Conflict    = "conflict"
	Aborted     = "aborted"
	Unknown     = "unknown"
)

func fail(code, format string, args ...any) error {
	return &rpc.Error{Reason: code, Message: code + ": " + fmt.Sprintf(format, args...)}
}

const maxErrorBytes = 8 << 10

func (r Result) err() error {
	if r.OK {
		return nil
	}
	code, message := r.Error.Code, cut(r.Error.Message, maxErrorBytes)
	switch code {
	case NotOpen, Undelivered, Conflict, Aborted, Unknown:
	default:
		code = Refused
	}
	if r.Error.Index != nil {
		message = fmt.Sprintf("ops[%d]: %s", *r.Error.Index, message)
	}
	return fail(code, "%s", message)
}
