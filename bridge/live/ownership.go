package live

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/live/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// claim takes the lease on a session that Pi has opened. If it cannot be had, Pi is told and moved
// to a new session: any command or model change there would branch the owner's file.
func (s *session) claim() {
	lease := s.lease()
	if err := s.hub.registry.Claim(lease); !isHeld(err) {
		s.own(err)
		return
	}
	go func() { // ending a worker takes a moment, and Pi's notifications must keep flowing
		err := s.hub.takeOver(s.hub.ctx, lease)
		if !isHeld(err) {
			s.own(err)
			return
		}
		s.barred = err.Error()
		close(s.claimed)
		if err := s.call(s.hub.ctx, rpc.SessionLeave, rpc.LeaveParams{Target: s.target, Reason: s.barred}, nil); err != nil {
			slog.Warn("cannot move Pi off a session that it does not own", "session", s.id, "error", err)
		}
	}()
}

func isHeld(err error) bool {
	_, held := errors.AsType[*registry.HeldError](err)
	return held
}

// own starts serving the session. A lease that could not be written stops nothing: Pi writes anyway.
func (s *session) own(leaseErr error) {
	if leaseErr != nil {
		slog.Warn("cannot write a lease", "session", s.id, "error", leaseErr)
	}
	defer close(s.claimed)
	h := s.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return
	}
	s.owned, h.held[s.id] = true, s
	s.publishInfo()
	s.publishState()
	if w := s.peer.hire; w != nil {
		delete(h.hires, w.id)
		w.id, h.hires[s.id] = s.id, w
		w.arrive()
	} else {
		h.moveTerminal(s)
	}
}

// moveTerminal announces the parent Pi's new session. The hub is locked.
func (h *Hub) moveTerminal(s *session) {
	previous := h.terminal
	h.terminal = s
	h.introduced()
	h.config.OnTerminal(s.id)
	if previous == nil {
		s.publish("easel.terminal", properties{})
		return
	}
	s.publish("easel.terminal", properties{Previous: previous.id})
	if previous.id != s.id && previous.memory != nil { // it has ended, so nothing writes it any more
		previous.publish("session.deleted", properties{Info: previous.info()})
	}
}

// releaseLeases ends a Pi's leases, but for one.
func (h *Hub) releaseLeases(pi registry.Process, except string) {
	for id, lease := range h.registry.Leases() {
		if lease.Process == pi && id != except {
			h.releaseLease(id, pi)
		}
	}
}

func (h *Hub) releaseLease(id string, pi registry.Process) {
	if err := h.registry.Release(id, pi.PID); err != nil {
		slog.Warn("cannot release a lease", "session", id, "error", err)
	}
}

// orphanPatience is a little more than a worker is given to save and exit.
const orphanPatience = 6 * time.Second

// outwaitOrphan waits while a session is held by a worker whose sidecar has ended: it is only saving its reply.
func (h *Hub) outwaitOrphan(ctx context.Context, id string) {
	for deadline := time.Now().Add(orphanPatience); ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		lease, held := h.registry.Lease(id)
		if !held || lease.Kind != registry.Worker || lease.Sidecar == os.Getpid() {
			return
		}
		if _, running := h.registry.Instance(lease.Sidecar); running {
			return
		}
	}
}

// mustBeUnheld refuses a session that does not exist, or that a Pi of another sidecar holds.
func (h *Hub) mustBeUnheld(id string) error {
	if lease, held := h.registry.Lease(id); held && lease.Sidecar != os.Getpid() {
		return refusal{&registry.HeldError{Lease: lease}, ErrConflict}
	}
	_, err := h.find(id)
	return err
}

// takeOver claims a lease, first ending the idle worker that may hold it, whichever sidecar's it is.
func (h *Hub) takeOver(ctx context.Context, lease registry.Lease) error {
	err := h.registry.Claim(lease)
	held, ok := errors.AsType[*registry.HeldError](err)
	if !ok || held.Kind != registry.Worker {
		return err
	}
	var refused error
	if held.Sidecar == os.Getpid() {
		refused = h.Release(ctx, lease.SessionID)
	} else if owner, running := h.registry.Instance(held.Sidecar); running {
		refused = h.config.AskToRelease(ctx, owner, lease.SessionID)
	}
	slog.Debug("asked a worker to leave", "session", lease.SessionID, "refused", refused)
	h.outwaitOrphan(ctx, lease.SessionID)
	return h.registry.Claim(lease)
}

// reservation is how long Pi may take from asking for a session to starting it.
const reservation = 30 * time.Second

// reserve takes the lease on a session that Pi is about to switch to.
func (p *peer) reserve(ctx context.Context, params rpc.ClaimParams) (any, error) {
	h := p.hub
	target, err := h.history.Describe(params.File)
	if s := p.current(); err != nil || s != nil && s.id == target.ID {
		return nil, nil //nolint:nilerr // a file that is no session has no owner, and Pi will say what is wrong with it
	}
	if err := h.takeOver(ctx, p.lease(target.ID, target.Directory, false, target.Time.Created)); isHeld(err) {
		return nil, err
	}
	time.AfterFunc(reservation, func() { // another extension may cancel the switch
		if s := p.current(); h.ctx.Err() == nil && (s == nil || s.id != target.ID) {
			h.releaseLease(target.ID, p.process)
		}
	})
	return nil, nil
}

// OwnerLink opens the session in the page of the sidecar whose Pi holds it.
func (h *Hub) OwnerLink(id string) (string, error) {
	lease, held := h.registry.Lease(id)
	if !held {
		return "", refuse(ErrNotFound, "owner not found: no Pi holds this session")
	}
	owner, running := h.registry.Instance(lease.Sidecar)
	if !running {
		return "", refuse(ErrNotFound, "page not found: the Pi that holds this session (pid %d) serves none just now", lease.PID)
	}
	return owner.Link(id), nil
}
