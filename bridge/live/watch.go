package live

import (
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/live/registry"
)

// startWatching publishes what other Pi processes do, as far as their files and leases show it.
func (h *Hub) startWatching() {
	go func() {
		if err := h.history.Watch(h.ctx, h.fileChanged); err != nil && h.ctx.Err() == nil {
			slog.Warn("cannot follow other Pis' sessions", "error", err)
		}
	}()
	go h.watchLeases()
}

func (h *Hub) fileChanged(change history.Change) {
	h.mu.Lock()
	published := change.Removed && h.trashed[change.ID]
	delete(h.trashed, change.ID)
	delete(h.blanks, change.ID)
	h.mu.Unlock()
	if published {
		return
	}
	if change.Removed { // an idle worker would go on in a file that has no header
		_ = h.Release(h.ctx, change.ID)
	}
	if h.heldHere(change.ID) != nil {
		return // its own Pi reports it
	}
	a := h.announcer(change.ID, change.Directory)
	lease, held := h.registry.Lease(change.ID)
	info := describe(change.Session, lease, held)
	if change.Removed {
		a.publish("session.deleted", properties{Info: info})
		return
	}
	if change.Created {
		a.publish("session.created", properties{Info: info})
	}
	t, err := h.history.Transcript(change.Path)
	if err == nil {
		// A held session's tools may be running, even if its lease does not say so yet.
		view := View{running: held}
		err = a.publishMove(t, t.LeafBefore(change), t.Last(), func(message chat.Message) {
			a.publishMessage(view.present(message), nil)
		})
	}
	if err != nil {
		slog.Warn("cannot follow a session", "path", change.Path, "error", err)
	}
	if change.Rewritten {
		a.publish("easel.reset", properties{})
	}
	a.publish("session.updated", properties{Info: info})
}

// leasePoll is how often other sidecars' leases are read. They cannot be watched: one also ends
// when its process dies, which touches no file.
const leasePoll = 500 * time.Millisecond

func (h *Hub) watchLeases() {
	foreign := func() map[string]registry.Lease {
		leases := h.registry.Leases()
		maps.DeleteFunc(leases, func(_ string, lease registry.Lease) bool { return lease.Sidecar == os.Getpid() })
		return leases
	}
	ticker := time.NewTicker(leasePoll)
	defer ticker.Stop()
	for known := foreign(); ; {
		select {
		case <-h.ctx.Done():
			return
		case <-ticker.C:
		}
		if h.Feed.Readers() == 0 {
			continue
		}
		leases := foreign()
		for id, lease := range leases {
			if lease != known[id] {
				h.leaseChanged(known[id], lease)
			}
		}
		for id, lease := range known {
			if _, held := leases[id]; !held {
				h.leaseChanged(lease, registry.Lease{SessionID: id, Directory: lease.Directory})
			}
		}
		known = leases
	}
}

func (h *Hub) leaseChanged(old, lease registry.Lease) {
	id := lease.SessionID
	if h.heldHere(id) != nil {
		return
	}
	a := h.announcer(id, lease.Directory)
	info, err := h.Session(id)
	if err != nil { // its Pi left before it had written anything
		a.publish("session.deleted", properties{Info: unwritten(old)})
		return
	}
	a.publish("session.updated", properties{Info: info})
	switch {
	case lease.Busy && !old.Busy:
		a.publishStatus(busy)
	case old.Busy && !lease.Busy:
		// A crash leaves the last message unfinished. Otherwise it is the file's to tell, in its own time.
		if view, err := h.View(id); err == nil && lease.PID == 0 {
			last, _, _ := view.Page("", 1)
			for _, message := range last {
				a.publishMessage(message, nil)
			}
		}
		a.publishStatus(idle)
	}
}
