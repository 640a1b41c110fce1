package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

// Tasks makes and lists the tasks of a [Map].
type Tasks struct {
	*task.Store
	sessions *Map
}

// Tasks returns the map's tasks.
func (m *Map) Tasks() Tasks { return Tasks{m.services.Tasks, m} }

// ProjectAt is the project of a folder that a client names.
func (ts Tasks) ProjectAt(directory string) (string, error) {
	folder, err := RealFolder(ts.ProjectOf(directory)) // an archived task's folder is not there
	return ts.ProjectOf(folder), err
}

// Create makes a task of a folder's project, and a blank session in it.
func (ts Tasks) Create(ctx context.Context, directory string, label task.Label) (info chat.Session, err error) {
	project, err := ts.ProjectAt(directory)
	if err != nil {
		return info, err
	}
	if label.Title, err = cleanTitle(label.Title); err != nil {
		return info, err
	}
	t, err := ts.Store.Create(ctx, newID(), project, label)
	if err != nil {
		return info, err
	}
	return ts.sessions.createBlank(t.ID(), t.Directory(), label.Title), nil
}

// TaskInfo is a task, with the prompts that wait for its folder, its set-up or its Pi.
type TaskInfo struct {
	task.Info
	Waiting []string `json:"waiting,omitempty"`
}

// List has every task that can be read, newest first.
func (ts Tasks) List() []TaskInfo {
	ts.CatchUp()
	list := []TaskInfo{}
	for _, t := range ts.All() {
		if info, err := ts.Describe(t); err == nil {
			list = append(list, info)
		}
	}
	slices.SortFunc(list, func(a, b TaskInfo) int { return cmp.Compare(b.Created, a.Created) })
	return list
}

// Describe runs nothing.
func (ts Tasks) Describe(t *task.Task) (TaskInfo, error) {
	info, err := t.Info()
	described := TaskInfo{Info: info}
	record, _ := ts.sessions.services.Unsent.Read(t.ID()) // a request for the draft reports a failure
	for _, prompt := range record.Prompts {
		if prompt.Stage == unsent.Sending && prompt.Process.Alive() {
			described.Waiting = append(described.Waiting, prompt.Text)
		}
	}
	return described, err
}

// announceWaiting tells clients that a prompt has joined [TaskInfo.Waiting], and later that it has left.
func (s *Session) announceWaiting(t *task.Task, attempt *prompts.Attempt) {
	announce := func() { s.services.Feed.Publish(t.Project(), events.TaskUpdated{ID: t.ID()}) }
	announce()
	actor.Go(func() {
		_ = attempt.Wait(s.ctx) // the sender reports a failure
		announce()
	})
}

// Untrash takes a deleted task out of the trash, with its session.
func (ts Tasks) Untrash(ctx context.Context, t *task.Task) (chat.Session, error) {
	services := ts.sessions.services
	if err := t.Untrash(ctx, func(sessionFile string) error { return services.Trash.PutBack(t.ID(), sessionFile) }); err != nil {
		return chat.Session{}, err
	}
	s := ts.sessions.Open(t.ID(), t.Directory())
	summary, err := s.Summary()
	if err == nil {
		s.publish(func(p events.Publisher) { p.Publish(&events.SessionCreated{Info: summary.Session}) })
	}
	return summary.Session, err
}

// discard removes tasks that have just been made, and that nobody has used.
func (ts Tasks) discard(ctx context.Context, made []chat.Session) (err error) {
	for _, info := range made {
		err = errors.Join(err, ts.sessions.Open(info.ID, info.Directory).Delete(ctx))
		if t, findErr := ts.Find(info.ID); findErr == nil {
			err = errors.Join(err, t.Purge(ctx))
		}
	}
	return err
}

// titleRunes is how much of a prompt names its task.
const titleRunes = 80

// titleFor names a task after its prompt, or else after its first note.
func titleFor(text string, notes []unsent.Note) string {
	text = chat.TrimAttachments(text)
	for _, note := range notes {
		text = cmp.Or(strings.TrimSpace(text), note.Comment)
	}
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if runes := []rune(line); len(runes) > titleRunes {
		return string(runes[:titleRunes-1]) + "…"
	}
	return line
}
