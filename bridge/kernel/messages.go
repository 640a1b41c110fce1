package kernel

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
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
	r := n.log.byID[message.ParentID]
	if r == nil || r.status == Dropped {
		return
	}
	n.log.takeOutput(r, message)
	if r == n.queue.current {
		n.queue.follow(message)
	}
	if r == n.queue.current && message.Type == "execute_reply" {
		n.endWhenSilent(r)
	}
}

func (n *Notebook) endWhenSilent(r *run) {
	k, revision := n.kernel, r.revision
	time.AfterFunc(idleTimeout, func() {
		n.ifCurrent(k, func() {
			switch {
			case n.queue.current != r:
			case r.revision == revision:
				n.queue.endCurrent(r.reply)
			default:
				n.endWhenSilent(r)
			}
		})
	})
}

// Answer gives the running cell its input. As in Jupyter, the outputs then show the question and the answer.
func (n *Notebook) Answer(promptID, value string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.queue.answer(promptID, value)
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
		n.queue.client.Complete(id, code, cursor)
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
