package documents

import (
	"fmt"
	"sync"
)

// Attempts keeps an edit from being made twice when a page takes it, falls silent, and another page is given it.
type Attempts struct {
	mu     sync.Mutex
	states map[Author]attemptState
}

type attemptState int

const (
	attemptBegun attemptState = iota + 1
	attemptWrote
	attemptRevoked
)

// Begin watches for an author's writes, until End is called.
func (a *Attempts) Begin(author Author) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.states == nil {
		a.states = map[Author]attemptState{}
	}
	a.states[author] = attemptBegun
}

// Revoke refuses an author's writes from now on, unless one has begun. It reports whether the author has written
// nothing, and never will.
func (a *Attempts) Revoke(author Author) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.states[author] == attemptBegun {
		a.states[author] = attemptRevoked
	}
	return a.states[author] == attemptRevoked
}

// End forgets an author, unless that has been revoked: its page may wake at any time.
func (a *Attempts) End(author Author) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.states[author] != attemptRevoked {
		delete(a.states, author)
	}
}

func (a *Attempts) admit(author Author) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch a.states[author] {
	case attemptRevoked:
		return fmt.Errorf("another page was given this edit, and the file may have %w", ErrConflict)
	case attemptBegun:
		a.states[author] = attemptWrote
	}
	return nil
}
