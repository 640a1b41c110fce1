package session

import (
	"context"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Prepare starts a worker if no Pi holds the session and a slot is free, and does not wait for it.
func (s *Session) Prepare() error {
	if ask(s, s.hasPi) {
		return nil
	}
	stored, err := s.Summary()
	if err != nil || stored.Holder != nil {
		return err
	}
	slot := s.services.Pool.TryReserve()
	if slot == nil {
		return nil
	}
	_, err = s.launch(slot, stored)
	return err
}

func (s *Session) hasPi() bool { return s.holder != nil || s.worker != nil }

// findOrStartHolder returns the Pi that holds the session, starting a worker if none does.
func (s *Session) findOrStartHolder(ctx context.Context) (*Binding, error) {
	for {
		var holder *Binding
		var w *pool.Worker
		s.do(func() { holder, w = s.holder, s.worker })
		switch {
		case w != nil && w.Stopping():
			if err := s.awaitWorkerExit(ctx, w); err != nil {
				return nil, err
			}
		case w != nil:
			return s.awaitWorker(ctx, w)
		case holder != nil:
			return holder, nil
		default:
			w, err := s.startWorker(ctx)
			if err != nil {
				return nil, err
			}
			if w != nil {
				return s.awaitWorker(ctx, w)
			}
		}
	}
}

// startWorker returns nil if the session has gained a Pi meanwhile.
func (s *Session) startWorker(ctx context.Context) (*pool.Worker, error) {
	s.awaitOrphans(ctx)
	if ask(s, s.hasPi) {
		return nil, nil
	}
	if err := s.mustBeUnheld(); err != nil { // before another session's worker is ended to make room
		return nil, err
	}
	slot, err := s.services.Pool.Reserve(ctx)
	if err != nil {
		return nil, err
	}
	defer slot.Release()
	stored, err := s.Summary()
	if err != nil {
		return nil, err
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return s.launch(slot, stored)
}

// mustBeUnheld refuses a session that does not exist, or whose Pi is not connected here. It is not for the owner.
func (s *Session) mustBeUnheld() error {
	if lease := s.services.Lease(s.id); lease.PID != 0 && !ask(s, s.hasPi) {
		return refusal.New(refusal.ErrConflict, "%w", &registry.HeldError{Lease: lease})
	}
	_, err := s.Summary()
	return err
}

// launch has the owner start a worker in the slot, unless the session has a Pi by then.
func (s *Session) launch(slot *pool.Slot, stored history.Summary) (w *pool.Worker, err error) {
	defer slot.Release()
	s.do(func() {
		if !s.hasPi() {
			w, err = s.startProcess(slot, stored)
		}
	})
	return w, err
}

func (s *Session) startProcess(slot *pool.Slot, stored history.Summary) (*pool.Worker, error) {
	// The sidecar holds the lease until the worker has a process id, because Pi may write as it opens a file.
	sidecar := registry.FindProcess(os.Getpid())
	lease := registry.Lease{
		Process: sidecar, SessionID: s.id, Directory: stored.Directory,
		Kind: registry.Worker, Sidecar: sidecar.PID, Created: stored.Time.Created,
	}
	if err := s.claimLease(lease); err != nil {
		return nil, err
	}
	args := []string{"--session", stored.Path}
	if stored.Path == "" {
		args = []string{"--session-id", s.id}
	}
	w, err := slot.Start(pool.Request{Directory: stored.Directory, Args: args, Serve: s.services.ServeWorker})
	if err != nil {
		s.releaseLease(sidecar)
		return nil, err
	}
	lease.Process = w.Identity()
	_ = s.claimLease(lease) // no other Pi can have taken it
	s.setDirectory(stored.Directory)
	s.setWorker(w)
	background(func() { // it may fail to start, or an extension may move it to another session first
		_ = w.AwaitStart(s.ctx)
		s.do(func() { s.forgetIfNotHolder(w) })
	})
	return w, nil
}

func (s *Session) awaitWorker(ctx context.Context, w *pool.Worker) (*Binding, error) {
	if err := w.AwaitStart(ctx); err != nil {
		return nil, err
	}
	holder := s.Holder()
	if holder == nil || holder.pi.Worker != w {
		return nil, refusal.Coded(refusal.ErrConflict, "pi-left", "Pi has just left this session; try again")
	}
	return holder, nil
}

func (s *Session) awaitWorkerExit(ctx context.Context, w *pool.Worker) error {
	err := w.AwaitExit(ctx)
	if err == nil {
		s.do(func() { s.forgetIfNotHolder(w) })
	}
	return err
}

// setWorker makes w, which may be nil, the session's worker.
func (s *Session) setWorker(w *pool.Worker) {
	if s.worker == w {
		return
	}
	s.worker, s.screen = w, screen{}
	if w == nil {
		return
	}
	w.Assign(pool.User{
		OnScreen: func() bool { return s.services.Surfaces.IsLive(s.id) },
		OnUI: func(request worker.UIRequest) {
			s.inbox.push(func() {
				if s.worker == w {
					s.showWorkerUI(request)
				}
			})
		},
	})
	s.reportUse()
}

// forgetIfNotHolder clears up after a worker that was started for the session and never held it.
func (s *Session) forgetIfNotHolder(w *pool.Worker) {
	if s.worker == w && s.holder == nil {
		s.releaseLease(w.Identity())
		s.setWorker(nil)
	}
}

// workerLeft clears up after the worker of a binding that has ended.
func (s *Session) workerLeft(b *Binding) {
	w := b.pi.Worker
	w.Assign(pool.User{})
	w.SetInUse(false)
	s.setWorker(nil)
	if w.Slept() && (b.used || b.memory == nil) {
		s.slept = time.Now().UnixMilli()
	}
	if s.blank == nil {
		return
	}
	if _, err := s.services.History.Find(s.id); err == nil { // it wrote the file and did not live to say so
		s.blank = nil
	}
}

// reportUse tells the pool whether ending the session's worker would interrupt anything.
func (s *Session) reportUse() {
	if s.worker != nil {
		b := s.holder
		s.worker.SetInUse(s.changeCount > 0 || b != nil && (b.working() || b.started.Waiting != nil))
	}
}

// Release ends the session's worker, if it has one, unless that is in use.
func (s *Session) Release(ctx context.Context) error {
	w := ask(s, func() *pool.Worker { return s.worker })
	switch {
	case w == nil:
		return nil
	case !w.StopIfUnused():
		return refusal.Coded(refusal.ErrConflict, "session-running", "this session is running; stop it first")
	}
	return s.awaitWorkerExit(ctx, w)
}
