package live

import (
	"context"
	"maps"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
)

// Session describes one session.
func (h *Hub) Session(id string) (chat.Session, error) {
	summary, err := query(h, id, (*session.Session).Summary)
	return summary.Session, err
}

// Directory is a session's project folder.
func (h *Hub) Directory(id string) (string, error) { return query(h, id, (*session.Session).Directory) }

// State is a session's state. For one that no Pi here holds, it is what the file tells.
func (h *Hub) State(id string) (State, error) { return query(h, id, (*session.Session).State) }

// View opens a session for reading. It starts no Pi.
func (h *Hub) View(id string) (View, error) { return query(h, id, (*session.Session).View) }

// Sessions lists stored and running sessions, newest first.
func (h *Hub) Sessions(ctx context.Context, query history.Query) ([]chat.Session, error) {
	h.terminals.AwaitIntroductions()
	if query.Limit > 0 {
		defer h.watch() // which keeps the order for the next time
	}
	known := map[string]chat.Session{}
	for _, s := range h.server.Sessions.All() {
		if summary, ok := s.LiveSummary(); ok {
			known[s.ID()] = summary.Session
		}
	}
	return h.server.List(ctx, query, known)
}

// Search finds text in every stored session.
func (h *Hub) Search(ctx context.Context, text string, query history.Query) ([]Hit, error) {
	return h.server.Search(ctx, text, query)
}

// Statuses lists the sessions that are not idle, whichever sidecar runs them.
func (h *Hub) Statuses() map[string]Status {
	statuses := map[string]Status{}
	for id, lease := range h.server.Registry.Leases() {
		if lease.Busy {
			statuses[id] = event.Busy
		}
	}
	for _, s := range h.server.Sessions.All() {
		if state, ok := s.LiveState(); ok {
			statuses[s.ID()] = state.Status
		}
	}
	maps.DeleteFunc(statuses, func(_ string, status Status) bool { return status == event.Idle })
	return statuses
}

// OwnerLink opens the session in the page of the sidecar whose Pi holds it.
func (h *Hub) OwnerLink(id string) (string, error) {
	lease, held := h.server.Registry.Lease(id)
	if !held {
		return "", refusal.New(ErrNotFound, "owner not found: no Pi holds this session")
	}
	owner, running := h.server.Registry.Instance(lease.Sidecar)
	if !running {
		return "", refusal.New(ErrNotFound, "page not found: the Pi that holds this session (pid %d) serves none just now", lease.PID)
	}
	return owner.Link(id), nil
}
