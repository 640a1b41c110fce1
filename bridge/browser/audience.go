package browser

import (
	"sync"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

// audience is a tab's viewers, and the stream of pictures for those that are watching.
type audience struct {
	mu sync.Mutex
	// viewers has each one's size, which is zero while it is not watching.
	viewers  map[*Viewer]webpage.Size
	streamed *webpage.Page
}

func (a *audience) set(v *Viewer, size webpage.Size) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.viewers == nil {
		a.viewers = map[*Viewer]webpage.Size{}
	}
	a.viewers[v] = size
}

func (a *audience) remove(v *Viewer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.viewers, v)
}

func (a *audience) each(use func(*Viewer)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for v := range a.viewers {
		use(v)
	}
}

// publish reads the state under the lock, so that an older one cannot overtake a newer.
func (a *audience) publish(current func() TabState) {
	a.mu.Lock()
	defer a.mu.Unlock()
	state := current()
	for v := range a.viewers {
		v.outbox.addState(state)
	}
}

func (a *audience) show(picture []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for v, size := range a.viewers {
		if size.Width > 0 {
			v.outbox.setPicture(picture)
		}
	}
}

func (a *audience) isWatching() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.density() > 0
}

// density is that of the sharpest screen that is watching, or zero.
func (a *audience) density() (highest float64) {
	for _, size := range a.viewers {
		if size.Width > 0 {
			highest = max(highest, size.Density, 1)
		}
	}
	return highest
}

// stream begins anew with a page, which may be nil. Nothing is streamed while nobody is watching.
func (a *audience) stream(page *webpage.Page) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.streamed != nil {
		a.streamed.StopStream()
	}
	a.streamed = nil
	if density := a.density(); density > 0 && page != nil {
		a.streamed = page
		page.StartStream(density)
	}
}
