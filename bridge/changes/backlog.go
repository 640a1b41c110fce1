package changes

import "sync"

// backlog does work in the background, in order. The zero value is ready to use.
type backlog struct {
	mu   sync.Mutex
	last chan struct{} // closed once the latest work is done
}

func (b *backlog) add(work func()) {
	done := make(chan struct{})
	b.mu.Lock()
	previous := b.last
	b.last = done
	b.mu.Unlock()
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		work()
	}()
}

// wait returns once all that has been added so far is done.
func (b *backlog) wait() {
	b.mu.Lock()
	last := b.last
	b.mu.Unlock()
	if last != nil {
		<-last
	}
}
