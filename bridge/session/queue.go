package session

import (
	"errors"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
)

// queue runs jobs one at a time, in order. Its goroutine exists only while there are jobs, so a
// session that nobody uses costs none.
type queue struct {
	mu      sync.Mutex
	jobs    []func()
	running bool
}

// push adds a job after all others.
func (q *queue) push(job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job)
	q.start()
}

// pushFront adds a job before all that have not started.
func (q *queue) pushFront(job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = slices.Insert(q.jobs, 0, job)
	q.start()
}

func (q *queue) start() {
	if q.running {
		return
	}
	q.running = true
	go func() {
		for job := q.next(); job != nil; job = q.next() {
			_ = contain(job) // it has been logged
		}
	}()
}

func (q *queue) next() (job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running = len(q.jobs) > 0; q.running {
		job, q.jobs[0] = q.jobs[0], nil
		q.jobs = q.jobs[1:]
	}
	return job
}

var errInternal = errors.New("internal error; see Easel's log")

// contain turns a panic into a logged error, so that a fault in one session does not end the others.
func contain(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = errInternal
		}
	}()
	work()
	return nil
}

// background runs work in a new goroutine.
func background(work func()) {
	go func() { _ = contain(work) }() // it has been logged
}
