package task

import (
	"context"
	"sync"
	"sync/atomic"
)

// counter counts what is under way. The zero value is ready to use.
type counter struct{ count atomic.Int32 }

// add counts one more, until done is called.
func (c *counter) add() (done func()) {
	c.count.Add(1)
	return func() { c.count.Add(-1) }
}

func (c *counter) any() bool { return c.count.Load() > 0 }

// broadcast wakes all who wait for something to happen again. The zero value is ready to use.
type broadcast struct {
	mu       sync.Mutex
	happened chan struct{}
}

// next returns a channel that wake closes.
func (b *broadcast) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.happened == nil {
		b.happened = make(chan struct{})
	}
	return b.happened
}

func (b *broadcast) wake() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.happened != nil {
		close(b.happened)
		b.happened = nil
	}
}

// lifetime is that of a store, and of the work that it does in the background.
type lifetime struct {
	ctx    context.Context
	cancel context.CancelFunc

	mu   sync.Mutex // keeps work from starting while end waits
	work sync.WaitGroup
}

func newLifetime() *lifetime {
	ctx, cancel := context.WithCancel(context.Background())
	return &lifetime{ctx: ctx, cancel: cancel}
}

// start runs work that end waits for. It reports false, and runs nothing, after the end.
func (l *lifetime) start(work func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hasEnded() {
		return false
	}
	l.work.Go(work)
	return true
}

func (l *lifetime) hasEnded() bool { return l.ctx.Err() != nil }

func (l *lifetime) end() {
	l.mu.Lock()
	l.cancel()
	l.mu.Unlock()
	l.work.Wait()
}
