package live

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/rpc"
)

// run is what a session holds only while Pi is working.
type run struct {
	draft    *draft                     // the reply that is streaming
	open     *chat.Message              // the unfinished message, as clients have it but for deltas
	progress map[string]*chat.PiMessage // running tools' output so far, by call
	next     *ticket                    // the prompt that the next user message will be
	inputs   map[string]bool            // those that Pi has delivered
	failure  *chat.Error                // of the latest reply
	failures int                        // in a row
	retry    Status
}

// draft is a reply that Pi has not stored yet.
type draft struct {
	after   chat.Position
	id      string
	message chat.PiMessage
	texts   map[int]*strings.Builder
}

func (d *draft) project() chat.Message { return d.after.Project(&d.message) }

// maxBlocks is far more than a reply has. It keeps a wrong index from costing memory.
const maxBlocks = 10_000

// apply takes one event of Pi's progress.
func (s *session) apply(event rpc.Event) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.owned {
		return nil
	}
	switch event.Type {
	case rpc.ReplyStart:
		return s.startReply(event)
	case rpc.BlockSet:
		return s.setBlock(event)
	case rpc.BlockDelta:
		s.growBlock(event)
	case rpc.ToolOutput:
		return s.trackTool(event)
	case rpc.Delivered:
		s.next = s.hub.tickets.find(event.InputID)
		if s.inputs == nil {
			s.inputs = map[string]bool{}
		}
		s.inputs[event.InputID] = true
	case rpc.RunEnd:
		s.expectRetry()
	}
	return nil
}

func (s *session) startReply(event rpc.Event) error {
	t, err := s.transcript()
	if err != nil {
		return err
	}
	d := &draft{after: t.Position(s.started.LeafID), texts: map[int]*strings.Builder{}}
	if err := chat.Decode(event.Message, &d.message); err != nil {
		return err
	}
	d.message.Role, d.message.StopReason = chat.RoleAssistant, chat.StopPending
	d.id = d.after.After(&d.message).MessageID

	s.dropDraft()
	s.draft, s.progress, s.retry = d, nil, Status{}
	if s.shown.Status == busy {
		s.publishStatus(busy) // PiAgentUI never fetches the status, so it is repeated at each step
	}
	s.publishState()
	s.show(d.project())
	return nil
}

func (s *session) setBlock(event rpc.Event) error {
	d := s.draft
	if d == nil || event.Index < 0 || event.Index >= maxBlocks {
		return fmt.Errorf("block %d belongs to no reply", event.Index)
	}
	var block chat.PiBlock
	if err := chat.Decode(event.Block, &block); err != nil {
		return err
	}
	for len(d.message.Content) <= event.Index {
		d.message.Content = append(d.message.Content, chat.PiBlock{})
	}
	s.open = new(d.project()) // with the deltas, which clients have
	d.message.Content[event.Index] = block
	d.texts[event.Index] = &strings.Builder{}
	s.show(d.project())
	return nil
}

func (s *session) growBlock(event rpc.Event) {
	d := s.draft
	if d == nil || d.texts[event.Index] == nil || event.Delta == "" {
		return
	}
	text := d.texts[event.Index]
	text.WriteString(event.Delta)
	block := &d.message.Content[event.Index]
	block.Text, block.Thinking = text.String(), text.String() // its type picks one
	s.publish("message.part.delta", properties{MessageID: d.id, PartID: chat.PartID(d.id, event.Index), Field: "text", Delta: event.Delta})
}

func (s *session) trackTool(event rpc.Event) error {
	var partial *chat.PiMessage
	if event.Message != nil {
		if err := chat.Decode(event.Message, &partial); err != nil {
			return err
		}
	}
	if s.progress == nil {
		s.progress = map[string]*chat.PiMessage{}
	}
	s.progress[event.CallID] = partial
	if s.open != nil {
		s.show(*s.open)
		return nil
	}
	t, err := s.transcript() // the sidecar started while the tool was running
	if err != nil {
		return err
	}
	last, _, err := t.Page(s.started.LeafID, "", 1)
	for _, message := range last {
		s.show(message)
	}
	return err
}

// advance publishes the entries that Pi has stored since the leaf was at from.
func (s *session) advance(from string) error {
	t, err := s.transcript()
	if err != nil {
		return err
	}
	return s.publishMove(t, from, s.started.LeafID, func(message chat.Message) {
		switch info := message.Info; {
		case info.Kind != "":
		case info.Role == chat.RoleUser && s.next != nil:
			s.next.messageID, s.next = info.ID, nil
		case s.draft != nil && s.draft.id == info.ID:
			s.draft, s.failure = nil, info.Error
			if s.failures++; info.Error == nil {
				s.failures = 0
			}
		}
		s.show(message)
	})
}

// show publishes a message, leaving out what clients have already.
func (s *session) show(message chat.Message) {
	message = withProgress(message, s.progress)
	s.publishMessage(message, s.open)
	switch {
	case message.Info.Assistant != nil && message.Info.Time.Completed == 0:
		s.open = &message
	case s.open != nil && s.open.Info.ID == message.Info.ID:
		s.open = nil
	}
}

func withProgress(message chat.Message, progress map[string]*chat.PiMessage) chat.Message {
	if message.Info.Time.Completed == 0 && len(progress) > 0 {
		message.Parts = append([]chat.Part(nil), message.Parts...)
		for callID, partial := range progress {
			message.Progress(callID, partial)
		}
	}
	return message
}

// dropDraft takes back a reply that Pi will never store.
func (s *session) dropDraft() {
	if s.draft != nil {
		s.publish("message.removed", properties{MessageID: s.draft.id})
		s.draft, s.open = nil, nil
	}
}

// settle closes whatever the run left open.
func (s *session) settle() {
	s.dropDraft()
	if s.open != nil {
		interrupted := *s.open
		interrupted.Interrupt()
		s.publishMessage(interrupted, s.open)
	}
	if s.failure != nil {
		s.publish("session.error", properties{Error: s.failure})
	}
	s.run = run{inputs: s.inputs}
}

// retrySignal is how long after a failed run Pi has settled, unless it is going to try again.
// An extension hears of a retry in no other way.
const retrySignal = 150 * time.Millisecond

func (s *session) expectRetry() {
	failure := s.failure
	if failure == nil || failure.Name != chat.APIError {
		return
	}
	delay := time.Duration(cmp.Or(s.started.RetryDelay, 2000)) * time.Millisecond << min(s.failures-1, 10)
	retry := Status{Type: "retry", Attempt: s.failures, Message: failure.Data.Message, Next: time.Now().Add(delay).UnixMilli()}
	time.AfterFunc(retrySignal, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.failure == failure && s.draft == nil {
			s.retry = retry
			s.publishState()
		}
	})
}
