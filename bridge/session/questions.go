package session

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

const yes, no = "Yes", "No"

// question is an open dialog: another extension's, or Easel's own.
type question struct {
	event.Question
	asked time.Time
	// closing is set while a client's answer is on its way to Pi. Whoever set it publishes the outcome.
	closing bool
	// confirmed is set if Easel asks, and takes the answer. Pi knows nothing of such a question.
	confirmed chan bool
}

// ErrNoQuestion is the error for a question that is not open in this session.
var ErrNoQuestion = refusal.Coded(refusal.ErrNotFound, "question-gone", "question not found: it has been answered or withdrawn")

// OpenQuestion is a dialog, with the time at which it opened.
type OpenQuestion struct {
	event.Question
	Asked time.Time
}

// Questions lists the open dialogs.
func (s *Session) Questions() (open []OpenQuestion) {
	s.do(func() {
		for _, q := range s.questions {
			if !q.closing {
				open = append(open, OpenQuestion{q.Question, q.asked})
			}
		}
	})
	return open
}

func (s *Session) findQuestion(id string) *question {
	if i := slices.IndexFunc(s.questions, func(q *question) bool { return q.ID == id }); i >= 0 {
		return s.questions[i]
	}
	return nil
}

func (s *Session) addQuestion(dialog rpc.Question, prefill string) *question {
	ask := event.QuestionAsk{
		Question: cmp.Or(dialog.Message, dialog.Title), Header: dialog.Title, Options: []event.QuestionOption{},
		Custom: dialog.Kind == worker.Input || dialog.Kind == worker.Editor,
	}
	if dialog.Kind == worker.Confirm {
		dialog.Options = []string{yes, no}
	}
	for _, label := range dialog.Options {
		ask.Options = append(ask.Options, event.QuestionOption{Label: label})
	}
	q := &question{asked: time.Now(), Question: event.Question{
		ID: dialog.ID, SessionID: s.id, Questions: []event.QuestionAsk{ask},
		Kind: dialog.Kind, Placeholder: dialog.Placeholder, Prefill: prefill,
	}}
	s.questions = append(s.questions, q)
	s.events.Question(q.Question)
	return q
}

// confirm asks clients a question of Easel's own. It reports false unless they answer Yes before ctx ends or Pi leaves.
func (b *Binding) confirm(ctx context.Context, title, message string) bool {
	s, confirmed := b.session, make(chan bool, 1)
	s.do(func() {
		if b.ended {
			close(confirmed)
			return
		}
		s.addQuestion(rpc.Question{ID: uuid.NewString(), Kind: worker.Confirm, Title: title, Message: message}, "").confirmed = confirmed
	})
	select {
	case answer := <-confirmed:
		return answer
	case <-ctx.Done():
		s.do(func() { s.withdrawQuestions(func(q *question) bool { return q.confirmed == confirmed }) })
		return false
	}
}

// withdrawQuestions drops the questions that Pi has closed.
func (s *Session) withdrawQuestions(closed func(*question) bool) {
	s.questions = slices.DeleteFunc(s.questions, func(q *question) bool {
		if !closed(q) {
			return false
		}
		if !q.closing {
			s.events.Publish("question.rejected", event.Properties{RequestID: q.ID})
		}
		if q.confirmed != nil {
			close(q.confirmed)
		}
		return true
	})
}

// channelSkew allows for a worker's dialog and its state travelling on different pipes.
const channelSkew = 200 * time.Millisecond

// syncQuestions makes the questions match Pi's state. Pi had been waiting on wasWaiting, if on anything.
func (b *Binding) syncQuestions(wasWaiting *rpc.Dialog) {
	s := b.session
	if b.pi.Worker == nil {
		open := b.started.Questions
		s.withdrawQuestions(func(q *question) bool {
			return q.confirmed == nil && !slices.ContainsFunc(open, func(dialog rpc.Question) bool { return dialog.ID == q.ID })
		})
		for _, dialog := range open {
			if s.findQuestion(dialog.ID) == nil {
				s.addQuestion(dialog, "")
			}
		}
	} else if wasWaiting != nil && b.started.Waiting == nil {
		s.after(2*channelSkew, func() { // Pi's RPC does not say which dialog was aborted
			if b.holds() && b.started.Waiting == nil {
				s.withdrawQuestions(func(q *question) bool { return time.Since(q.asked) > channelSkew })
			}
		})
	}
}

// Answer replies to a dialog, or dismisses it if answer is nil. It fails if the terminal was quicker.
func (s *Session) Answer(id string, answer *string) error {
	var deliver func() error
	err := ask(s, func() error {
		q := s.findQuestion(id)
		if q == nil || q.closing {
			return ErrNoQuestion
		}
		if ask := q.Questions[0]; answer != nil && !ask.Custom && !slices.Contains(ask.Options, event.QuestionOption{Label: *answer}) {
			return refusal.New(refusal.ErrInvalid, "%q is not one of the question's options", *answer)
		}
		deliver = s.closeQuestion(q, answer)
		return nil
	})
	if err != nil {
		return err
	}
	return deliver()
}

// rejectQuestions dismisses every open dialog, and does not wait for Pi.
func (s *Session) rejectQuestions() {
	for _, q := range slices.Clone(s.questions) {
		if q.closing {
			continue
		}
		deliver := s.closeQuestion(q, nil)
		background(func() {
			if err := deliver(); err != nil {
				slog.Debug("cannot dismiss a dialog", "session", s.id, "error", err)
			}
		})
	}
}

// answerTimeout bounds the wait for a terminal that is suspended.
const answerTimeout = 5 * time.Second

// closeQuestion returns the function that gives Pi the answer, which is not for the owner to call.
func (s *Session) closeQuestion(q *question, answer *string) (deliver func() error) {
	q.closing = true
	events, params := s.events, rpc.AnswerParams{ID: q.ID, Value: answer}
	if answer != nil && q.Kind == worker.Confirm {
		params.Value, params.Confirmed = nil, new(*answer == yes)
	}
	publish := func(answered bool) {
		if answered && answer != nil {
			events.Publish("question.replied", event.Properties{RequestID: q.ID, Answers: [][]string{{*answer}}})
		} else {
			events.Publish("question.rejected", event.Properties{RequestID: q.ID})
		}
	}
	if q.confirmed != nil {
		q.confirmed <- answer != nil && *answer == yes
		s.withdrawQuestions(func(other *question) bool { return other == q })
		publish(true)
		return func() error { return nil }
	}
	if w := s.worker; w != nil { // nobody else can answer a worker
		s.withdrawQuestions(func(other *question) bool { return other == q })
		publish(true)
		return func() error {
			return w.Answer(worker.UIResponse{ID: q.ID, Value: params.Value, Confirmed: params.Confirmed, Cancelled: answer == nil})
		}
	}
	b := s.holder
	params.Target = b.target
	return func() error {
		ctx, cancel := context.WithTimeout(s.ctx, answerTimeout)
		defer cancel()
		var wasOpen bool
		err := b.call(ctx, rpc.UIAnswer, params, &wasOpen)
		s.do(func() {
			if err != nil && slices.Contains(s.questions, q) {
				q.closing = false // it can be tried again
			} else {
				publish(wasOpen)
			}
		})
		if err == nil && !wasOpen {
			return ErrNoQuestion
		}
		return err
	}
}
