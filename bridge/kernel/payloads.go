package kernel

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
)

// NextInput is code that a run asks to have put into the notebook, as IPython's %load does. It is not run.
type NextInput struct {
	Text string `json:"text"`
	// Replace means that it takes the place of the cell's source. Otherwise it is a new cell below.
	Replace bool `json:"replace,omitempty"`
}

// takePayloads handles what an execute_reply asks of the front end, in the way that JupyterLab does: help for a pager,
// as from "len?", becomes an output.
func (l *runLog) takePayloads(r *run, reply jupyter.Message) {
	if reply.Skipped > 0 {
		l.addOversized(r, reply)
		return
	}
	for _, payload := range gjson.GetBytes(reply.Content, "payload").Array() {
		switch payload.Get("source").Str {
		case "page":
			if o, err := parseOutput("display_data", json.RawMessage(payload.Raw)); err == nil {
				l.addOutput(r, o, false)
			}
		case "set_next_input":
			l.setNextInput(r, NextInput{Text: payload.Get("text").Str, Replace: payload.Get("replace").Bool()})
		}
	}
}

func (l *runLog) setNextInput(r *run, input NextInput) {
	if len(input.Text) > maxTextBytes {
		notice := fmt.Sprintf("[Easel did not put this code into the notebook, because it is larger than %d MB.]\n", maxTextBytes>>20)
		l.addOutput(r, output{stream: "stderr", text: notice}, false)
		return
	}
	l.edit(r, func() { r.nextInput = &input })
}
