// Package lease decides which Pi may write a session, and gets the session a worker when it has no Pi.
//
// The lease's file is written and removed only on the session's loop, so that a claim cannot land
// after its Pi has left.
package lease

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
)

// Config is what the lease of one session needs.
type Config struct {
	SessionID string
	Registry  registry.Registry
	Pool      *pool.Pool
	// Describe finds the session, without waiting for its loop.
	Describe func() (history.Summary, error)
	// ServeWorker speaks to a new worker's extension; see [pool.Request].
	ServeWorker func(*pool.Worker)
	// AskToRelease asks another sidecar to end its idle worker.
	AskToRelease func(ctx context.Context, owner registry.Instance, sessionID string) error
	// OnScreen reports whether a page shows the session.
	OnScreen func() bool
	// Asker is the id of the terminal whose client last changed the session.
	Asker func() string
	// AskToMakeRoom asks the user whether another session's worker may be ended, with its background work.
	AskToMakeRoom func(ctx context.Context, otherID string) bool

	// OnUI receives what other extensions show in the session's worker. It is called on the loop.
	OnUI func(worker.UIRequest)
	// OnWorkerGone is called on the loop once a worker is no longer the session's.
	OnWorkerGone func()
}

// request describes the Pi that would open the session.
func (c Config) request(stored history.Summary) pool.Request {
	args := []string{"--session", stored.Path}
	if stored.Path == "" {
		args = []string{"--session-id", c.SessionID}
	}
	return pool.Request{Project: stored.Project, Directory: stored.Directory, Args: args, Asker: c.Asker(), IsStored: stored.Path != "", Serve: c.ServeWorker}
}

// State is one session's lease and worker. It belongs to the session's loop.
type State struct {
	config Config
	ctx    context.Context // ends when the sidecar does
	loop   *actor.Loop

	held   bool         // a Pi that is connected here holds the session
	worker *pool.Worker // from its launch, which is before it holds the session, until it has left
	// cancelReservation is set while the lease is kept for a terminal that has asked for the session.
	cancelReservation func()
	slept             int64
}

// New returns the state for the session's loop, and the manager for everyone else.
func New(ctx context.Context, loop *actor.Loop, config Config) (*State, Manager) {
	state := &State{config: config, ctx: ctx, loop: loop}
	return state, Manager{config: config, state: actor.Own(loop, state)}
}

// HasPi reports whether a Pi here holds the session, or is starting for it.
func (s *State) HasPi() bool { return s.held || s.worker != nil }

// Worker is the session's worker, or nil.
func (s *State) Worker() *pool.Worker { return s.worker }

// Reserved reports whether the lease is kept for a terminal that is about to open the session.
func (s *State) Reserved() bool { return s.cancelReservation != nil }

// Slept is when the session's worker was ended for being idle, if no Pi has held the session since.
func (s *State) Slept() int64 { return s.slept }

// Claim writes the lease. It fails only if another Pi holds the session. A lease that cannot be
// written stops nothing, because Pi writes the session anyway.
func (s *State) Claim(lease registry.Lease) error {
	err := s.config.Registry.Claim(lease)
	if _, held := errors.AsType[*registry.HeldError](err); held {
		return refusal.New(refusal.ErrConflict, "%w", err)
	}
	if err != nil {
		slog.Warn("cannot write a lease", "session", s.config.SessionID, "error", err)
	}
	return nil
}

// Release removes the lease, if it is this process's.
func (s *State) Release(process registry.Process) {
	if err := s.config.Registry.Release(s.config.SessionID, process.PID); err != nil {
		slog.Warn("cannot release a lease", "session", s.config.SessionID, "error", err)
	}
}

