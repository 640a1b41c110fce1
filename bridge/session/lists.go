package session

import (
	"context"
	"maps"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/catalog"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
)

// List returns the stored and running sessions that match, newest first.
func (m *Map) List(ctx context.Context, query history.Query) ([]chat.Session, error) {
	m.awaitTerminals()
	if query.Limit > 0 {
		defer m.WatchExternal() // the watch keeps the order for the next time
	}
	m.services.Filing.Reload()
	known := map[string]chat.Session{}
	for s, now := range m.snapshots() {
		if summary, ok := now.summary(m.services.Disk); ok {
			known[s.id] = summary.Session
		}
	}
	return m.services.List(ctx, query, known)
}

// Search finds text in every stored session.
func (m *Map) Search(ctx context.Context, text string, query history.Query) ([]listing.Hit, error) {
	return m.services.Search(ctx, text, query)
}

// Statuses lists the sessions that are not idle, whichever sidecar runs them.
func (m *Map) Statuses() map[string]events.Status {
	statuses := map[string]events.Status{}
	for id, lease := range m.services.Registry.Leases() {
		if lease.Busy {
			statuses[id] = events.Busy
		}
	}
	for s, now := range m.snapshots() {
		if now.holder != nil {
			statuses[s.id] = now.state.Status
		}
	}
	maps.DeleteFunc(statuses, func(_ string, status events.Status) bool { return status == events.Idle })
	return statuses
}

// Questions lists the open dialogs, oldest first.
func (m *Map) Questions() []events.Question {
	var open []dialogs.Open
	for _, now := range m.snapshots() {
		open = append(open, now.questions...)
	}
	slices.SortStableFunc(open, func(a, b dialogs.Open) int { return a.Asked.Compare(b.Asked) })
	questions := make([]events.Question, len(open))
	for i := range open {
		questions[i] = open[i].Question
	}
	return questions
}

// Answer replies to a dialog in any session, or dismisses it if answer is nil.
func (m *Map) Answer(id string, answer *string) error {
	for s, now := range m.snapshots() {
		if slices.ContainsFunc(now.questions, func(open dialogs.Open) bool { return open.ID == id }) {
			return dialogs.Answer(s.dialogs, id, answer)
		}
	}
	return dialogs.ErrNotOpen
}

// RunningPis lists the Pis that hold a session here, and whose catalogues are current.
func (m *Map) RunningPis() (sources []catalog.Source) {
	for _, now := range m.snapshots() {
		if now.holder != nil && !now.holder.pi.IsOutdated() {
			sources = append(sources, catalog.Source{Directory: now.holder.pi.directory, List: now.holder.pi.catalog})
		}
	}
	return sources
}

// OwnerLink opens the session in the page of the sidecar whose Pi holds it.
func (m *Map) OwnerLink(id string) (string, error) {
	lease, held := m.services.Registry.Lease(id)
	if !held {
		return "", refusal.New(refusal.ErrNotFound, "owner not found: no Pi holds this session")
	}
	owner, running := m.services.Registry.Instance(lease.Sidecar)
	if !running {
		return "", refusal.New(refusal.ErrNotFound, "page not found: the Pi that holds this session (pid %d) serves none just now", lease.PID)
	}
	return owner.Link(id), nil
}
