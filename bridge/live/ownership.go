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
		w.arrive(s)
		return
	}
	moved := properties{}
	if h.terminal != nil {
		moved.Previous = h.terminal.id
	}
	h.terminal = s
	h.config.OnTerminal(s.id)
	s.publish("easel.terminal", moved)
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
			_ = h.registry.Release(target.ID, p.process.PID)
		}
	})
	return nil, nil
}

// stale reports whether another program has appended to the file since Pi read it.
func (s *session) stale() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.memory != nil || s.started.Busy {
		return false
	}
	t, err := s.transcript()
	return err == nil && t.Last() != s.started.LastID
}

// refresh has Pi read a stale session again, so that its next entry does not branch the file.
func (s *session) refresh(ctx context.Context) error {
	if !s.stale() {
		return nil
	}
	if err := s.call(ctx, rpc.SessionSync, s.target, nil); err != nil || !s.stale() {
		return err // the entries were Pi's own, not reported yet
	}
	s.notify("info", "Another Pi added to this session, so it was opened again.")
	return s.call(ctx, rpc.SessionReopen, s.target, nil)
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
