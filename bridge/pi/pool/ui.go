package pool

import (
	"sync"

	"github.com/pi-easel/pi-easel/bridge/pi/worker"
)

// maxBacklog is far more than extensions show while a worker moves from one session to the next.
const maxBacklog = 1000

// uiRelay passes a worker's UI requests on in order, and keeps them while nobody receives them.
type uiRelay struct {
	mu       sync.Mutex
	receiver func(worker.UIRequest) // must not block
	backlog  []worker.UIRequest
}

func (r *uiRelay) deliver(request worker.UIRequest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.receiver != nil {
		r.receiver(request)
	} else if len(r.backlog) < maxBacklog {
		r.backlog = append(r.backlog, request)
	}
}

func (r *uiRelay) setReceiver(receiver func(worker.UIRequest)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.receiver = receiver; receiver != nil {
		for _, request := range r.backlog {
			receiver(request)
		}
		r.backlog = nil
	}
}
