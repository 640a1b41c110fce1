package dialogs

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

// Confirm asks clients a question of Easel's own. It reports false unless they answer Yes before it is withdrawn or ctx ends.
func Confirm(ctx context.Context, set actor.State[Set], code events.Code, detail string) bool {
	id, answers := uuid.NewString(), make(chan bool, 1)
	title, message, _ := strings.Cut(code.English(detail), "\n")
	set.Do(func(s *Set) {
		question := rpc.Question{ID: id, Kind: worker.Confirm, Title: title, Message: message, Wording: rpc.Wording{Code: string(code), Detail: detail}}
		s.Add(question, func(answer rpc.AnswerParams) (bool, error) {
			answers <- answer.Confirmed != nil && *answer.Confirmed
			return true, nil
		})
	})
	_, err := actor.Await(ctx, set, func(s *Set) (struct{}, bool) { return struct{}{}, !s.Has(id) })
	set.Do(func(s *Set) { s.Withdraw(id) })
	return err == nil && len(answers) > 0 && <-answers
}
