package kernel

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Request asks for cells to be run.
type Request struct {
	Declared
	Cells []Cell `json:"cells"`
	// Restart replaces the kernel first.
	Restart bool `json:"restart,omitempty"`
	// Allow is the user's consent to the project's own kernels, now and later.
	Allow bool `json:"allow,omitempty"`
}

// Submitted answers a [Request] of the user's.
type Submitted struct {
	// NeedsConsent is set if nothing was queued, because this kernel came with the project. Ask, and set Allow.
	NeedsConsent *Choice `json:"needsConsent,omitempty"`
}

// Submit queues the user's cells, and starts a kernel if there is none. One that cannot start shows in the [State].
func (n *Notebook) Submit(request Request) (Submitted, error) {
	at := n.location()
	if request.Allow {
		if err := n.manager.preferences.update(func(d decisions) { d.Allowed[at.Directory] = true }); err != nil {
			return Submitted{}, err
		}
	}
	choice, running := n.kernelFor(request)
	if choice != nil && !running && choice.comesWith(at.Directory) && !n.manager.allows(at.Directory) {
		return Submitted{NeedsConsent: choice}, nil
	}
	return Submitted{}, n.enqueue(request, choice, nil)
}

func (m *Manager) allows(directory string) bool {
	return m.preferences.read().Allowed[directory] || trustedInPi(m.config.AgentDir, directory)
}

// call is the agent's request, while it waits for it.
type call struct {
	Outcome
	pending int
	done    chan struct{}
}

// Outcome is how the agent's request went.
type Outcome struct {
	// Statuses has each run that began, by its id.
	Statuses map[string]RunStatus
	// Err says why the cells did not all get their turn, if that is not a cell's own failure.
	Err error
}

var (
	errInterrupted = errors.New("the user interrupted the kernel")
	errNoInput     = errors.New("a cell asked for input, which only the user can give")
)

// interruptTimeout is how long the agent waits for an interrupted cell's traceback.
const interruptTimeout = time.Second

// Run runs the agent's cells, in which input() fails, and waits for them. When ctx ends, they are interrupted.
func (n *Notebook) Run(ctx context.Context, request Request) (Outcome, error) {
	c := &call{Outcome: Outcome{Statuses: map[string]RunStatus{}}, done: make(chan struct{})}
	choice, _ := n.kernelFor(request)
	if err := n.enqueue(request, choice, c); err != nil {
		return Outcome{}, err
	}
	select {
	case <-c.done:
	case <-ctx.Done():
		n.mu.Lock()
		n.interrupt(context.Cause(ctx), func(r *run) bool { return r.call == c })
		n.mu.Unlock()
		select {
		case <-c.done:
		case <-time.After(interruptTimeout):
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	outcome := c.Outcome
	c.Statuses = map[string]RunStatus{} // a cell that ignores the interrupt will still write to it
	return outcome, nil
}

func (n *Notebook) enqueue(request Request, choice *Choice, c *call) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.queue())+len(request.Cells) > maxRuns {
		return refusal.Coded(refusal.ErrTooMany, "too-many-cells", "at most %d cells can wait to run", maxRuns)
	}
	if slices.ContainsFunc(request.Cells, func(cell Cell) bool { return cell.RunID == "" || cell.CellID == "" }) {
		return refusal.New(refusal.ErrInvalid, "each cell needs a runId and a cellId")
	}
	if request.Restart {
		n.stopKernel(errors.New("the kernel was restarted"))
	}
	for _, cell := range request.Cells {
		if n.byID[cell.RunID] == nil {
			n.addRun(&run{Cell: cell, call: c, status: Queued})
		}
	}
	if c != nil && c.pending == 0 {
		close(c.done)
	}
	if n.kernel == nil {
		n.startKernel(choice, request.Declared)
	}
	n.runNext()
	return nil
}

func (n *Notebook) addRun(r *run) {
	r.revision = n.changed()
	n.runs, n.byID[r.RunID] = append(n.runs, r), r
	if r.call != nil {
		r.call.pending++
	}
}

func (n *Notebook) queue() []*run {
	return slices.DeleteFunc(slices.Clone(n.runs), func(r *run) bool { return r.status != Queued })
}

// runNext begins the first queued run, if the kernel is idle.
func (n *Notebook) runNext() {
	next := slices.IndexFunc(n.runs, func(r *run) bool { return r.status == Queued })
	if next < 0 {
		n.manager.config.OnIdle()
	}
	if next < 0 || n.status() != Idle {
		return
	}
	n.current = n.runs[next]
	for _, earlier := range n.runs[:next] {
		if earlier.CellID == n.current.CellID && earlier.status != Dropped {
			n.edit(earlier, func(int) { earlier.status, earlier.outputs, earlier.Source = Dropped, outputs{}, "" })
		}
	}
	n.makeRoom()
	n.setStatus(n.current, Running)
	n.kernel.client.Execute(n.current.RunID, n.current.Source, n.current.call == nil)
}

func (n *Notebook) setStatus(r *run, status RunStatus) {
	n.edit(r, func(int) { r.status = status })
	c := r.call
	if c == nil {
		return
	}
	if status != Dropped {
		c.Statuses[r.RunID] = status
	}
	if !r.pending() {
		if c.pending--; c.pending == 0 {
			close(c.done)
		}
	}
}

// endCurrent ends the running cell, and goes on with the queue.
func (n *Notebook) endCurrent(status RunStatus) {
	ended := n.current
	n.current, n.prompt = nil, nil
	n.setStatus(ended, status)
	if status == Failed && !ended.MayFail {
		n.dropQueued(nil, func(r *run) bool { return r.call == ended.call })
	}
	n.runNext()
}

// dropQueued takes runs out of the queue. The agent is told the reason.
func (n *Notebook) dropQueued(reason error, which func(*run) bool) {
	for _, r := range n.runs {
		if !r.pending() || !which(r) {
			continue
		}
		if r.call != nil && r.call.Err == nil {
			r.call.Err = reason
		}
		if r.status == Queued {
			n.setStatus(r, Dropped)
		}
	}
}

func anyRun(*run) bool { return true }

// Interrupt stops the running cell, and empties the queue.
func (n *Notebook) Interrupt() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.interrupt(errInterrupted, anyRun)
}

func (n *Notebook) interrupt(reason error, which func(*run) bool) {
	n.dropQueued(reason, which)
	if r := n.current; r != nil && which(r) {
		if r.interruptWanted = true; r.begun {
			n.kernel.client.Interrupt()
		}
	}
	n.runNext()
}
