package kernel

import (
	"crypto/rand"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// queue gives a notebook's runs to its kernel, one at a time. The notebook's lock guards it.
type queue struct {
	log     *runLog
	onIdle  func()
	client  client // nil unless a kernel has answered
	current *run
	prompt  *Prompt
}

// add queues the cells that the log does not have yet. The call is nil for the user's.
func (q *queue) add(cells []Cell, c *call) {
	for _, cell := range cells {
		if q.log.byID[cell.RunID] != nil {
			continue
		}
		q.log.add(&run{Cell: cell, call: c, status: Queued})
		if c != nil {
			c.pending++
		}
	}
	if c != nil && c.pending == 0 {
		close(c.done)
	}
}

func (q *queue) length() int {
	return len(slices.DeleteFunc(slices.Clone(q.log.runs), func(r *run) bool { return r.status != Queued }))
}

// runNext begins the first queued run, if the kernel is idle.
func (q *queue) runNext() {
	next := slices.IndexFunc(q.log.runs, func(r *run) bool { return r.status == Queued })
	if next < 0 {
		q.onIdle()
	}
	if next < 0 || q.client == nil || q.current != nil {
		return
	}
	q.current = q.log.runs[next]
	for _, earlier := range q.log.runs[:next] {
		if earlier.CellID == q.current.CellID && earlier.status != Dropped {
			q.log.edit(earlier, func() {
				earlier.status, earlier.outputs, earlier.nextInput, earlier.Source = Dropped, outputs{}, nil, ""
			})
		}
	}
	q.log.makeRoom()
	q.setStatus(q.current, Running)
	q.client.Execute(q.current.RunID, q.current.Source, q.current.call == nil)
}

func (q *queue) setStatus(r *run, status RunStatus) {
	q.log.edit(r, func() { r.status = status })
	c := r.call
	if c == nil {
		return
	}
	if status != Dropped {
		c.Statuses[r.RunID] = status
	}
	c.AddedCode = c.AddedCode || r.nextInput != nil
	if !r.pending() {
		c.pending--
	}
	if c.pending == 0 {
		close(c.done)
	}
}

// follow takes the messages that say how far the running cell has come.
func (q *queue) follow(message jupyter.Message) {
	r := q.current
	field := func(name string) gjson.Result { return gjson.GetBytes(message.Content, name) }
	if count := int(field("execution_count").Int()); count > 0 && count != r.count {
		q.log.edit(r, func() { r.count = count })
	}
	switch message.Type {
	case "execute_input":
		r.begun = true
		if r.interruptWanted {
			q.client.Interrupt()
		}
	case "input_request":
		q.ask(Prompt{ID: rand.Text(), RunID: r.RunID, Text: field("prompt").Str, Password: field("password").Bool()})
	case "status":
		r.idle = field("execution_state").Str == "idle"
	case "execute_reply":
		r.reply = Failed
		if field("status").Str == "ok" {
			r.reply = Succeeded
		}
	}
	if r.idle && r.reply != "" {
		q.endCurrent(r.reply)
	}
}

// endCurrent ends the running cell, and goes on with the queue.
func (q *queue) endCurrent(status RunStatus) {
	ended := q.current
	q.current, q.prompt = nil, nil
	q.setStatus(ended, status)
	if status == Failed && !ended.MayFail {
		q.drop(nil, askedBy(ended.call))
	}
	q.runNext()
}

// drop takes runs out of the queue. The agent is told the reason.
func (q *queue) drop(reason error, which func(*run) bool) {
	for _, r := range q.log.runs {
		if !r.pending() || !which(r) {
			continue
		}
		if r.call != nil && r.call.Err == nil {
			r.call.Err = reason
		}
		if r.status == Queued {
			q.setStatus(r, Dropped)
		}
	}
}

func anyRun(*run) bool { return true }

func askedBy(c *call) func(*run) bool { return func(r *run) bool { return r.call == c } }

func (q *queue) interrupt(reason error, which func(*run) bool) {
	q.drop(reason, which)
	if r := q.current; r != nil && which(r) {
		r.interruptWanted = true
		if r.begun {
			q.client.Interrupt()
		}
	}
	q.runNext()
}

// detach ends every run, because the kernel is gone. The running cell keeps its outputs.
func (q *queue) detach(reason error) {
	q.client = nil
	q.drop(reason, anyRun)
	if q.current != nil {
		q.endCurrent(Failed)
	}
	q.onIdle()
}

// ask shows a cell's question to the user. Some kernels ask even when told that nobody can answer, as in the agent's runs.
func (q *queue) ask(prompt Prompt) {
	if c := q.current.call; c != nil {
		q.interrupt(errNoInput, askedBy(c))
		return
	}
	q.prompt = &prompt
	q.log.nextRevision()
	q.onIdle()
}

func (q *queue) answer(promptID, value string) error {
	prompt := q.prompt
	if prompt == nil || prompt.ID != promptID {
		return refusal.Coded(refusal.ErrConflict, "input-gone", "the cell is no longer waiting for that input")
	}
	q.prompt = nil
	q.client.Input(value)
	if prompt.Password {
		value = "········"
	}
	q.log.addOutput(q.current, output{stream: "stdout", text: prompt.Text + value + "\n"}, false)
	return nil
}
