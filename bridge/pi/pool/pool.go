// Package pool runs the Pi processes that Easel starts itself. It limits their number, starts each
// with the settings of its project's terminal, and ends those that are idle. It knows nothing of
// sessions.
//
// Its one mutex guards only bookkeeping. A caller reserves a slot, and starts the process outside it.
package pool

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Config is what a pool needs from the program around it.
type Config struct {
	Launch      Launcher
	Max         int
	IdleTimeout time.Duration
	AgentDir    string
	// Defaults start a worker in a project that has no terminal.
	Defaults Settings
	// TaskEnv is the environment of a worker whose folder is not its project.
	TaskEnv func(directory string) []string
	// OnIdle, which may be nil, is called in a goroutine of its own when [Pool.Busy] may have become false.
	OnIdle func()
}

// Pool is a sidecar's workers.
type Pool struct {
	config  Config
	running sync.WaitGroup // one for each process, from before its start until it has ended
	probes  chan struct{}  // holds one value for each probe that is running

	mu         sync.Mutex // guards all below, config.Defaults, config.Max, and the marked fields of each Worker
	workers    []*Worker
	reserved   int // slots whose process has not started
	terminals  []terminal
	extensions map[string][]string // the -e of each terminal that there has been, by its id
	overruled  map[terminalIn]bool // the trust that the user has saved since a terminal began
	closed     bool
}

// New starts nothing.
func New(config Config) *Pool {
	return &Pool{config: config, probes: make(chan struct{}, maxProbes), extensions: map[string][]string{}, overruled: map[terminalIn]bool{}}
}

// SetMax changes the limit on workers. Those that are running go on.
func (p *Pool) SetMax(workers int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.config.Max = workers
}

func (p *Pool) max() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.config.Max
}

// Close ends the workers, and waits until they have saved their replies.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	for _, w := range p.workers {
		w.stop(stopRequested)
	}
	p.mu.Unlock()
	p.running.Wait()
}

// Busy reports whether any worker has something running, or is about to start.
func (p *Pool) Busy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.reserved > 0 || slices.ContainsFunc(p.workers, func(w *Worker) bool { return w.activity != Idle })
}

func (p *Pool) signalIdle() {
	if p.config.OnIdle != nil {
		go p.config.OnIdle()
	}
}

// Slot is the right to start one worker. It is not safe for concurrent use.
type Slot struct {
	pool *Pool
	open bool
}

// TryReserve returns a free slot, or nil.
func (p *Pool) TryReserve() *Slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.reserved+len(p.counted()) >= p.config.Max {
		return nil
	}
	p.reserved++
	return &Slot{pool: p, open: true}
}

// Reserve returns a slot, first ending an idle worker if none is free. It ends a worker that has background work or
// processes only if mayEnd agrees for that worker's session.
func (p *Pool) Reserve(ctx context.Context, mayEnd func(sessionID string) bool) (*Slot, error) {
	for {
		if slot := p.TryReserve(); slot != nil {
			return slot, nil
		}
		evicted := p.evict()
		if evicted == nil {
			evicted = p.evictIfAgreed(mayEnd)
		}
		if evicted == nil {
			return nil, refusal.Coded(refusal.ErrTooMany, "too-many-sessions", "%d sessions are running already, which is the limit; "+
				"wait for one, stop one, or raise --max-workers (maxWorkers in the settings)", p.max())
		}
		if err := evicted.AwaitExit(ctx); err != nil {
			return nil, err
		}
	}
}

// Release gives up the slot, unless a worker has been started in it.
func (s *Slot) Release() {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.open {
		s.close()
		s.pool.signalIdle()
	}
}

func (s *Slot) close() {
	s.open = false
	s.pool.reserved--
}

// evict returns a worker that is stopping. If none is, it stops an idle one.
func (p *Pool) evict() *Worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.counted() {
		if w.stopReason != notStopped {
			return w
		}
	}
	chosen := p.firstToEvict(Idle)
	if chosen != nil {
		chosen.stop(stopIdle)
	}
	return chosen
}

// evictIfAgreed stops a worker that has only background work or processes. It asks without the lock.
func (p *Pool) evictIfAgreed(mayEnd func(sessionID string) bool) *Worker {
	p.mu.Lock()
	chosen, sessionID := p.firstToEvict(InBackground), ""
	if chosen != nil {
		sessionID = chosen.user.SessionID
	}
	p.mu.Unlock()
	if chosen == nil || !mayEnd(sessionID) {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if chosen.activity == Working { // a run has begun since the user agreed
		return nil
	}
	chosen.stop(stopIdle)
	return chosen
}

// firstToEvict chooses among the workers that do no more than the given activity. The pool is locked.
func (p *Pool) firstToEvict(atMost Activity) (chosen *Worker) {
	for _, w := range p.counted() {
		if w.activity <= atMost && (chosen == nil || w.evictsBefore(chosen)) {
			chosen = w
		}
	}
	return chosen
}

// counted lists the workers that take a slot.
func (p *Pool) counted() []*Worker {
	return slices.DeleteFunc(slices.Clone(p.workers), func(w *Worker) bool { return w.probe })
}
