package session

import (
	"cmp"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
)

// WatchExternal starts publishing what Pis that are not connected here do, as far as their files and leases show it.
// Later calls do nothing.
func (m *Map) WatchExternal() {
	m.watching.Do(func() {
		actor.Go(m.watchFiles)
		actor.Go(m.watchLeases)
		filed := m.services.Filing.Reload()
		actor.Go(func() { m.watchFiling(filed) })
	})
}

func (m *Map) watchFiles() {
	err := m.services.History.Watch(m.ctx, func(update history.Update) {
		s := m.Open(update.ID, update.Directory)
		if update.Removed { // an idle worker would go on in a file that has no header
			_ = s.Lease.EndWorker(m.ctx)
		}
		s.state.Post(func(st *sessionState) { st.followFile(update) })
	})
	if err != nil && m.ctx.Err() == nil {
		slog.Warn("cannot follow other Pis' sessions", "error", err)
	}
}

func (st *sessionState) followFile(update history.Update) {
	services, id := st.session.services, st.session.id
	deletedHere := update.Removed && st.trashed
	st.trashed, st.blank = false, nil
	if b := st.bindings[st.holder]; b != nil { // a holder reports its own entries
		b.checkFile()
		return
	}
	if deletedHere {
		return
	}
	st.directory = update.Directory
	lease := services.Lease(id)
	info := services.Describe(update.Session, lease)
	if update.Removed {
		services.moveToTrash(id)
		st.events.Publish(&events.SessionDeleted{Info: info})
		return
	}
	if update.Created {
		st.events.Publish(&events.SessionCreated{Info: info})
	}
	t, err := services.History.Transcript(update.Path)
	if err == nil {
		// A held session's tools may be running, even if its lease does not say so yet.
		view := View{running: lease.PID != 0 || info.Status == chat.Running}
		err = publishMove(st.events, t, t.LeafBefore(update), t.LeafAfter(update), func(message chat.Message) {
			st.events.Message(view.present(message), nil)
		})
	}
	if err != nil {
		slog.Warn("cannot follow a session", "path", update.Path, "error", err)
	}
	if update.Rewritten {
		st.events.Publish(&events.TranscriptReset{})
	}
	st.events.Publish(&events.SessionUpdated{Info: info})
}

// leasePoll is how often other sidecars' leases are read. They cannot be watched, because a lease
// also ends when its process dies, which touches no file.
const leasePoll = 500 * time.Millisecond

func (m *Map) watchLeases() {
	foreign := func() map[string]registry.Lease {
		leases := m.services.Registry.Leases()
		maps.DeleteFunc(leases, func(_ string, lease registry.Lease) bool { return lease.Sidecar == os.Getpid() })
		return leases
	}
	for known := foreign(); actor.Sleep(m.ctx, leasePoll); {
		if m.services.Feed.Readers() == 0 {
			continue // a client that resumes later gets the difference then
		}
		leases := foreign()
		either := maps.Clone(known)
		maps.Copy(either, leases)
		for id := range either {
			if old, now := known[id], leases[id]; old != now {
				m.Open(id, cmp.Or(now.Directory, old.Directory)).state.Post(func(st *sessionState) { st.followLease(old, now) })
			}
		}
		known = leases
	}
}

// followLease publishes how another sidecar's lease differs from what it was. The zero lease means none.
func (st *sessionState) followLease(old, now registry.Lease) {
	if st.holder != nil {
		return
	}
	st.recoverPrompts()
	summary, exists := st.publishStored(old.Created)
	switch {
	case !exists:
	case now.Busy && !old.Busy:
		st.events.Status(events.Busy)
	case old.Busy && !now.Busy:
		// A crash leaves the last message unfinished. After any other end, the file will show the finished message.
		if view, err := st.session.storedView(summary); err == nil && now.PID == 0 {
			last, _, _ := view.Page("", 1)
			for _, message := range last {
				st.events.Message(message, nil)
			}
		}
		st.events.Status(events.Idle)
	}
}

// lateDraftTime is how long a page, which may be offline, can still save a draft for a session that has gone unwritten.
const lateDraftTime = 24 * time.Hour

// publishStored publishes what the disk says of the session now. If its Pi has left without writing anything, the session is gone.
func (st *sessionState) publishStored(created int64) (summary history.Summary, exists bool) {
	summary, err := st.session.services.Find(st.session.id)
	if err == nil {
		st.events.Publish(&events.SessionUpdated{Info: summary.Session})
		return summary, true
	}
	gone := st.session.services.Unwritten(registry.Lease{SessionID: st.session.id, Directory: st.directory, Created: created})
	st.leftUnwritten = &gone
	st.loop.After(lateDraftTime, func() { st.leftUnwritten = nil })
	st.events.Publish(&events.SessionDeleted{Info: gone})
	return summary, false
}
