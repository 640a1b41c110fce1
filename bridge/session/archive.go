package session

import (
	"context"
	"log/slog"
	"maps"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/filing"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
)

// SetPinned pins the session, or unpins it. Pinning it again keeps its place among the pinned ones.
func (s *Session) SetPinned(ctx context.Context, pinned bool) error {
	return s.editFiling(ctx, func(entry *filing.Entry) {
		if !pinned {
			entry.Pinned = 0
		} else if entry.Pinned == 0 {
			entry.Pinned = time.Now().UnixMilli()
		}
	})
}

// Archive puts the session away until its next message. If it began a task, it archives that, which frees the task's
// folder. It refuses a running session, whose next message would bring it back at once.
func (s *Session) Archive(ctx context.Context) error {
	if t, err := s.Task(); err == nil && t.ID() == s.id {
		return t.Archive(ctx)
	}
	summary, err := s.Summary()
	if err != nil {
		return err
	}
	if summary.Status == chat.Running {
		return refusal.Coded(refusal.ErrConflict, "session-running", "this session is running; wait for it, or stop it first")
	}
	// The machine that wrote the last message may have had a faster clock.
	archived := max(time.Now().UnixMilli(), summary.Time.Updated)
	return s.editFiling(ctx, func(entry *filing.Entry) { entry.Archived = archived })
}

// Unarchive brings the session back, and restores its task if that is archived.
func (s *Session) Unarchive(ctx context.Context) error {
	if t := s.task(); t != nil && t.ArchivedAt() != 0 {
		if err := t.Restore(ctx); err != nil {
			return err
		}
	}
	return s.editFiling(ctx, func(entry *filing.Entry) { entry.Archived = 0 })
}

func (s *Session) editFiling(ctx context.Context, edit func(*filing.Entry)) error {
	if err := s.services.Filing.Update(ctx, s.id, edit); err != nil {
		return err
	}
	s.state.Do((*sessionState).publishSummary)
	return nil
}

// publishSummary tells clients how the session is listed now, unless it has gone.
func (st *sessionState) publishSummary() {
	st.storeSnapshot()
	if summary, err := st.session.Summary(); err == nil {
		st.events.Publish(&events.SessionUpdated{Info: summary.Session})
	}
}

// PublishSessionsOf describes a task's sessions anew, once it has been archived or restored. It does not wait.
func (m *Map) PublishSessionsOf(t *task.Task) {
	actor.Go(func() {
		sessions, err := m.List(m.ctx, history.Query{Directory: t.Directory()})
		if err != nil && m.ctx.Err() == nil {
			slog.Warn("cannot list a task's sessions", "task", t.ID(), "error", err)
		}
		for _, info := range sessions {
			m.Open(info.ID, info.Directory).state.Post((*sessionState).publishSummary)
		}
	})
}

// filingPoll is how often the sidecar looks for what other sidecars have pinned or archived.
const filingPoll = time.Second

// watchFiling publishes the sessions whose entries come to differ from the known ones.
func (m *Map) watchFiling(known map[string]filing.Entry) {
	for actor.Sleep(m.ctx, filingPoll) {
		if m.services.Feed.Readers() == 0 {
			continue // a client that resumes later gets the difference then
		}
		entries := m.services.Filing.Reload()
		either := map[string]filing.Entry{}
		maps.Copy(either, known)
		maps.Copy(either, entries)
		for id := range either {
			if known[id] == entries[id] {
				continue
			}
			if summary, err := m.services.Find(id); err == nil {
				m.Open(id, summary.Directory).state.Post((*sessionState).publishSummary)
			}
		}
		known = entries
	}
}
