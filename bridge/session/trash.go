package session

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
)

// Delete moves the session to Easel's trash folder, with all that is stored for it and the task that it began.
// It refuses one that a Pi is using.
func (s *Session) Delete(ctx context.Context) error {
	if b := s.Holder(); b != nil && b.pi.Worker == nil {
		return refusal.Coded(refusal.ErrConflict, "session-in-terminal", "this session is open in the terminal; leave it there with /new first")
	}
	if err := s.Lease.EndWorker(ctx); err != nil {
		return err
	}
	summary, err := s.Summary()
	if err != nil {
		return err
	}
	if summary.ParentID != "" && summary.Status == chat.Running {
		return refusal.Coded(refusal.ErrConflict, "session-running", "this subagent is running; stop it first")
	}
	s.services.Checkpoints.Settle(s.id)
	shared := s.services.sharedParts(s.id, summary.Path)
	trash := func() error {
		return actor.Ask(s.state, func(st *sessionState) error { return st.trash(summary, shared) })
	}
	if t, err := s.Task(); err == nil && t.ID() == s.id {
		return t.Trash(ctx, t.vacate, task.Session{Title: summary.Title, File: summary.Path, Trash: trash})
	}
	return trash()
}

// watcherDelay is far longer than the watcher takes to notice that a file has gone.
const watcherDelay = time.Minute

func (st *sessionState) trash(summary history.Summary, sharedParts []string) error {
	lease, err := st.lease.ClaimForSidecar(summary)
	if err != nil {
		return err
	}
	defer st.lease.Release(lease.Process)
	if err := st.session.services.Trash.Put(summary.ID, summary.Path, sharedParts...); err != nil {
		return err
	}
	st.trashed, st.blank = summary.Path != "", nil
	st.loop.After(watcherDelay, func() { st.trashed = false })
	st.unsent.Clear()
	st.events.Publish(&events.SessionDeleted{Info: summary.Session})
	return nil
}

// moveToTrash moves what Easel keeps for a session whose file another program has removed, perhaps to a trash of its own.
func (services *Services) moveToTrash(id string) {
	services.Checkpoints.Settle(id)
	if err := services.Trash.Put(id, "", services.sharedParts(id, "")...); err != nil {
		slog.Warn("cannot move a deleted session's checkpoints and draft to the trash", "session", id, "error", err)
	}
}

// restoreFromTrash brings back what went to the trash with a session whose file has returned.
func (services *Services) restoreFromTrash(ctx context.Context, id string) {
	restore := func(string) error {
		if !services.hasFile(id) {
			return history.ErrNotFound
		}
		return services.Trash.Restore(id)
	}
	var err error
	if t, _ := services.Tasks.Find(id); t != nil && t.IsDeleted() { // most sessions have none
		err = t.Untrash(ctx, restore)
	} else if services.Trash.Has(id) {
		err = restore("")
	}
	if err != nil && !errors.Is(err, history.ErrNotFound) {
		slog.Warn("cannot bring back a session's checkpoints and draft from the trash", "session", id, "error", err)
	}
}

func (services *Services) hasFile(id string) bool {
	_, err := services.History.Find(id)
	return err == nil
}

// Sweep deals with the sessions that were deleted while Easel was not running, and with old trash.
func (m *Map) Sweep() {
	orphans := slices.Concat(m.services.Renderings.Sessions(), m.services.Subagents.Sessions(), m.services.Notes.Sessions(), m.services.Attachments.Sessions())
	if len(orphans) > 0 {
		stored := m.services.History.IDs(m.ctx)
		orphans = slices.DeleteFunc(orphans, func(id string) bool { return stored[id] })
	}
	for _, id := range append(orphans, m.services.Checkpoints.Orphans()...) {
		if _, err := m.services.Find(id); errors.Is(err, refusal.ErrNotFound) {
			m.services.moveToTrash(id)
		}
	}
	m.services.Trash.Sweep(m.services.hasFile)
}
