package live

import (
	"errors"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
)

// Questions lists the open dialogs, oldest first.
func (h *Hub) Questions() []*Question {
	var open []session.OpenQuestion
	for _, s := range h.server.Sessions.All() {
		open = append(open, s.Questions()...)
	}
	slices.SortStableFunc(open, func(a, b session.OpenQuestion) int { return a.Asked.Compare(b.Asked) })
	questions := make([]*Question, len(open))
	for i := range open {
		questions[i] = &open[i].Question
	}
	return questions
}

// Answer replies to a dialog.
func (h *Hub) Answer(id string, answers [][]string) error {
	if len(answers) != 1 || len(answers[0]) != 1 {
		return refusal.New(ErrInvalid, `answers must be [["one answer"]]`)
	}
	return h.answer(id, &answers[0][0])
}

// Reject dismisses a dialog.
func (h *Hub) Reject(id string) error { return h.answer(id, nil) }

func (h *Hub) answer(id string, answer *string) error {
	for _, s := range h.server.Sessions.All() {
		if err := s.Answer(id, answer); !errors.Is(err, session.ErrNoQuestion) {
			return err
		}
	}
	return session.ErrNoQuestion
}
