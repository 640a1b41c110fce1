package session

import (
	"context"
	"log/slog"
	"os"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

// Delete moves the session to Easel's trash folder, with all that is stored for it. It refuses one that a Pi is using.
func (s *Session) Delete(ctx context.Context) error {
	if b := s.Holder(); b != nil && b.pi.Worker == nil {
		return refusal.Coded(refusal.ErrConflict, "session-in-terminal", "this session is open in the terminal; leave it there with /new first")
	}
	if err := s.Release(ctx); err != nil {
		return err
	}
	summary, err := s.Summary()
	if err != nil {
		return err
	}
	s.services.Checkpoints.Settle(s.id)
	return ask(s, func() error { return s.trash(summary) })
}

func (s *Session) trash(summary history.Summary) error {
	sidecar := registry.FindProcess(os.Getpid()) // it holds the lease, so that no Pi opens the session meanwhile
	if err := s.claimLease(registry.Lease{Process: sidecar, SessionID: s.id, Kind: registry.Worker}); err != nil {
		return err
	}
	defer s.releaseLease(sidecar)
	if err := s.services.Trash.Put(s.id, summary.Path); err != nil {
		return err
	}
	s.trashed, s.blank = summary.Path != "", nil
	s.record(func(record *unsent.Record) { *record = unsent.Record{} }) // it may have been only in memory
	s.publisher(summary.Directory).Publish("session.deleted", event.Properties{Info: summary.Session})
	return nil
}

// trashState is for a session whose file another program has removed, perhaps to a trash of its own.
func (services *Services) trashState(id string) {
	services.Checkpoints.Settle(id)
	if err := services.Trash.Put(id, ""); err != nil {
		slog.Warn("cannot move a deleted session's checkpoints and draft to the trash", "session", id, "error", err)
	}
}

// restoreState brings back what went to the trash with a session whose file has returned.
func (services *Services) restoreState(id string) {
	if !services.Trash.Has(id) || !services.hasFile(id) {
		return
	}
	if err := services.Trash.Restore(id); err != nil {
		slog.Warn("cannot bring back a session's checkpoints and draft from the trash", "session", id, "error", err)
	}
}

func (services *Services) hasFile(id string) bool {
	_, err := services.History.Find(id)
	return err == nil
}

// Sweep deals with the sessions that were deleted while Easel was not running, and with old trash.
func (m *Map) Sweep() {
	for _, id := range m.services.Checkpoints.Orphans() {
		if _, err := m.services.Find(id); err != nil {
			m.services.trashState(id)
		}
	}
	m.services.Trash.Sweep(m.services.hasFile)
}
