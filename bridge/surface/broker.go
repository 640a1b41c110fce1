package surface

import "github.com/pi-easel/pi-easel/bridge/kernel"

// Broker is the surface bridge of one sidecar. Each of its parts has its own state and its own lock.
type Broker struct {
	Queue   *Queue
	Modules *Modules
	Tools   *Tools
}

// NewBroker does no I/O. The kernels run the agent's notebook cells.
func NewBroker(kernels *kernel.Manager) *Broker {
	queue := &Queue{browsers: map[string]*browser{}}
	return &Broker{Queue: queue, Modules: &Modules{}, Tools: &Tools{queue: queue, kernels: kernels}}
}

// Session is the session that a call is for.
type Session struct {
	ID string
	// Directory is the folder that the session works in. Every file's path is confined to it.
	Directory string
}
