// Package reply is what a session shows of a run before Pi has stored it: the reply that is streaming,
// the output of running tools, and a retry that is coming.
package reply

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
)

// Stream follows one Pi's runs, and publishes them. It belongs to the session's loop.
type Stream struct {
	events   events.Publisher
	partial  *partial      // the reply that is streaming
	open     *chat.Message // the unfinished message as clients have it, apart from deltas
	progress Progress
	failure  *chat.Error // of the latest reply
	retry    retry
}

// NewStream returns a stream with no run.
func NewStream(publisher events.Publisher) *Stream { return &Stream{events: publisher} }

// partial is a reply that Pi has not stored yet.
type partial struct {
	after   chat.Position
	id      string
	message chat.PiMessage
	texts   map[int]*strings.Builder
}

func (p *partial) convert() chat.Message { return p.after.Convert(&p.message) }

// Progress is the output so far of the tools that are running, by call id.
type Progress map[string]*chat.PiMessage

// AddTo marks a message's running calls, and gives them their output so far.
func (p Progress) AddTo(message chat.Message) chat.Message {
	if message.Info.Time.Completed != 0 || len(p) == 0 {
		return message
	}
	message.Parts = slices.Clone(message.Parts)
	marked := map[string]bool{} // some providers repeat a call's id
	for i, part := range message.Parts {
		if output, runs := p[part.CallID]; runs && part.AwaitsResult() && !marked[part.CallID] {
			message.Parts[i], marked[part.CallID] = message.Running(part, output), true
		}
	}
	return message
}

// Unstored returns copies of what the transcript lacks: the reply that is streaming, if any, and the tools' output.
func (s *Stream) Unstored() (messages []chat.Message, progress Progress) {
	if s.partial != nil {
		messages = append(messages, s.partial.convert())
	}
	return messages, maps.Clone(s.progress)
}

// Aborted reports whether the latest reply was stopped.
func (s *Stream) Aborted() bool { return s.failure != nil && s.failure.Name == chat.AbortedError }

// Start shows a new reply, which has no content yet.
func (s *Stream) Start(after chat.Position, message json.RawMessage) error {
	reply := &partial{after: after, texts: map[int]*strings.Builder{}}
	if err := chat.Decode(message, &reply.message); err != nil {
		return err
	}
	reply.message.Role, reply.message.StopReason = chat.RoleAssistant, chat.StopPending
	reply.id = after.After(&reply.message).MessageID

	s.dropPartial()
	s.partial, s.progress, s.retry.shown = reply, nil, events.Status{}
	s.Show(reply.convert())
	return nil
}

// maxBlocks is far more than a reply has. It keeps a wrong index from costing memory.
const maxBlocks = 10_000

// SetBlock takes a block of the reply as it starts or, for a tool call, as it ends.
func (s *Stream) SetBlock(index int, encoded json.RawMessage) error {
	reply := s.partial
	if reply == nil || index < 0 || index >= maxBlocks {
		return fmt.Errorf("block %d belongs to no reply", index)
	}
	var block chat.PiBlock
	if err := chat.Decode(encoded, &block); err != nil {
		return err
	}
	for len(reply.message.Content) <= index {
		reply.message.Content = append(reply.message.Content, chat.PiBlock{})
	}
	previous := reply.message.Content[index] // with the deltas, which clients have
	reply.message.Content[index] = block
	reply.texts[index] = &strings.Builder{}
	s.showBlock(index, previous, block)
	return nil
}

// GrowBlock appends to a block's text.
func (s *Stream) GrowBlock(index int, delta string) {
	reply := s.partial
	if reply == nil || reply.texts[index] == nil || delta == "" {
		return
	}
	text := reply.texts[index]
	text.WriteString(delta)
	block := &reply.message.Content[index]
	block.Text, block.Thinking = text.String(), text.String() // the block's type decides which of the two is read
	s.events.Publish(&events.PartDelta{MessageID: reply.id, PartID: chat.PartID(reply.id, index), Field: "text", Delta: delta})
}

// SetToolOutput takes a running tool's output so far, which may be nil. It reports false if it does
// not know the call's message, as when the sidecar started during the call. The caller must then show that message.
func (s *Stream) SetToolOutput(callID string, output *chat.PiMessage) (shown bool) {
	if s.progress == nil {
		s.progress = Progress{}
	}
	s.progress[callID] = output
	if s.open == nil {
		return false
	}
	if at := s.awaitingCall(callID); at >= 0 {
		s.replacePart(at, s.open.Running(s.open.Parts[at], output))
	}
	return true
}

// Show publishes a message, leaving out what clients have already.
func (s *Stream) Show(message chat.Message) {
	message = s.progress.AddTo(message)
	s.events.Message(message, s.open)
	switch {
	case message.Info.Assistant != nil && message.Info.Time.Completed == 0:
		s.open = &message
	case s.open != nil && s.open.Info.ID == message.Info.ID:
		s.open = nil
	}
}

// ShowStored is Show for a message that Pi has just stored, which may be the reply that was streaming.
func (s *Stream) ShowStored(message chat.Message) {
	if s.partial != nil && s.partial.id == message.Info.ID {
		s.partial, s.failure = nil, message.Info.Error
		s.retry.failures++
		if s.failure == nil {
			s.retry.failures = 0
		}
	}
	s.Show(message)
}

// dropPartial takes back a reply that Pi will never store.
func (s *Stream) dropPartial() {
	if s.partial != nil {
		s.events.Publish(&events.MessageRemoved{MessageID: s.partial.id})
		s.partial, s.open = nil, nil
	}
}

// EndRun closes whatever the run has left open, and reports its failure.
func (s *Stream) EndRun() {
	s.dropPartial()
	if s.open != nil {
		interrupted := *s.open
		interrupted.Interrupt()
		s.events.Message(interrupted, s.open)
	}
	if s.failure != nil {
		s.events.Publish(&events.SessionFailed{Error: *s.failure})
	}
	*s = Stream{events: s.events}
}
