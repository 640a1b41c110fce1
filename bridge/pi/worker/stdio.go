package worker

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/rpc"
)

// UIRequest is Pi's extension_ui_request.
type UIRequest struct {
	ID          string   `json:"id"`
	Method      string   `json:"method"`
	Title       string   `json:"title"`
	Message     string   `json:"message"`
	Options     []string `json:"options"`
	Placeholder string   `json:"placeholder"`
	Prefill     string   `json:"prefill"`
	Timeout     float64  `json:"timeout"` // milliseconds until Pi closes the dialog; zero for never
	NotifyType  string   `json:"notifyType"`

	StatusKey       string   `json:"statusKey"`
	StatusText      string   `json:"statusText"` // empty to remove it
	WidgetKey       string   `json:"widgetKey"`
	WidgetLines     []string `json:"widgetLines"` // empty to remove it
	WidgetPlacement string   `json:"widgetPlacement"`
	Text            string   `json:"text"`

	// These describe a [Retry], whose Message is the error.
	Attempt int   `json:"-"`
	Delay   int64 `json:"-"` // milliseconds
}

// The methods of a [UIRequest] that reach the page.
const (
	Notify  = "notify"
	Confirm = "confirm"
	Select  = "select"
	Input   = "input"
	Editor  = "editor"

	SetStatus     = "setStatus"
	SetWidget     = "setWidget"
	SetEditorText = "set_editor_text"

	// Retry stands for Pi's event of this name, which extensions do not hear.
	Retry = "auto_retry_start"
)

func (r UIRequest) isDialog() bool {
	return r.Method == Confirm || r.Method == Select || r.Method == Input || r.Method == Editor
}

// UIResponse answers a dialog. One of its last three fields is set.
type UIResponse struct {
	Type      string  `json:"type"`
	ID        string  `json:"id"`
	Value     *string `json:"value,omitempty"`
	Confirmed *bool   `json:"confirmed,omitempty"`
	Cancelled bool    `json:"cancelled,omitempty"`
}

type command struct {
	Type string `json:"type"`
}

// getState is asked only to see it answered: Pi reads its stdin once its extensions have started.
const getState = "get_state"

// Abort stops the run. It empties Pi's queue first, which in RPC mode would stay armed.
func (p *Process) Abort() error {
	return errors.Join(p.send(command{"clear_queue"}), p.send(command{"abort"}))
}

// Answer replies to a dialog.
func (p *Process) Answer(response UIResponse) error {
	response.Type = "extension_ui_response"
	return p.send(response)
}

func (p *Process) send(message any) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	return json.NewEncoder(p.stdin).Encode(message)
}

// maxUIRequest is above any dialog. Longer lines are events that the extension relays anyway.
const maxUIRequest = 4 << 20

func (p *Process) relay(output io.Reader, onUI func(UIRequest)) {
	lines, ready := bufio.NewReader(output), false
	for {
		line, err := rpc.ReadLine(lines, maxUIRequest)
		if err != nil && !errors.Is(err, rpc.ErrLineTooLong) {
			return
		}
		switch gjson.GetBytes(line, "type").Str {
		case "response":
			if !ready {
				ready, p.stuckOn = true, ""
				p.stderr.Reset() // warnings from the start do not explain a later crash
				close(p.ready)
			}
			if gjson.GetBytes(line, "command").Str == bash {
				p.relayShellResponse(line)
			}
		case "bash_execution_update":
			p.relayShellOutput(gjson.GetBytes(line, "delta").Str)
		case "extension_ui_request":
			var request UIRequest
			switch {
			case json.Unmarshal(line, &request) != nil:
			case request.isDialog() && !ready:
				p.stuckOn = request.Title
			default:
				onUI(request)
			}
		case Retry:
			retry := gjson.ParseBytes(line)
			onUI(UIRequest{Method: Retry, Message: retry.Get("errorMessage").Str, Attempt: int(retry.Get("attempt").Int()), Delay: retry.Get("delayMs").Int()})
		case "extension_error":
			onUI(UIRequest{Method: Notify, NotifyType: "error", Message: gjson.GetBytes(line, "error").Str})
		}
	}
}
