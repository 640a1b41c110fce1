package kernel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/trust"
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
	if err := n.recordConsent(request); err != nil {
		return Submitted{}, err
	}
	choice, needsConsent := n.allowedKernel(request)
	if needsConsent {
		return Submitted{NeedsConsent: choice}, nil
	}
	return Submitted{}, n.enqueue(request, choice, nil)
}

// Program is what would run a request's cells, and whether the user has yet to allow it.
func (n *Notebook) Program(request Request) (program string, needsConsent bool) {
	choice, needsConsent := n.allowedKernel(request)
	if choice == nil { // the run will fail, and say how to install one
		return python, false
	}
	return choice.Program, needsConsent
}

func (n *Notebook) recordConsent(request Request) error {
	if !request.Allow {
		return nil
	}
	return n.manager.preferences.update(func(d decisions) { d.Allowed[n.manager.config.ProjectOf(n.location().Directory)] = true })
}

// allowedKernel is the kernel that a request would use, or nil. One that came with the project needs consent to start.
func (n *Notebook) allowedKernel(request Request) (choice *Choice, needsConsent bool) {
	directory := n.location().Directory
	project := n.manager.config.ProjectOf(directory)
	choice, running := n.kernelFor(request)
	return choice, choice != nil && !running && (choice.comesWith(directory) || choice.comesWith(project)) && !n.manager.allows(project)
}

func (m *Manager) allows(project string) bool {
	trusted := trust.Saved(m.config.AgentDir, project)
	return m.preferences.read().Allowed[project] || trusted != nil && *trusted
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
	// Kernel is the one that took the cells, if there is any.
	Kernel *Choice
	// AddedCode means that a run has asked for a [NextInput].
	AddedCode bool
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
	if err := n.recordConsent(request); err != nil {
		return Outcome{}, err
	}
	choice, needsConsent := n.allowedKernel(request)
	if needsConsent {
		return Outcome{}, fmt.Errorf("%s came with the project, and the user has not allowed it to run", choice.Program)
	}
	if err := n.enqueue(request, choice, c); err != nil {
		return Outcome{}, err
	}
	select {
	case <-c.done:
	case <-ctx.Done():
		n.mu.Lock()
		n.queue.interrupt(context.Cause(ctx), askedBy(c))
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
	if n.queue.length()+len(request.Cells) > maxRuns {
		return refusal.Coded(refusal.ErrTooMany, "too-many-cells", "at most %d cells can wait to run", maxRuns)
	}
	if slices.ContainsFunc(request.Cells, func(cell Cell) bool { return cell.RunID == "" || cell.CellID == "" }) {
		return refusal.New(refusal.ErrInvalid, "each cell needs a runId and a cellId")
	}
	if request.Restart {
		n.stopKernel(errors.New("the kernel was restarted"))
	}
	n.queue.add(request.Cells, c)
	if n.kernel == nil {
		n.startKernel(choice, request.Declared)
	}
	if c != nil && n.kernel != nil {
		c.Kernel = &n.kernel.choice
	}
	n.queue.runNext()
	return nil
}

// Interrupt stops the running cell, and empties the queue.
func (n *Notebook) Interrupt() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.queue.interrupt(errInterrupted, anyRun)
}
