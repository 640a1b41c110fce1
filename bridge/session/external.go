package session

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
)

// WatchExternal starts publishing what Pis that are not connected here do, as far as their files and leases show it.
func (m *Map) WatchExternal() {
	background(func() {
		err := m.services.History.Watch(m.ctx, func(change history.Change) { m.Open(change.ID).fileChanged(m.ctx, change) })
		if err != nil && m.ctx.Err() == nil {
			slog.Warn("cannot follow other Pis' sessions", "error", err)
		}
	})
	background(func() { m.watchLeases(m.ctx) })
}

func (s *Session) fileChanged(ctx context.Context, change history.Change) {
	if change.Removed { // an idle worker would go on in a file that has no header
		_ = s.Release(ctx)
	}
	s.inbox.push(func() {
		published := change.Removed && s.trashed
		s.trashed, s.blank = false, nil
		s.checkFile()
		if !published && s.holder == nil { // a holder reports its own changes
			s.publishFileChange(change)
		}
	})
}

func (s *Session) publishFileChange(change history.Change) {
	events, lease := s.publisher(change.Directory), s.services.Lease(s.id)
	info := event.Properties{Info: listing.Describe(change.Session, lease)}
	if change.Removed {
		s.services.trashState(s.id)
		events.Publish("session.deleted", info)
		return
	}
	if change.Created {
		events.Publish("session.created", info)
	}
	t, err := s.services.History.Transcript(change.Path)
	if err == nil {
		// A held session's tools may be running, even if its lease does not say so yet.
		view := View{running: lease.PID != 0}
		err = publishMove(events, t, t.LeafBefore(change), t.LeafAfter(change), func(message chat.Message) {
			events.Message(view.present(message), nil)
		})
	}
	if err != nil {
		slog.Warn("cannot follow a session", "path", change.Path, "error", err)
	}
	if change.Rewritten {
		events.Reset()
	}
	events.Publish("session.updated", info)
}

// leasePoll is how often other sidecars' leases are read. They cannot be watched: one also ends
// when its process dies, which touches no file.
const leasePoll = 500 * time.Millisecond

func (m *Map) watchLeases(ctx context.Context) {
	foreign := func() map[string]registry.Lease {
		leases := m.services.Registry.Leases()
		maps.DeleteFunc(leases, func(_ string, lease registry.Lease) bool { return lease.Sidecar == os.Getpid() })
		return leases
	}
	for known := foreign(); pause(ctx, leasePoll); {
		if m.services.Feed.Readers() == 0 {
			continue // a client that resumes later gets the difference then
		}
		leases := foreign()
		either := maps.Clone(known)
		maps.Copy(either, leases)
		for id := range either {
			if old, lease := known[id], leases[id]; old != lease {
				s := m.Open(id)
				s.inbox.push(func() { s.leaseChanged(old, lease) })
			}
		}
		known = leases
	}
}

// leaseChanged publishes a change of another sidecar's lease. The zero lease means none.
func (s *Session) leaseChanged(old, lease registry.Lease) {
	if s.holder != nil {
		return
	}
	s.recoverPrompts()
	summary, exists := s.publishStored(old)
	events := s.publisher(summary.Directory)
	switch {
	case !exists:
	case lease.Busy && !old.Busy:
		events.Status(event.Busy)
	case old.Busy && !lease.Busy:
		// A crash leaves the last message unfinished. Otherwise it is the file's to tell, in its own time.
		if view, err := s.storedView(summary); err == nil && lease.PID == 0 {
			last, _, _ := view.Page("", 1)
			for _, message := range last {
				events.Message(message, nil)
			}
		}
		events.Status(event.Idle)
	}
}

// publishStored publishes what the disk says of the session now. If the Pi that had the old lease
// left without writing anything, the session is gone.
func (s *Session) publishStored(old registry.Lease) (summary history.Summary, exists bool) {
	summary, err := s.services.Find(s.id)
	if err != nil {
		s.leftUnwritten = new(listing.Unwritten(registry.Lease{SessionID: s.id, Directory: old.Directory, Created: old.Created}))
		s.publisher(old.Directory).Publish("session.deleted", event.Properties{Info: *s.leftUnwritten})
		return summary, false
	}
	s.publisher(summary.Directory).Publish("session.updated", event.Properties{Info: summary.Session})
	return summary, true
}
