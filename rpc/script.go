package rpc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"

	"github.com/tidwall/gjson"
)

// ScriptVersion is the format of replay scripts. It stands in a script's first line.
const ScriptVersion = 1

// Step is one line of a replay script. Exactly one field is set.
type Step struct {
	Script  int             `json:"script,omitempty"`  // the format's version
	Pi      json.RawMessage `json:"pi,omitempty"`      // a message that Pi sends
	Sidecar json.RawMessage `json:"sidecar,omitempty"` // one that the sidecar must send
	Client  *ClientRequest  `json:"client,omitempty"`  // what a browser asks of the sidecar

	Line int `json:"-"`
}

// ClientRequest is a request that makes the sidecar speak to Pi, or that answers for a surface.
type ClientRequest struct {
	Method string          `json:"method"`
	Path   string          `json:"path"`
	Body   json.RawMessage `json:"body,omitempty"`
}

// ParseScript reads a script.
func ParseScript(script []byte) ([]Step, error) {
	var steps []Step
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(script, []byte("\ufeff"))) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		step := Step{Line: number}
		switch err := json.Unmarshal(line, &step); {
		case err != nil:
			return nil, fmt.Errorf("line %d: %w", number, err)
		case step.Script > ScriptVersion:
			return nil, fmt.Errorf("line %d: format %d needs a newer pi-easel", number, step.Script)
		case step.Script > 0:
		case step.Pi == nil && step.Sidecar == nil && step.Client == nil:
			return nil, fmt.Errorf(`line %d: expected "pi", "sidecar" or "client"`, number)
		default:
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return nil, fmt.Errorf("the script has no steps")
	}
	return steps, nil
}

// Recorder writes a script. A nil Recorder writes nothing.
type Recorder struct {
	mu  sync.Mutex
	out *json.Encoder
}

// NewRecorder starts a script.
func NewRecorder(w io.Writer) *Recorder {
	r := &Recorder{out: json.NewEncoder(w)}
	r.out.SetEscapeHTML(false)
	r.Record(Step{Script: ScriptVersion})
	return r
}

// Record adds a step. It leaves out the secret, whichever side sends it, and Pi's command line.
func (r *Recorder) Record(step Step) {
	if r == nil {
		return
	}
	step.Pi = replaceValue(step.Pi, "params.token", `""`)
	step.Sidecar = replaceValue(step.Sidecar, "params.token", `""`)
	step.Pi = replaceValue(step.Pi, "params.toolLimits", `{}`)
	step.Pi = replaceValue(step.Pi, "params.flags", `{}`)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.out.Encode(step); err != nil {
		slog.Warn("cannot record", "error", err)
	}
}

// replaceValue returns a copy of message with the value at path replaced, or message itself if it has no such value.
func replaceValue(message []byte, path, replacement string) []byte {
	value := gjson.GetBytes(message, path)
	if value.Index == 0 {
		return message
	}
	return slices.Concat(message[:value.Index], []byte(replacement), message[value.Index+len(value.Raw):])
}
