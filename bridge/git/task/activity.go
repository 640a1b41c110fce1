package task

import "sync"

// activity is what this process is doing with one task. The zero value is nothing.
type activity struct {
	mu sync.Mutex
	// steps counts those that hold the task's lock or wait for it, and preparing those that are making its folder.
	steps, preparing int
	// users counts the callers who are about to start a Pi in the task. blocked of them wait for the user instead.
	users, blocked int
	// isClosing is set while the folder is being taken away.
	isClosing bool
	// measuring is 1 while the work is being measured, and 2 if it is to be measured once more.
	measuring int
	running   *setupRun
	updated   chan struct{}
}

// count adds one to a counter of the activity's, until done is called.
func (a *activity) count(counter *int) (done func()) {
	a.do(func() { *counter++ })
	return func() { a.do(func() { *counter-- }) }
}

func (a *activity) do(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
}

func (a *activity) isBusy() (busy bool) {
	a.do(func() { busy = a.steps > 0 || a.running != nil || a.users > a.blocked })
	return busy
}

func (a *activity) isPreparing() (preparing bool) {
	a.do(func() { preparing = a.preparing > 0 })
	return preparing
}

func (a *activity) setup() (run *setupRun) {
	a.do(func() { run = a.running })
	return run
}

// close keeps new users away until reopen is called. It reports false if there are some already.
func (a *activity) close() (closed bool) {
	a.do(func() {
		closed = a.users == 0
		a.isClosing = closed
	})
	return closed
}

func (a *activity) reopen() { a.do(func() { a.isClosing = false }) }

func (a *activity) isOpen() (open bool) {
	a.do(func() { open = !a.isClosing })
	return open
}

// nextUpdate returns a channel that wake closes.
func (a *activity) nextUpdate() (updated <-chan struct{}) {
	a.do(func() {
		if a.updated == nil {
			a.updated = make(chan struct{})
		}
		updated = a.updated
	})
	return updated
}

func (a *activity) wake() {
	a.do(func() {
		if a.updated != nil {
			close(a.updated)
			a.updated = nil
		}
	})
}
