package kernel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// instance is one kernel process, from the decision to start it. Its notebook's lock guards it.
type instance struct {
	choice      Choice
	completions map[string]chan<- jupyter.Message
	stop        context.CancelFunc
	ended       chan struct{}
}

// Choices lists the kernels that the notebook can have. The first is the one that would be started now.
func (n *Notebook) Choices(declared Declared) []Choice {
	at := n.location()
	return findChoices(at, declared, n.manager.env(at.Directory), n.manager.preferences.read().Kernels[at.Path])
}

// Choose remembers the user's choice of kernel, and shuts down any other.
func (n *Notebook) Choose(id string) error {
	if !slices.ContainsFunc(n.Choices(Declared{}), func(c Choice) bool { return c.ID == id }) {
		return refusal.Coded(refusal.ErrNotFound, "kernel-not-found", "there is no kernel %.200q", id)
	}
	path := n.location().Path
	if err := n.manager.preferences.update(func(d decisions) { d.Kernels[path] = id }); err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.kernel == nil || n.kernel.choice.ID != id {
		n.stopKernel(errors.New("the user chose another kernel"))
	}
	return nil
}

// Shutdown ends the kernel, with what it is running.
func (n *Notebook) Shutdown() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.stopKernel(errors.New("the kernel was shut down"))
}

// kernelFor is the kernel that a request would use, or nil, and whether that is the one that runs already.
func (n *Notebook) kernelFor(request Request) (choice *Choice, running bool) {
	n.mu.Lock()
	k := n.kernel
	n.mu.Unlock()
	if k != nil && !request.Restart {
		return &k.choice, true
	}
	choices := n.Choices(request.Declared)
	if len(choices) == 0 {
		return nil, false
	}
	return &choices[0], k != nil && k.choice.ID == choices[0].ID
}

func (n *Notebook) startKernel(choice *Choice, declared Declared) {
	if choice == nil {
		n.fail(noKernel(runtime.GOOS, n.at, declared))
		return
	}
	if n.manager.ctx.Err() != nil {
		n.fail(&Problem{Code: "shutting-down", Message: "Easel is shutting down."})
		return
	}
	ctx, stop := context.WithCancel(n.manager.ctx)
	k := &instance{choice: *choice, completions: map[string]chan<- jupyter.Message{}, stop: stop, ended: make(chan struct{})}
	n.kernel, n.problem = k, nil
	n.log.nextRevision()
	at, previous := n.at, n.previous
	n.manager.kernels.Go(func() {
		defer close(k.ended)
		if previous != nil {
			<-previous.ended // it may hold a GPU, a port or a lock that the cells are about to take
		}
		problem := n.serve(ctx, k, at)
		n.ifCurrent(k, func() { n.fail(problem) })
	})
}

// serve starts the kernel and handles its messages. It returns why the kernel is gone.
func (n *Notebook) serve(ctx context.Context, k *instance, at Location) *Problem {
	select {
	case n.manager.slots <- struct{}{}:
		defer func() { <-n.manager.slots }()
	default:
		return &Problem{Code: "too-many-kernels", Message: fmt.Sprintf("%d kernels are running, which is the limit. Shut down that of another notebook.", maxKernels)}
	}
	client, err := n.manager.start(ctx, k.choice.launch(at, n.manager.env(at.Directory)))
	if err != nil {
		return k.choice.startProblem(runtime.GOOS, at, err)
	}
	n.ifCurrent(k, func() {
		n.queue.client = client
		n.log.nextRevision()
		n.queue.runNext()
	})
	for message := range client.Messages() {
		n.ifCurrent(k, func() { n.handle(message) })
	}
	return &Problem{Code: "kernel-died", Message: fmt.Sprintf("The kernel died (%v). Its variables are gone; running a cell starts a new one.", client.Err())}
}

// ifCurrent calls do under the lock, unless the kernel has been stopped or replaced.
func (n *Notebook) ifCurrent(k *instance, do func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.kernel == k {
		do()
	}
}

func (n *Notebook) fail(problem *Problem) {
	n.stopKernel(problem)
	n.problem = problem
}

// stopKernel ends the kernel, if there is one, and the runs that wait for it.
func (n *Notebook) stopKernel(reason error) {
	if n.kernel != nil {
		n.kernel.stop()
		n.kernel, n.previous = nil, n.kernel
	}
	n.problem = nil
	n.log.nextRevision()
	n.queue.detach(reason)
}
