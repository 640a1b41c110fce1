package main

import (
	"context"
	"sync"
	"time"
)

// pageGrace is how long the host waits for a page that is being opened or reloaded.
const pageGrace = time.Minute

// pushGrace is how long the host stays after a notification, so that a click on it finds the page.
const pushGrace = time.Hour

// lifetime decides when the host has nothing left to serve. It counts holds: one for each
// connection to the socket, and one while a page is open or expected.
type lifetime struct {
	wake chan struct{} // has a value when wait should look again

	mu       sync.Mutex
	holds    int
	pageOpen bool
	ended    bool
}

func newLifetime() *lifetime { return &lifetime{wake: make(chan struct{}, 1)} }

// hold keeps the host running until release is called. It reports false if the host is ending
// already; release must be called even then.
func (l *lifetime) hold() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holds++
	return !l.ended
}

func (l *lifetime) release() {
	l.mu.Lock()
	l.holds--
	l.mu.Unlock()
	l.recheck()
}

// holdFor keeps the host running for a while.
func (l *lifetime) holdFor(d time.Duration) {
	l.hold()
	time.AfterFunc(d, l.release)
}

// setPages takes the number of open pages. The last one to close may be reloading.
func (l *lifetime) setPages(count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch open := count > 0; {
	case open && !l.pageOpen:
		l.holds++
	case !open && l.pageOpen:
		time.AfterFunc(pageGrace, l.release)
	}
	l.pageOpen = count > 0
}

// recheck makes wait ask its busy function again. It never blocks.
func (l *lifetime) recheck() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// wait returns when there is no hold and nothing is busy, or when ctx ends. No hold succeeds afterwards.
func (l *lifetime) wait(ctx context.Context, busy func() bool) {
	for {
		idle := !busy()
		l.mu.Lock()
		ended := ctx.Err() != nil || idle && l.holds == 0
		l.ended = ended
		l.mu.Unlock()
		if ended {
			return
		}
		select {
		case <-l.wake:
		case <-ctx.Done():
		}
	}
}
