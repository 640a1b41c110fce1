package session

import (
	"context"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/subagent"
	"github.com/pi-easel/pi-easel/rpc"
)

// Subagents are the agents that a session's extensions run, or have run.
type Subagents struct{ session *Session }

// Subagents returns the session's.
func (s *Session) Subagents() Subagents { return Subagents{s} }

// List returns them, oldest first.
func (s Subagents) List() []events.Subagent {
	var records []subagent.Record
	if b := s.session.Holder(); b != nil {
		records = actor.Ask(b.pi.state, func(state *bindingState) []subagent.Record { return state.subagents.All() })
	} else {
		records = s.session.services.Subagents.Read(s.session.id)
	}
	list := make([]events.Subagent, len(records))
	for i, record := range records {
		list[i] = record.Subagent
	}
	return list
}

// Sessions returns their sessions, also those from when Easel was not running.
func (s Subagents) Sessions(ctx context.Context) ([]chat.Session, error) {
	services := s.session.services
	stored, err := services.History.List(ctx, history.Query{ParentID: s.session.id})
	var ids []string
	for _, summary := range stored {
		ids = append(ids, summary.ID)
	}
	for _, child := range s.List() {
		if child.SessionID != "" && !slices.Contains(ids, child.SessionID) {
			ids = append(ids, child.SessionID)
		}
	}
	sessions := []chat.Session{}
	for _, id := range ids {
		if summary, err := services.Find(id); err == nil {
			sessions = append(sessions, summary.Session)
		}
	}
	return sessions, err
}

// Stop asks a subagent's package to stop it, and does not wait for its end.
func (s Subagents) Stop(ctx context.Context, id string) error {
	if !slices.ContainsFunc(s.List(), func(child events.Subagent) bool { return child.ID == id }) {
		return refusal.New(refusal.ErrNotFound, "subagent %.80q not found", id)
	}
	b := s.session.Holder()
	if b == nil {
		return errPiLeft
	}
	return b.pi.call(ctx, rpc.SubagentStop, rpc.SubagentParams{Target: b.pi.target, ID: id}, nil)
}

// AddSubagentMessages takes more of the transcript of a subagent that saves none.
func (b *Binding) AddSubagentMessages(params rpc.SubagentMessagesParams) error {
	return actor.Ask(b.pi.state, func(state *bindingState) error { return state.subagents.AddMessages(params) })
}

// followBackground passes on what Pi reports of its subagents.
func (b *bindingState) followBackground() {
	b.subagents.Update(b.pi.Subagents)
	b.turn.setBackground(len(b.background()) > 0)
}

// background is the work that goes on beside the conversation. A busy package is listed only if no subagent explains that.
func (b *bindingState) background() []events.Background {
	work := append([]events.Background{}, b.subagents.InBackground()...)
	if b.ended || b.subagents.AnyActive() {
		return work
	}
	for _, name := range b.pi.BusyPackages {
		work = append(work, events.Background{ID: name, Label: name, State: rpc.SubagentRunning})
	}
	return work
}

// activity is what ending this Pi would interrupt.
func (b *bindingState) activity() pool.Activity {
	switch {
	case b.working() || b.pi.Waiting != nil:
		return pool.Working
	case len(b.background()) > 0:
		return pool.InBackground
	case b.pi.Processes > 0:
		return pool.HasProcesses
	}
	return pool.Idle
}

// askToMakeRoom asks whether another session's worker may be ended for this one's. Without a page, nobody is there to agree.
func (s *Session) askToMakeRoom(ctx context.Context, otherID string) bool {
	other := s.sessions.peek(otherID)
	if other == nil || !s.services.Surfaces.Queue.IsLive(s.id) {
		return false
	}
	summary, err := other.Summary()
	return err == nil && dialogs.Confirm(ctx, s.dialogs, events.MakeRoom, summary.Title)
}