// ClaimForSidecar takes the lease in the sidecar's own name, so that no Pi opens the session until it is released.
func (s *State) ClaimForSidecar(stored history.Summary) (registry.Lease, error) {
	sidecar := registry.FindProcess(os.Getpid())
	lease := registry.Lease{
		Process: sidecar, SessionID: s.config.SessionID, Directory: stored.Directory,
		Kind: registry.Worker, Sidecar: sidecar.PID, Created: stored.Time.Created,
	}
	return lease, s.Claim(lease)
}

// Hold says that a connected Pi holds the session. The worker is nil for a terminal.
func (s *State) Hold(w *pool.Worker) {
	s.endReservation()
	s.held, s.slept = true, 0
	s.setWorker(w)
}

// sleepNoticeTime is how long a session says that it was put to sleep. After that it can be forgotten.
const sleepNoticeTime = 72 * time.Hour

// Drop says that the holder has gone. If it was a worker that had never been used, its end is not worth a notice.
func (s *State) Drop(used bool) {
	w := s.worker
	s.held = false
	if w == nil {
		return
	}
	w.Assign(pool.User{})
	w.SetActivity(pool.Idle)
	s.setWorker(nil)
	if w.Slept() && used {
		slept := time.Now().UnixMilli()
		s.slept = slept
		s.loop.After(sleepNoticeTime, func() {
			if s.slept == slept {
				s.slept = 0
			}
		})
	}
}

// SetActivity tells the pool what ending the session's worker would interrupt.
func (s *State) SetActivity(activity pool.Activity) {
	if s.worker != nil {
		s.worker.SetActivity(activity)
	}
}

// reservationTimeout is how long Pi may take from asking for a session to starting it.
const reservationTimeout = 30 * time.Second

func (s *State) reserve(lease registry.Lease) error {
	if err := s.Claim(lease); err != nil {
		return err
	}
	s.endReservation()
	s.cancelReservation = s.loop.After(reservationTimeout, func() { // another extension may have cancelled the switch
		s.cancelReservation = nil
		if s.ctx.Err() == nil {
			s.Release(lease.Process)
		}
	})
	return nil
}

func (s *State) endReservation() {
	if s.Reserved() {
		s.cancelReservation()
		s.cancelReservation = nil
	}
}

// startWorker starts a worker in the slot. It returns nil if the session has a Pi by now.
func (s *State) startWorker(slot *pool.Slot, stored history.Summary) (*pool.Worker, error) {
	if s.HasPi() {
		return nil, nil
	}
	// Pi may write as it opens a file, so the sidecar holds the lease until the worker has a process id.
	lease, err := s.ClaimForSidecar(stored)
	if err != nil {
		return nil, err
	}
	w, err := slot.Start(s.config.request(stored))
	if err != nil {
		s.Release(lease.Process)
		return nil, err
	}
	lease.Process = w.Identity()
	_ = s.Claim(lease) // no other Pi can have taken it
	s.setWorker(w)
	ctx, state := s.ctx, actor.Own(s.loop, s)
	actor.Go(func() { // it may fail to start, or an extension may move it to another session first
		_ = w.AwaitStart(ctx)
		state.Do(func(s *State) { s.forgetUnlessHolder(w) })
	})
	return w, nil
}

// setWorker makes w, which may be nil, the session's worker.
func (s *State) setWorker(w *pool.Worker) {
	old := s.worker
	if old == w {
		return
	}
	s.worker = w
	if old != nil {
		s.config.OnWorkerGone()
	}
	if w == nil {
		return
	}
	state := actor.Own(s.loop, s)
	w.Assign(pool.User{SessionID: s.config.SessionID, OnScreen: s.config.OnScreen, OnUI: func(request worker.UIRequest) {
		state.Post(func(s *State) {
			if s.worker == w {
				s.config.OnUI(request)
			}
		})
	}})
}

// forgetUnlessHolder clears up after a worker that was started for the session and never held it.
func (s *State) forgetUnlessHolder(w *pool.Worker) {
	if s.worker == w && !s.held {
		s.Release(w.Identity())
		s.setWorker(nil)
	}
}
