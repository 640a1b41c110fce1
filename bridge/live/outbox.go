package live

import (
	"context"
	"slices"

	"github.com/pi-easel/pi-easel/rpc"
)

// canTake reports whether a prompt is safe with Pi now, or must wait in the outbox. One sent during
// a compaction is lost. And an RPC-mode Pi that is not our worker keeps its queue armed after Stop.
func (s *session) canTake() bool {
	canClearQueue := s.peer.hire != nil || s.peer.mode == "tui"
	return !s.started.Compacting && (!s.started.Busy || canClearQueue)
}

// drain delivers the outbox in order, as Pi becomes able to take it.
func (s *session) drain(ctx context.Context) {
	for {
		var t *ticket
		err := s.await(ctx, func() bool {
			if s.draining = len(s.outbox) > 0; s.draining {
				t = s.outbox[0]
				return s.canTake()
			}
			t = nil
			return true
		})
		if err != nil || t == nil {
			return
		}
		s.deliverFromOutbox(ctx, t)
	}
}

// stepEnded lets the first steer out of the outbox. Pi is between two steps, and will take it at once.
func (s *session) stepEnded(ctx context.Context, _ rpc.Target) (any, error) {
	s.mu.Lock()
	waiting := slices.Clone(s.outbox)
	s.mu.Unlock()
	if i := slices.IndexFunc(waiting, func(t *ticket) bool { return t.Delivery == rpc.Steer }); i >= 0 {
		s.deliverFromOutbox(ctx, waiting[i])
	}
	return nil, nil
}

func (s *session) deliverFromOutbox(ctx context.Context, t *ticket) {
	s.turn.Lock()
	defer s.turn.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.outbox, t) {
		return // Stop has taken it back
	}
	t.inFlight = true
	s.mu.Unlock()
	taken, err := s.deliver(ctx, t)
	s.mu.Lock()
	t.inFlight = false
	if err != nil {
		s.hub.tickets.void(t.id)
		s.publishFailure(err.Error())
		s.returnTexts([]string{t.Text})
	}
	if taken || err != nil {
		s.outbox = slices.DeleteFunc(s.outbox, func(other *ticket) bool { return other == t })
	}
	s.publishState()
}

// takeBack empties the outbox, and returns it after the prompts of Pi's queue that were not delivered.
func (s *session) takeBack(queue []rpc.Queued) (texts []string) {
	for _, t := range s.outbox {
		if !t.inFlight {
			queue = append(slices.Clip(queue), rpc.Queued{ID: t.id, Text: t.Text})
		}
	}
	s.outbox = nil
	for _, prompt := range queue {
		if !s.inputs[prompt.ID] {
			s.hub.tickets.void(prompt.ID)
			texts = append(texts, prompt.Text)
		}
	}
	return texts
}

// returnTexts shows prompts that will not be sent, so that the user can send them again.
func (a announcer) returnTexts(texts []string) {
	for _, text := range texts {
		a.publish("easel.notice", properties{Level: "warning", Message: text, Code: "not-sent"})
	}
}
