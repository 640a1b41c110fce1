package session

import (
	"context"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Session is everything that this process knows about one session id.
type Session struct {
	ctx      context.Context // ends when the sidecar does
	services *Services
	id       string
	inbox    queue // the owner's
	changes  queue

	// The rest is the owner's.
	events  event.Publisher // set with the session's folder, before anything is published
	shown   event.State     // as last published
	waiters []*waiter
	blank   *chat.Session // set if it was created here, until a Pi has written it
	// leftUnwritten is set if its terminal has left it without having written it, so that it is not listed.
	leftUnwritten *chat.Session
	trashed       bool // deleted here, which the watcher has yet to notice

	holder      *Binding     // the Pi that may write it
	worker      *pool.Worker // from its launch, before it is the holder, until it has left
	reservation *time.Timer  // ends the lease of a terminal that asked for the session and did not come
	slept       int64

	changeCount int // running or waiting
	prompts     prompts
	questions   []*question
	screen      screen
	shell       shell
}

// ID is the id under which clients know the session.
func (s *Session) ID() string { return s.id }

func (s *Session) setDirectory(directory string) { s.events = s.publisher(directory) }

// publisher may be called from any goroutine.
func (s *Session) publisher(directory string) event.Publisher {
	return event.Publisher{Feed: s.services.Feed, SessionID: s.id, Directory: directory}
}

// do has the owner run work, and waits for it. The owner itself must not call it.
func (s *Session) do(work func()) {
	failed := make(chan error, 1)
	s.inbox.push(func() { failed <- contain(work) })
	if err := <-failed; err != nil {
		panic(err) // the caller would go on with results that were never set
	}
}

// ask is do for work that has a result.
func ask[T any](s *Session, work func() T) (result T) {
	s.do(func() { result = work() })
	return result
}

// after has the owner run work after a delay.
func (s *Session) after(delay time.Duration, work func()) *time.Timer {
	return time.AfterFunc(delay, func() { s.inbox.push(work) })
}

type waiter struct {
	binding *Binding
	done    func() bool
	result  chan error
}

var errEnded = refusal.Coded(refusal.ErrConflict, "pi-left", "Pi left this session before it had finished")

// await waits until done, which the owner calls after each change of state, reports true.
// It fails if Pi leaves the session first.
func (b *Binding) await(ctx context.Context, done func() bool) error {
	s, w := b.session, &waiter{binding: b, done: done, result: make(chan error, 1)}
	s.inbox.push(func() {
		s.waiters = append(s.waiters, w)
		s.wakeWaiters()
	})
	select {
	case err := <-w.result:
		return err
	case <-ctx.Done():
		s.do(func() { s.waiters = slices.DeleteFunc(s.waiters, func(other *waiter) bool { return other == w }) })
		return context.Cause(ctx)
	}
}

func (s *Session) wakeWaiters() {
	s.waiters = slices.DeleteFunc(s.waiters, func(w *waiter) bool {
		switch {
		case w.done():
			w.result <- nil
		case w.binding.ended:
			w.result <- errEnded
		default:
			return false
		}
		return true
	})
}
