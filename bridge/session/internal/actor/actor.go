// Package actor keeps state on one goroutine.
//
// A [State] hands out its value only to functions that it runs on its [Loop]. So code that has the
// value is on the loop, and code that has only the State cannot touch the value. A function on the
// loop must not wait for the loop: it may call Post, but not Do, [Ask] or [Await].
package actor

import (
	"context"
	"slices"
	"time"
)

// Loop is the goroutine on which the functions of one or more states run, one at a time and in order.
type Loop struct {
	queue     Queue
	afterEach func()
	waiters   []func() (done bool)
}

// NewLoop returns a loop that calls afterEach after each function, before anyone learns that the function has run.
func NewLoop(afterEach func()) *Loop { return &Loop{afterEach: afterEach} }

func (l *Loop) run(work func()) {
	work()
	l.afterEach()
	l.waiters = slices.DeleteFunc(l.waiters, func(isDone func() bool) bool { return isDone() })
}

// After runs work on the loop after a delay. If cancel is called on the loop first, work does not run.
func (l *Loop) After(delay time.Duration, work func()) (cancel func()) {
	cancelled := false
	timer := time.AfterFunc(delay, func() {
		l.queue.Push(func() {
			if !cancelled {
				l.run(work)
			}
		})
	})
	return func() {
		cancelled = true
		timer.Stop()
	}
}

// State is a value that belongs to a loop. It is safe for concurrent use.
type State[T any] struct {
	loop  *Loop
	value *T
}

// Own gives a value to a loop.
func Own[T any](loop *Loop, value *T) State[T] { return State[T]{loop, value} }

// Post runs work on the loop, and does not wait for it.
func (s State[T]) Post(work func(*T)) {
	s.loop.queue.Push(func() { s.loop.run(func() { work(s.value) }) })
}

// Do runs work on the loop, and waits for it.
func (s State[T]) Do(work func(*T)) {
	failed := make(chan error, 1)
	s.loop.queue.Push(func() {
		failed <- CatchPanic(func() { s.loop.run(func() { work(s.value) }) })
	})
	if err := <-failed; err != nil {
		panic(err) // the caller would go on with results that were never set
	}
}

// Ask is Do for work that has a result.
func Ask[T, R any](s State[T], work func(*T) R) (result R) {
	s.Do(func(value *T) { result = work(value) })
	return result
}

// Await calls check on the loop, now and after each later function, until it reports done or ctx ends.
func Await[T, R any](ctx context.Context, s State[T], check func(*T) (result R, done bool)) (result R, err error) {
	results := make(chan R, 1)
	s.Post(func(value *T) {
		s.loop.waiters = append(s.loop.waiters, func() bool {
			result, done := check(value)
			if done {
				results <- result
			}
			return done || ctx.Err() != nil
		})
	})
	select {
	case result = <-results:
		return result, nil
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
}

// Sleep waits, and reports false if ctx ended first.
func Sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
