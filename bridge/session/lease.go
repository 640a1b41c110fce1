package session

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// Only the owner writes or removes the session's lease, so that a claim cannot land after its Pi has left.

func (pi *Pi) lease(sessionID, directory string, created int64) registry.Lease {
	kind := registry.Terminal
	if pi.Worker != nil {
		kind = registry.Worker
	}
	return registry.Lease{
		Process: pi.Process, SessionID: sessionID, Directory: directory, Kind: kind, Sidecar: os.Getpid(), Created: created,
	}
}

func (b *Binding) lease() registry.Lease {
	lease := b.pi.lease(b.session.id, b.events.Directory, b.started.Created)
	lease.Busy = b.running()
	return lease
}

// claimLease fails only if another Pi holds the session. A lease that cannot be written stops
// nothing, because Pi writes the session anyway.
func (s *Session) claimLease(lease registry.Lease) error {
	err := s.services.Registry.Claim(lease)
	if _, held := errors.AsType[*registry.HeldError](err); held {
		return refusal.New(refusal.ErrConflict, "%w", err)
	}
	if err != nil {
		slog.Warn("cannot write a lease", "session", s.id, "error", err)
	}
	return nil
}

func (b *Binding) renewLease() {
	if err := b.session.claimLease(b.lease()); err != nil {
		slog.Warn("cannot renew a lease", "session", b.session.id, "error", err)
	}
}

func (s *Session) releaseLease(pi registry.Process) {
	if err := s.services.Registry.Release(s.id, pi.PID); err != nil {
		slog.Warn("cannot release a lease", "session", s.id, "error", err)
	}
}

// ReleaseLeases ends a Pi's leases, but for one. Pi may have left a session while it had no sidecar to tell.
func (m *Map) ReleaseLeases(pi registry.Process, except string) {
	for id, lease := range m.services.Registry.Leases() {
		if lease.Process == pi && id != except {
			s := m.Open(id)
			s.do(func() { s.releaseLease(pi) })
		}
	}
}

// claim makes the binding the holder. If the lease cannot be had, Pi is told and moved to a new
// session, because any command or model change would branch the other Pi's file.
func (b *Binding) claim() {
	s := b.session
	before := s.services.Lease(s.id)
	if s.claimLease(b.lease()) == nil {
		returning := before.Process == b.pi.Process && s.reservation == nil && b.pi.Worker == nil
		if b.becomeHolder(); returning {
			b.events.Reset() // clients have missed what it did while it was disconnected
		}
		return
	}
	background(func() { // ending a worker takes a moment, and Pi's notifications must keep flowing
		s.endIdleWorker(s.ctx)
		denied := ask(s, b.claimAgain)
		if denied == nil {
			return
		}
		if err := b.call(s.ctx, rpc.SessionLeave, rpc.LeaveParams{Target: b.target, Reason: denied.Error()}, nil); err != nil {
			slog.Warn("cannot move Pi off a session that it does not own", "session", s.id, "error", err)
		}
	})
}

func (b *Binding) claimAgain() error {
	if b.ended {
		return nil
	}
	if b.denied = b.session.claimLease(b.lease()); b.denied != nil {
		close(b.decided)
		return b.denied
	}
	b.becomeHolder()
	return nil
}

func (b *Binding) becomeHolder() {
	s := b.session
	if old := s.holder; old != nil { // its end has not been noticed yet
		old.end("")
	}
	if s.reservation != nil {
		s.reservation.Stop()
	}
	s.holder, s.events, s.reservation, s.slept, s.leftUnwritten = b, b.events, nil, 0, nil
	s.setWorker(b.pi.Worker)
	close(b.decided)
	s.recoverPrompts()
	b.followPrompts()
	b.publishInfo()
	b.syncQuestions(nil)
	s.publishState()
	if b.pi.OnHold != nil {
		b.pi.OnHold(b)
	}
}

// endIdleWorker ends the worker that holds the session, whichever sidecar's it is, unless it is in use.
func (s *Session) endIdleWorker(ctx context.Context) {
	lease := s.services.Lease(s.id)
	if lease.Kind != registry.Worker {
		return
	}
	var refused error
	if lease.Sidecar == os.Getpid() {
		refused = s.Release(ctx)
	} else if owner, running := s.services.Registry.Instance(lease.Sidecar); running {
		refused = s.services.AskToRelease(ctx, owner, s.id)
	}
	slog.Debug("asked a worker to leave", "session", s.id, "refused", refused)
	s.awaitOrphan(ctx, registry.Worker, orphanTimeout)
}

const (
	// orphanTimeout is a little more than a worker is given to save and exit.
	orphanTimeout = 6 * time.Second
	// reconnectTimeout allows a terminal to start a new sidecar, or to finish quitting.
	reconnectTimeout = 3 * time.Second
	orphanPoll       = 20 * time.Millisecond
)

// awaitOrphan waits while the session is held by a Pi of the given kind that no sidecar serves.
// Such a worker is only saving its reply, and such a terminal is about to connect or to exit.
func (s *Session) awaitOrphan(ctx context.Context, kind string, timeout time.Duration) {
	orphaned := func() bool {
		lease := s.services.Lease(s.id)
		if lease.Kind != kind {
			return false
		}
		if lease.Sidecar == os.Getpid() {
			return ask(s, func() bool { return s.holder == nil && s.worker == nil })
		}
		_, served := s.services.Registry.Instance(lease.Sidecar)
		return !served
	}
	deadline := time.Now().Add(timeout)
	for time.Now().Before(deadline) && orphaned() && pause(ctx, orphanPoll) {
		continue
	}
}

// awaitOrphans waits for a Pi of either kind that has lost its sidecar.
func (s *Session) awaitOrphans(ctx context.Context) {
	s.awaitOrphan(ctx, registry.Worker, orphanTimeout)
	s.AwaitTerminal(ctx, reconnectTimeout)
}

// AwaitTerminal waits while the session's terminal has lost its sidecar and may be about to connect.
func (s *Session) AwaitTerminal(ctx context.Context, timeout time.Duration) {
	s.awaitOrphan(ctx, registry.Terminal, timeout)
}

// reservationTimeout is how long Pi may take from asking for a session to starting it.
const reservationTimeout = 30 * time.Second

// Reserve takes the lease for a Pi that is about to switch to the session, if wanted still reports
// true once an idle worker has left.
func (s *Session) Reserve(ctx context.Context, pi *Pi, stored history.Summary, wanted func() bool) error {
	s.endIdleWorker(ctx)
	return ask(s, func() error {
		if !wanted() {
			return nil
		}
		if err := s.claimLease(pi.lease(s.id, stored.Directory, stored.Time.Created)); err != nil {
			return err
		}
		var reservation *time.Timer
		reservation = s.after(reservationTimeout, func() { // another extension may cancel the switch
			if s.reservation == reservation && s.ctx.Err() == nil {
				s.reservation = nil
				s.releaseLease(pi.Process)
			}
		})
		s.reservation = reservation
		return nil
	})
}
