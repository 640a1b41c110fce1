// Package listing describes sessions from what any process can see of them: their files, their leases,
// their unsent text, their tasks, and whether they are pinned or archived.
package listing

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/filing"
	"github.com/pi-easel/pi-easel/bridge/subagent"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

// Untitled is the title of a session that has neither a name nor a first message.
const Untitled = "New session"

// Disk is the sessions on disk.
type Disk struct {
	History   *history.Store
	Registry  registry.Registry
	Unsent    *unsent.Store
	Subagents *subagent.Store
	Tasks     *task.Store
	Filing    *filing.Store
}

// Complete gives a stored session its project and its defaults, and adds what its lease says. The zero lease means that it has none.
func (d Disk) Complete(info chat.Session, lease registry.Lease) chat.Session {
	info.Project, info.Task = info.Directory, ""
	t := d.Tasks.At(info.Directory)
	if t != nil {
		info.Project, info.Task = t.Project(), t.ID()
	}
	info.Title = cmp.Or(info.Title, Untitled)
	info.Summary.Title = info.Title
	info.Status = cmp.Or(info.Status, chat.Idle)
	info.Time.Created = cmp.Or(info.Time.Created, lease.Created)
	info.Time.Updated = max(info.Time.Updated, info.Time.Created)
	filed := d.Filing.Get(info.ID)
	info.Time.Pinned, info.Time.Archived = filed.Pinned, 0
	if filed.Archived >= info.Time.Updated { // a later message brings it back, whichever Pi has written that
		info.Time.Archived = filed.Archived
	}
	if t != nil { // an archived task takes all its sessions along
		info.Time.Archived = max(info.Time.Archived, t.ArchivedAt())
	}
	if lease.NamesPi() {
		info.Holder = &chat.Holder{Kind: lease.Kind, PID: lease.PID, Here: lease.Sidecar == os.Getpid()}
		if lease.Busy {
			info.Status = chat.Running
		}
	}
	return info
}

// Unwritten describes a session that has a lease and no file yet.
func (d Disk) Unwritten(lease registry.Lease) chat.Session {
	return d.Complete(chat.Session{ID: lease.SessionID, Directory: lease.Directory}, lease)
}

// Describe is [Disk.Complete], and adds what a subagent's parent knows of its session.
func (d Disk) Describe(info chat.Session, lease registry.Lease) chat.Session {
	if child, isChild := d.Subagents.Child(info.ID); isChild {
		info.ParentID, info.Title, info.ForkOf = child.ParentID, child.Label, ""
		if child.State.Active() {
			info.Status = chat.Running
		}
	}
	return d.Complete(info, lease)
}

// Lease is the lease on a session, or the zero one.
func (d Disk) Lease(id string) registry.Lease {
	if lease, held := d.Registry.Lease(id); held {
		return lease
	}
	return registry.Lease{}
}

// Find describes one session. Path is empty if it has only a lease, unsent text or a task.
func (d Disk) Find(id string) (history.Summary, error) {
	return d.find(id, d.Lease(id), d.History.Find)
}

func (d Disk) find(id string, lease registry.Lease, findFile func(id string) (history.Summary, error)) (history.Summary, error) {
	if child, isChild := d.Subagents.Child(id); isChild { // its file may be in none of Pi's folders
		findFile = func(string) (history.Summary, error) { return d.History.Describe(child.File) }
	}
	summary, err := findFile(id)
	switch {
	case err == nil:
		summary.Session = d.Describe(summary.Session, lease)
		return summary, nil
	case !errors.Is(err, history.ErrNotFound):
		return history.Summary{}, err
	case lease.PID != 0:
		return history.Summary{Session: d.Unwritten(lease)}, nil
	}
	record, err := d.Unsent.Read(id)
	if err != nil {
		return history.Summary{}, err
	}
	if record.Directory != "" {
		info := chat.Session{ID: id, Directory: record.Directory, Title: record.Title}
		return history.Summary{Session: d.WithDraft(d.Complete(info, registry.Lease{Created: record.Created}))}, nil
	}
	if t, err := d.Tasks.Find(id); err == nil {
		if own, err := t.Info(); err == nil && own.Deleted == 0 {
			info := chat.Session{ID: id, Directory: own.Directory, Title: own.Title}
			return history.Summary{Session: d.Complete(info, registry.Lease{Created: own.Created})}, nil
		}
	}
	return history.Summary{}, refusal.Coded(refusal.ErrNotFound, "session-not-found", "session %.80q not found", id)
}

// List returns the sessions that match, newest first. Those in known, by id, are not read from disk.
func (d Disk) List(ctx context.Context, query history.Query, known map[string]chat.Session) ([]chat.Session, error) {
	stored, err := d.History.List(ctx, query)
	if err != nil {
		return nil, err
	}
	leases := d.Registry.Leases()
	ids := slices.AppendSeq(d.Unsent.IDs(), maps.Keys(leases))
	for _, t := range d.Tasks.All() {
		ids = append(ids, t.ID())
	}
	for _, id := range ids {
		if _, ok := known[id]; ok {
			continue
		}
		if summary, err := d.find(id, leases[id], d.History.FindListed); err == nil {
			known[id] = summary.Session
		}
	}
	sessions := make([]chat.Session, 0, len(known)+len(stored))
	for _, info := range known {
		if info.Time.Updated >= query.Since && (query.Directory == "" || query.Directory == info.Directory || query.Directory == info.Project) {
			sessions = append(sessions, info)
		}
	}
	for _, summary := range stored {
		info := d.Describe(summary.Session, registry.Lease{})
		if _, ok := known[summary.ID]; !ok && info.ParentID == "" {
			sessions = append(sessions, info)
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
	// BranchEnd is set if the message is on another branch than the active one. It is the tree's node that ends that branch.
	BranchEnd string `json:"branchEnd,omitempty"`
}

// Search finds text in every stored session.
func (d Disk) Search(ctx context.Context, text string, query history.Query) ([]Hit, error) {
	found, err := d.History.Search(ctx, text, query)
	leases := d.Registry.Leases()
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hits[i] = Hit{d.Describe(hit.Session, leases[hit.ID]), hit.MessageID, hit.Snippet, hit.BranchEnd}
	}
	return hits, err
}
