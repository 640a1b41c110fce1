package task

import "sync"

// users counts the callers who are about to start a Pi in a task, and keeps them apart from whoever takes its folder
// away. The zero value is ready to use.
type users struct {
	mu sync.Mutex
	// blocked of all wait for the user's decision.
	all, blocked int
	isClosed     bool
}

func (u *users) add() (done func()) { return u.increment(&u.all) }

func (u *users) block() (done func()) { return u.increment(&u.blocked) }

func (u *users) increment(count *int) (done func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	*count++
	return func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		*count--
	}
}

func (u *users) anyUnblocked() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.all > u.blocked
}

// close keeps new users waiting until reopen is called. It reports false if there are some already.
func (u *users) close() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.isClosed = u.all == 0
	return u.isClosed
}

func (u *users) reopen() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.isClosed = false
}

func (u *users) isOpen() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return !u.isClosed
}
