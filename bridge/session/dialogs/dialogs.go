// Package dialogs is what extensions ask and show in a session: their dialogs, which clients see as
// questions, and the widgets and statuses of a worker that Easel could not hook.
package dialogs

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

const yes, no = "Yes", "No"

// ErrNotOpen is the error for a question that is not open.
var ErrNotOpen = refusal.Coded(refusal.ErrNotFound, "question-gone", "question not found: it has been answered or withdrawn")

// Open is a question that waits for an answer.
type Open struct {
	events.Question
	Asked time.Time
}

// Respond gives an answer to whoever asked, and reports whether the dialog was still open there.
// It may wait, so it does not run on the session's loop.
type Respond func(rpc.AnswerParams) (wasOpen bool, err error)

type dialog struct {
	Open
	respond   Respond
	mirrored  bool     // the extension lists it in its state
	lines     []string // of a screen
	answering bool     // a client's answer is on its way, and whoever sent it publishes the outcome
}

// Set is one session's open dialogs. It belongs to the session's loop.
type Set struct {
	loop    *actor.Loop
	events  events.Publisher
	dialogs []*dialog
}

// NewSet returns an empty set.
func NewSet(loop *actor.Loop, publisher events.Publisher) *Set {
	return &Set{loop: loop, events: publisher}
}

// List returns the questions that clients can answer.
func (s *Set) List() (open []Open) {
	for _, d := range s.dialogs {
		if !d.answering {
			open = append(open, d.Open)
		}
	}
	return open
}

// Has reports whether a dialog is open, or is being answered.
func (s *Set) Has(id string) bool { return s.find(id) != nil }

func (s *Set) find(id string) *dialog {
	if i := slices.IndexFunc(s.dialogs, func(d *dialog) bool { return d.ID == id }); i >= 0 {
		return s.dialogs[i]
	}
	return nil
}

// Add opens a dialog.
func (s *Set) Add(asked rpc.Question, respond Respond) {
	question := s.describe(asked)
	s.dialogs = append(s.dialogs, &dialog{Open: Open{question, time.Now()}, respond: respond})
	s.events.Send(question)
}

func (s *Set) describe(question rpc.Question) events.Question {
	ask := events.QuestionAsk{
		Question: cmp.Or(question.Message, question.Title), Header: question.Title, Options: []events.QuestionOption{},
		Custom: question.Kind == worker.Input || question.Kind == worker.Editor,
	}
	if question.Kind == worker.Confirm {
		question.Options = []string{yes, no}
	}
	for _, label := range question.Options {
		ask.Options = append(ask.Options, events.QuestionOption{Label: label})
	}
	return events.Question{
		ID: question.ID, SessionID: s.events.SessionID, Questions: []events.QuestionAsk{ask},
		Kind: question.Kind, Placeholder: question.Placeholder, Prefill: question.Prefill, Wording: question.Wording,
	}
}

// Mirror makes the set match the dialogs that the extension lists. It leaves the others alone.
func (s *Set) Mirror(open []rpc.Question, respond Respond) {
	s.withdraw(func(d *dialog) bool {
		return d.mirrored && !slices.ContainsFunc(open, func(question rpc.Question) bool { return question.ID == d.ID })
	})
	for _, question := range open {
		if !s.Has(question.ID) {
			s.Add(question, respond)
			s.find(question.ID).mirrored = true
		}
	}
}

// Withdraw drops a dialog that whoever asked has closed.
func (s *Set) Withdraw(id string) { s.withdraw(func(d *dialog) bool { return d.ID == id }) }

// WithdrawOlderThan drops the dialogs that have been open for at least that long.
func (s *Set) WithdrawOlderThan(age time.Duration) {
	s.withdraw(func(d *dialog) bool { return time.Since(d.Asked) >= age })
}

func (s *Set) withdraw(matches func(*dialog) bool) {
	for _, d := range slices.Clone(s.dialogs) {
		if matches(d) && s.remove(d) && !d.answering {
			s.events.Publish(&events.QuestionRejected{RequestID: d.ID})
		}
	}
}

func (s *Set) remove(d *dialog) (wasThere bool) {
	before := len(s.dialogs)
	s.dialogs = slices.DeleteFunc(s.dialogs, func(other *dialog) bool { return other == d })
	return len(s.dialogs) < before
}

// Answer replies to a dialog, or dismisses it if answer is nil. It fails if the terminal was quicker.
func Answer(set actor.State[Set], id string, answer *string) (err error) {
	var d *dialog
	set.Do(func(s *Set) { d, err = s.beginAnswer(id, answer) })
	if err != nil {
		return err
	}
	return deliver(set, d, answer)
}

// DismissAll dismisses every dialog, and does not wait for Pi.
func (s *Set) DismissAll() {
	set := actor.Own(s.loop, s)
	for _, d := range s.dialogs {
		if d.answering {
			continue
		}
		d.answering = true
		actor.Go(func() {
			if err := deliver(set, d, nil); err != nil {
				slog.Debug("cannot dismiss a dialog", "session", d.SessionID, "error", err)
			}
		})
	}
}

func (s *Set) beginAnswer(id string, answer *string) (*dialog, error) {
	d := s.find(id)
	if d == nil || d.answering {
		return nil, ErrNotOpen
	}
	if ask := d.Questions[0]; answer != nil && !ask.Custom && !slices.Contains(ask.Options, events.QuestionOption{Label: *answer}) {
		return nil, refusal.New(refusal.ErrInvalid, "%q is not one of the question's options", *answer)
	}
	d.answering = true
	return d, nil
}

func deliver(set actor.State[Set], d *dialog, answer *string) error {
	params := rpc.AnswerParams{ID: d.ID, Value: answer}
	if answer != nil && d.Kind == worker.Confirm {
		params.Value, params.Confirmed = nil, new(*answer == yes)
	}
	wasOpen, err := d.respond(params)
	set.Do(func(s *Set) {
		if err != nil && s.Has(d.ID) {
			d.answering = false // it can be tried again
			return
		}
		s.remove(d)
		if err == nil && wasOpen && answer != nil {
			s.events.Publish(&events.QuestionReplied{RequestID: d.ID, Answers: [][]string{{*answer}}})
		} else {
			s.events.Publish(&events.QuestionRejected{RequestID: d.ID})
		}
	})
	if err == nil && !wasOpen {
		return ErrNotOpen
	}
	return err
}
