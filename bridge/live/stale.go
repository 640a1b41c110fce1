package live

import (
	"context"
	"log/slog"

	"github.com/pi-easel/pi-easel/rpc"
)

// A Pi without Easel knows nothing of leases. If it appends to a session while ours is idle, ours
// reads the file again before the next prompt. If both write, the file has branched, and the user is told.

const branchedWarning = "Another Pi wrote to this session at the same time, so some turns are now on " +
	"another branch, where the model does not see them. The session's tree has them."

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
	view, err := s.view()
	if err != nil {
		return err
	}
	if err := s.call(ctx, rpc.SessionReopen, s.target, nil); err != nil {
		return err
	}
	if _, extends, _ := view.transcript.Since(view.leaf, view.transcript.Last()); extends {
		s.notify("info", "Another Pi added to this session, so it was opened again.")
	} else {
		s.warn(branchedWarning)
	}
	return nil
}

// noticeBranch warns if Pi's entries since the one that it knew last have passed over another program's.
func (s *session) noticeBranch(lastID string) {
	if t, err := s.transcript(); err == nil && t.PassesOver(lastID, s.started.LastID) {
		go s.warn(branchedWarning)
	}
}

// warn tells the user, both in the page and at the terminal.
func (s *session) warn(message string) {
	s.notify("warning", message)
	if s.peer.hire != nil {
		return
	}
	if err := s.call(s.hub.ctx, rpc.SessionWarn, rpc.WarnParams{Target: s.target, Message: message}, nil); err != nil {
		slog.Debug("cannot warn at the terminal", "session", s.id, "error", err)
	}
}
