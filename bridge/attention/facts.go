package attention

import (
	"context"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/rpc"
)

// Source tells of the sessions.
type Source interface {
	// Candidates lists the sessions that were updated since a time, are running, have a question or are a task's.
	Candidates(ctx context.Context, since int64) ([]chat.Session, error)
	// Find reports false for a session that has gone.
	Find(id string) (chat.Session, bool)
	// Blockers reads little, and waits for no session.
	Blockers(session chat.Session) Blockers
	// Outcome describes the end of a session's run. runStart is zero if it is not known. It may read a whole transcript.
	Outcome(ctx context.Context, id string, runStart int64) (Outcome, error)
}

// Blockers are what keeps a session from going on.
type Blockers struct {
	// Question is the oldest that is open.
	Question *events.Question
	// SettingUp says that its task is being made ready, and FailedSetup has the command that could not do that.
	SettingUp   bool
	FailedSetup string
}

// Outcome is how a run has ended.
type Outcome struct {
	// Text is what the last reply says, and Error why it has failed.
	Text, Error string
	Change      events.RunChange
}

// SetupFailed is the code of a task's failed set-up. Its text is the command.
const SetupFailed events.Code = "setup-failed"

// facts are all that decides whether a session needs the user.
type facts struct {
	Blockers
	session chat.Session
	running bool
	// waiting is a dialog that its terminal shows.
	waiting *rpc.Dialog
	unread  bool
	ending  *ending
}

// decide leaves out what only an [Outcome] tells.
func (f facts) decide() events.Attention {
	a := events.Attention{SessionID: f.session.ID}
	switch {
	case f.session.ParentID != "" && f.session.Holder == nil: // a subagent reports to its parent, and not to the user
	case f.Question != nil:
		a.Reason, a.RequestID = events.Asking, f.Question.ID
		a.Text, a.Code, a.Detail = questionText(*f.Question), events.Code(f.Question.Code), excerpt(f.Question.Detail)
	case f.waiting != nil:
		a.Reason, a.Text = events.Asking, excerpt(f.waiting.Title)
	case f.FailedSetup != "":
		a.Reason, a.Text, a.Code = events.Asking, excerpt(f.FailedSetup), SetupFailed
	case f.running || f.SettingUp || f.session.Status == chat.Running:
		a.Reason = events.Running
	case f.ending != nil && f.ending.Failed:
		a.Reason, a.Text, a.Code = events.Failed, f.ending.Text, f.ending.Code
	case f.unread && f.session.Status == chat.Failed:
		a.Reason = events.Failed
	case f.unread || f.ending != nil:
		a.Reason = events.Unread
	}
	return a
}

// questionText is empty for another extension's screen, which has no words of its own.
func questionText(question events.Question) string {
	if question.Kind == rpc.KindCustom {
		return ""
	}
	ask := question.Questions[0]
	if strings.HasPrefix(ask.Question, ask.Header) {
		return excerpt(ask.Question)
	}
	return excerpt(ask.Header + "\n" + ask.Question)
}

// withOutcome adds how the run has ended. A failure that has its own text keeps it.
func withOutcome(a events.Attention, outcome Outcome) events.Attention {
	if a.Reason == events.Unread {
		a.Text, a.Change = excerpt(withoutMarkdown(outcome.Text)), outcome.Change
	} else if a.Text == "" {
		a.Text = errorExcerpt(outcome.Error)
	}
	return a
}
