package session

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
)

// jobQueue runs a session's work that waits for Pi.
type jobQueue struct {
	queue  actor.Queue
	count  atomic.Int32 // running or waiting
	onDone func()       // called after each job, before its result is known
}

// add queues work after all other jobs, and returns a channel for its result. Work does not start once ctx has ended.
func (q *jobQueue) add(ctx context.Context, work func() error) <-chan error {
	job, result := q.newJob(ctx, work)
	q.queue.Push(job)
	return result
}

// addFirst queues work before all jobs that have not started.
func (q *jobQueue) addFirst(ctx context.Context, work func() error) {
	job, _ := q.newJob(ctx, work)
	q.queue.PushFront(job)
}

func (q *jobQueue) newJob(ctx context.Context, work func() error) (job func(), result chan error) {
	q.count.Add(1)
	result = make(chan error, 1)
	return func() {
		err := context.Cause(ctx)
		if err == nil {
			panicked := actor.CatchPanic(func() { err = work() })
			err = errors.Join(err, panicked)
		}
		q.count.Add(-1)
		q.onDone()
		result <- err
	}, result
}

func (q *jobQueue) len() int { return int(q.count.Load()) }

// runJob queues work and waits for it. It returns the zero value if ctx ends while the work is still running.
func runJob[T any](ctx context.Context, q *jobQueue, work func() (T, error)) (result T, err error) {
	var value T
	done := q.add(ctx, func() (err error) {
		value, err = work()
		return err
	})
	if err := awaitResult(ctx, done); err != nil {
		return result, err
	}
	return value, nil
}

func awaitResult(ctx context.Context, result <-chan error) error {
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
