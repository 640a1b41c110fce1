package kernel

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

const (
	// idleTimeout ends a run that has its reply and no further output. A kernel that publishes faster than we read
	// drops messages, and the one that says "idle" may be among them.
	idleTimeout = 4 * time.Second
	// completionTimeout allows for the first completion, for which IPython loads its parser.
	completionTimeout = 10 * time.Second
)

// handle takes one message from the current kernel. Output goes to the run that caused it, even if that is over.
func (n *Notebook) handle(message jupyter.Message) {
	if waiting := n.kernel.completions[message.ParentID]; waiting != nil && message.Type == "complete_reply" {
		delete(n.kernel.completions, message.ParentID)
		waiting <- message
	}
	r := n.byID[message.ParentID]
	if r == nil || r.status == Dropped {
		return
	}
	switch message.Type {
	case "stream", "display_data", "execute_result", "error":
		n.addOutput(r, message)
	case "update_display_data":
		if o, err := parseOutput("display_data", message.Content); err == nil {
			n.updateDisplays(o)
		}
	case "clear_output":
		if r.outputs.clearPending = gjson.GetBytes(message.Content, "wait").Bool(); !r.outputs.clearPending {
			n.edit(r, func(int) { r.outputs.clear() })
		}
	default:
		if r == n.current {
			n.follow(r, message)
		}
	}
}

func (n *Notebook) addOutput(r *run, message jupyter.Message) {
	// A traceback is kept after a cut, since it says why the run ended. Nothing else is worth decoding then.
	isFirstError := message.Type == "error" && !r.outputs.hasError
	if r.outputs.cut && !r.outputs.clearPending && !isFirstError {
		return
	}
	o, err := parseOutput(message.Type, message.Content)
	if err != nil {
		slog.Debug("dropped a kernel's output", "type", message.Type, "error", err)
		return
	}
	n.updateDisplays(o)
	room := maxNotebookBytes - n.bytes
	n.edit(r, func(revision int) {
		o.revision = revision
		if r.outputs.add(o, room); isFirstError && r.outputs.cut && o.size() <= pieceBytes {
			r.outputs.push(o)
		}
		r.outputs.hasError = r.outputs.hasError || isFirstError
	})
}

// updateDisplays gives o's content to every output that has its display id, in any cell.
func (n *Notebook) updateDisplays(o output) {
	for _, r := range n.runs {
		if o.displayID != "" && r.outputs.displays(o.displayID) {
			room := maxNotebookBytes - n.bytes
			n.edit(r, func(revision int) {
				o.revision = revision
				r.outputs.update(o, room)
			})
		}
	}
}

// follow takes the messages that say how far the running cell has come.
func (n *Notebook) follow(r *run, message jupyter.Message) {
	content := gjson.ParseBytes(message.Content)
	if count := int(content.Get("execution_count").Int()); count > 0 && count != r.count {
		n.edit(r, func(int) { r.count = count })
	}
	switch message.Type {
	case "execute_input":
		if r.begun = true; r.interruptWanted {
			n.kernel.client.Interrupt()
		}
	case "input_request":
		n.ask(r, Prompt{ID: rand.Text(), RunID: r.RunID, Text: content.Get("prompt").Str, Password: content.Get("password").Bool()})
	case "status":
		r.idle = content.Get("execution_state").Str == "idle"
	case "execute_reply":
		if r.reply = Failed; content.Get("status").Str == "ok" {
			r.reply = Succeeded
		}
		n.endWhenSilent(r)
	}
	if r.idle && r.reply != "" {
		n.endCurrent(r.reply)
	}
}

func (n *Notebook) endWhenSilent(r *run) {
	k, revision := n.kernel, r.revision
	time.AfterFunc(idleTimeout, func() {
		n.ifCurrent(k, func() {
			switch {
			case n.current != r:
			case r.revision == revision:
				n.endCurrent(r.reply)
			default:
				n.endWhenSilent(r)
			}
		})
	})
}

// ask shows a cell's question to the user. Some kernels ask even when told that nobody can answer, as in the agent's runs.
func (n *Notebook) ask(r *run, prompt Prompt) {
	if r.call != nil {
		n.interrupt(errNoInput, func(other *run) bool { return other.call == r.call })
		return
	}
	n.prompt = &prompt
	n.changed()
	n.manager.config.OnIdle()
}

// Answer gives the running cell its input. As in Jupyter, the outputs then show the question and the answer.
func (n *Notebook) Answer(promptID, value string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	prompt, r := n.prompt, n.current
	if prompt == nil || prompt.ID != promptID {
		return refusal.Coded(refusal.ErrConflict, "input-gone", "the cell is no longer waiting for that input")
	}
	n.prompt = nil
	n.kernel.client.Input(value)
	if prompt.Password {
		value = "········"
	}
	room := maxNotebookBytes - n.bytes
	n.edit(r, func(revision int) {
		r.outputs.add(output{stream: "stdout", text: prompt.Text + value + "\n", revision: revision}, room)
	})
	return nil
}

// Completion is what can stand between two places in the code, which count code points.
type Completion struct {
	Matches []string `json:"matches"`
	Start   int      `json:"cursor_start"`
	End     int      `json:"cursor_end"`
}

// Complete asks the kernel what can be typed at the cursor. It finds nothing unless the kernel is idle.
func (n *Notebook) Complete(ctx context.Context, code string, cursor int) (Completion, error) {
	completion := Completion{Matches: []string{}, Start: cursor, End: cursor}
	id, reply := rand.Text(), make(chan jupyter.Message, 1)
	n.mu.Lock()
	k, idle := n.kernel, n.status() == Idle
	if idle {
		k.completions[id] = reply
		k.client.Complete(id, code, cursor)
	}
	n.mu.Unlock()
	if !idle {
		return completion, nil
	}
	defer n.ifCurrent(k, func() { delete(k.completions, id) })
	select {
	case message := <-reply:
		return completion, json.Unmarshal(message.Content, &completion)
	case <-k.ended:
	case <-ctx.Done():
	case <-time.After(completionTimeout):
	}
	return completion, nil
}
