package actor

import (
	"errors"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
)

// Queue runs jobs one at a time, in order. Its goroutine exists only while there are jobs, so a
// session that nobody uses costs none. The zero value is ready to use.
type Queue struct {
	mu      sync.Mutex
	jobs    []func()
	running bool
}

// Push adds a job after all others.
func (q *Queue) Push(job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job)
	q.start()
}

// PushFront adds a job before all that have not started.
func (q *Queue) PushFront(job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = slices.Insert(q.jobs, 0, job)
	q.start()
}

func (q *Queue) start() {
	if q.running {
		return
	}
	q.running = true
	go func() {
		for job := q.next(); job != nil; job = q.next() {
			_ = CatchPanic(job) // it has been logged
		}
	}()
}

func (q *Queue) next() (job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running = len(q.jobs) > 0; q.running {
		job, q.jobs[0] = q.jobs[0], nil
		q.jobs = q.jobs[1:]
	}
	return job
}

var errInternal = errors.New("internal error; see Easel's log")

// CatchPanic turns a panic into a logged error, so that a fault in one session does not end the others.
func CatchPanic(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = errInternal
		}
	}()
	work()
	return nil
}

// Go runs work in a new goroutine, and catches its panic.
func Go(work func()) {
	go func() { _ = CatchPanic(work) }() // it has been logged
}
