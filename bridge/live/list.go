package live

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/live/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// describe adds to a stored session what its lease says, if it is held.
func describe(info chat.Session, lease registry.Lease, held bool) chat.Session {
	info.Title = cmp.Or(info.Title, untitled)
	info.Summary.Title = info.Title
	info.Status = cmp.Or(info.Status, chat.Idle)
	info.Time.Created = cmp.Or(info.Time.Created, lease.Created)
	info.Time.Updated = max(info.Time.Updated, info.Time.Created)
	if held {
		info.Holder = &chat.Holder{Kind: lease.Kind, PID: lease.PID, Here: lease.Sidecar == os.Getpid()}
		if lease.Busy {
			info.Status = chat.Running
		}
	}
	return info
}

// unwritten is a session that another Pi holds, and that has no file yet.
func unwritten(lease registry.Lease) chat.Session {
	return describe(chat.Session{ID: lease.SessionID, Directory: lease.Directory}, lease, true)
}

// find looks a session up wherever it is. Path is empty if it has no file.
func (h *Hub) find(id string) (history.Summary, error) {
	if s := h.heldHere(id); s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		return history.Summary{Session: s.info(), Path: s.started.File}, nil
	}
	lease, held := h.registry.Lease(id)
	summary, err := h.history.Find(id)
	h.mu.Lock()
	defer h.mu.Unlock()
	blank, isBlank := h.blanks[id]
	switch {
	case err == nil:
		delete(h.blanks, id)
	case !errors.Is(err, history.ErrNotFound):
		return summary, err
	case isBlank:
		summary = history.Summary{Session: blank}
	case held:
		summary = history.Summary{Session: unwritten(lease)}
	default:
		return summary, refuse(ErrNotFound, "session %.80q not found", id)
	}
	summary.Session = describe(summary.Session, lease, held)
	return summary, nil
}

// Session describes one session.
func (h *Hub) Session(id string) (chat.Session, error) {
	summary, err := h.find(id)
	return summary.Session, err
}

// Directory is a session's project folder.
func (h *Hub) Directory(id string) (string, error) {
	if s := h.heldHere(id); s != nil {
		return s.directory, nil
	}
	summary, err := h.find(id)
	return summary.Directory, err
}

// Sessions lists stored and running sessions, newest first.
func (h *Hub) Sessions(ctx context.Context, query history.Query) ([]chat.Session, error) {
	stored, err := h.history.List(ctx, query)
	if err != nil {
		return nil, err
	}
	leases := h.registry.Leases()
	h.mu.Lock()
	ids := slices.Concat(slices.Collect(maps.Keys(h.blanks)), slices.Collect(maps.Keys(h.held)), slices.Collect(maps.Keys(leases)))
	h.mu.Unlock()

	sessions := make([]chat.Session, 0, len(stored)+len(ids))
	current := map[string]bool{}
	for _, id := range ids {
		if current[id] {
			continue
		}
		info, err := h.Session(id)
		if current[id] = err == nil; current[id] && info.Time.Updated >= query.Since && (query.Directory == "" || query.Directory == info.Directory) {
			sessions = append(sessions, info)
		}
	}
	for _, summary := range stored {
		if !current[summary.ID] {
			sessions = append(sessions, describe(summary.Session, registry.Lease{}, false))
		}
	}
	slices.SortStableFunc(sessions, func(a, b chat.Session) int { return cmp.Compare(b.Time.Updated, a.Time.Updated) })
	if query.Limit > 0 {
		sessions = sessions[:min(query.Limit, len(sessions))]
	}
	return sessions, nil
}

// Hit is where a search found its text.
type Hit struct {
	Session   chat.Session `json:"session"`
	MessageID string       `json:"messageID"`
	Snippet   string       `json:"snippet"`
}

// Search finds text in every stored session.
func (h *Hub) Search(ctx context.Context, text string, query history.Query) ([]Hit, error) {
	found, err := h.history.Search(ctx, text, query)
	leases := h.registry.Leases()
	hits := make([]Hit, len(found))
	for i, hit := range found {
		lease, held := leases[hit.ID]
		hits[i] = Hit{describe(hit.Session, lease, held), hit.MessageID, hit.Snippet}
	}
	return hits, err
}

// Statuses lists the sessions that are not idle, whichever sidecar runs them.
func (h *Hub) Statuses() map[string]Status {
	statuses := map[string]Status{}
	for id, lease := range h.registry.Leases() {
		if lease.Busy {
			statuses[id] = busy
		}
	}
	for _, s := range h.heldSessions() {
		s.mu.Lock()
		statuses[s.id] = s.state().Status
		s.mu.Unlock()
	}
	maps.DeleteFunc(statuses, func(_ string, status Status) bool { return status == idle })
	return statuses
}

// State is a session's state. For one that no Pi here holds, it is what the file tells.
func (h *Hub) State(id string) (State, error) {
	if s := h.heldHere(id); s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.state(), nil
	}
	view, err := h.View(id)
	if err != nil {
		return State{}, err
	}
	state := State{SessionID: id, Status: idle, ThinkingLevels: []string{}, Queue: []rpc.Queued{}}
	if view.running {
		state.Status = busy
	}
	if model := view.transcript.Position(view.leaf).Model; model.ModelID != "" {
		state.Model = new(rpc.ModelRef(model))
		state.Context = h.storedContext(view, *state.Model)
	}
	state.Thinking, err = view.transcript.Thinking(view.leaf)
	return state, err
}

// storedContext is the context that the last reply used, if the model's window is known without starting a Pi.
func (h *Hub) storedContext(view View, model rpc.ModelRef) *rpc.ContextUsage {
	window := h.contextWindow(model)
	recent, _, err := view.Page("", 4)
	if err != nil || window == 0 {
		return nil
	}
	usage := &rpc.ContextUsage{ContextWindow: window}
	for _, message := range slices.Backward(recent) {
		if message.Info.Kind == chat.KindCompaction {
			break
		}
		if reply := message.Info.Assistant; reply != nil && reply.Error == nil && message.Info.Kind == "" {
			used := reply.Tokens.Input + reply.Tokens.Output + reply.Tokens.Reasoning + reply.Tokens.Cache.Read + reply.Tokens.Cache.Write
			usage.Tokens, usage.Percent = &used, new(100*float64(used)/float64(window))
			break
		}
	}
	return usage
}
