package session

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/attention"
	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
)

// attentionSource tells an [attention.Tracker] of a map's sessions.
type attentionSource struct{ sessions *Map }

// AttentionSource returns what a tracker needs to know of the sessions.
func (m *Map) AttentionSource() attention.Source { return attentionSource{m} }

func (a attentionSource) Candidates(ctx context.Context, since int64) ([]chat.Session, error) {
	sessions, err := a.sessions.List(ctx, history.Query{Since: since})
	if err != nil {
		return nil, err
	}
	others := slices.Collect(maps.Keys(a.sessions.Statuses()))
	for _, question := range a.sessions.Questions() {
		others = append(others, question.SessionID)
	}
	for _, t := range a.sessions.services.Tasks.All() {
		others = append(others, t.ID())
	}
	for _, id := range others {
		if slices.ContainsFunc(sessions, func(listed chat.Session) bool { return listed.ID == id }) {
			continue
		}
		if session, exists := a.Find(id); exists {
			sessions = append(sessions, session)
		}
	}
	return sessions, nil
}

func (a attentionSource) Find(id string) (chat.Session, bool) {
	find := func() (history.Summary, error) { return a.sessions.services.Find(id) }
	if s := a.sessions.peek(id); s != nil {
		find = s.Summary
	}
	summary, err := find()
	return summary.Session, err == nil
}

func (a attentionSource) Blockers(session chat.Session) (blockers attention.Blockers) {
	if s := a.sessions.peek(session.ID); s != nil {
		if open := s.snapshot.Load().questions; len(open) > 0 {
			blockers.Question = &open[0].Question
		}
	}
	if t := a.sessions.services.Tasks.At(session.Directory); t != nil && t.ID() == session.ID {
		info, _ := t.Info() // the list of tasks leaves out one that cannot be read
		blockers.SettingUp = info.Folder == "preparing" || info.Setup.State == task.SetupRunning
		if info.Setup.State == task.SetupFailed {
			blockers.FailedSetup = info.Setup.Command
		}
	}
	return blockers
}

func (a attentionSource) Outcome(ctx context.Context, id string, runStart int64) (outcome attention.Outcome, err error) {
	panicked := actor.CatchPanic(func() { outcome, err = a.outcome(ctx, id, runStart) })
	return outcome, errors.Join(panicked, err)
}

func (a attentionSource) outcome(ctx context.Context, id string, runStart int64) (outcome attention.Outcome, err error) {
	session, exists := a.Find(id)
	if !exists {
		return outcome, history.ErrNotFound
	}
	s := a.sessions.Open(id, session.Directory)
	view, err := s.View()
	if err != nil {
		return outcome, err
	}
	last, _, err := view.Page("", 1)
	if err != nil || len(last) == 0 {
		return outcome, err
	}
	if reply := last[0]; reply.Info.Assistant != nil && reply.Info.Kind == "" {
		outcome.Text = replyText(reply)
		if failure := reply.Info.Error; failure != nil {
			outcome.Error = failure.Data.Message
		}
		if prompt, err := view.Message(reply.Info.ParentID); err == nil && runStart == 0 {
			runStart = prompt.Info.Time.Created
		}
	}
	if runStart > 0 {
		outcome.Change, err = s.changedSince(ctx, view, runStart)
	}
	return outcome, err
}

func replyText(reply chat.Message) string {
	var texts []string
	for _, part := range reply.Parts {
		if part.Type == chat.PartText {
			texts = append(texts, *part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// changedSince sums up the turns that have ended since a time. A run has several if the user has steered it.
func (s *Session) changedSince(ctx context.Context, view View, since int64) (size events.RunChange, err error) {
	recorded, err := s.Changes()
	if err != nil {
		return size, err
	}
	var turns []changes.Turn
	for _, turn := range slices.Backward(recorded.Reviews.Turns(ctx)) {
		last, err := view.Message(turn.LastMessageID)
		if err != nil || max(last.Info.Time.Created, last.Info.Time.Completed) < since {
			break
		}
		turns = append(turns, turn)
	}
	switch len(turns) {
	case 0:
		return size, nil
	case 1:
		return events.RunChange{Files: turns[0].Files, Additions: turns[0].Additions, Deletions: turns[0].Deletions}, nil
	}
	review, err := recorded.Reviews.LeanReview(ctx, changes.Scope{MessageID: turns[len(turns)-1].MessageID, Onward: true})
	for _, file := range review.Files {
		size = events.RunChange{Files: size.Files + 1, Additions: size.Additions + file.Additions, Deletions: size.Deletions + file.Deletions}
	}
	return size, err
}
