package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/rpc"
)

// run is what a session holds only while Pi is working.
type run struct {
	reply     *partialReply              // the reply that is streaming
	open      *chat.Message              // the unfinished message, as clients have it but for deltas
	progress  map[string]*chat.PiMessage // running tools' output so far, by call
	next      *pendingPrompt             // the prompt that the next user message will be
	failure   *chat.Error                // of the latest reply
	failures  int                        // in a row
	retry     event.Status
	announced event.Status // the latest retry on a worker's stdout
	// expectsEntry is set from the start of a message until Pi has stored anything.
	expectsEntry bool

	turn          *changes.Recording // of the files that change for the latest prompt
	lastMessageID string             // the latest that is stored
}

// partialReply is a reply that Pi has not stored yet.
type partialReply struct {
	after   chat.Position
	id      string
	message chat.PiMessage
	texts   map[int]*strings.Builder
}

func (reply *partialReply) project() chat.Message { return reply.after.Project(&reply.message) }

// maxBlocks is far more than a reply has. It keeps a wrong index from costing memory.
const maxBlocks = 10_000

// Apply takes one event of Pi's progress.
func (b *Binding) Apply(report rpc.Event) error {
	return ask(b.session, func() error { return b.apply(report) })
}

func (b *Binding) apply(report rpc.Event) error {
	if !b.holds() {
		return nil
	}
	switch report.Type {
	case rpc.ReplyStart:
		return b.startReply(report)
	case rpc.BlockSet:
		return b.setBlock(report)
	case rpc.BlockDelta:
		b.growBlock(report)
	case rpc.ToolOutput:
		return b.trackTool(report)
	case rpc.Delivered:
		b.expectsEntry = true
		b.noteDelivery(report.InputID)
		b.session.publishState()
	case rpc.Dequeued:
		b.noteDequeued(report.InputID)
	case rpc.RunEnd:
		b.expectRetry()
	case rpc.CompactionFailed:
		if !b.compactAsked {
			b.events.Notice("error", report.Error)
		}
	}
	return nil
}

func (b *Binding) startReply(report rpc.Event) error {
	t, err := b.transcript()
	if err != nil {
		return err
	}
	reply := &partialReply{after: t.Position(b.started.LeafID), texts: map[int]*strings.Builder{}}
	if err := chat.Decode(report.Message, &reply.message); err != nil {
		return err
	}
	reply.message.Role, reply.message.StopReason = chat.RoleAssistant, chat.StopPending
	reply.id = reply.after.After(&reply.message).MessageID

	b.dropReply()
	b.reply, b.progress, b.retry, b.expectsEntry = reply, nil, event.Status{}, true
	if b.session.shown.Status == event.Busy {
		b.events.Status(event.Busy) // PiAgentUI never fetches the status, so it is repeated at each step
	}
	b.session.publishState()
	b.show(reply.project())
	return nil
}

func (b *Binding) setBlock(report rpc.Event) error {
	reply := b.reply
	if reply == nil || report.Index < 0 || report.Index >= maxBlocks {
		return fmt.Errorf("block %d belongs to no reply", report.Index)
	}
	var block chat.PiBlock
	if err := chat.Decode(report.Block, &block); err != nil {
		return err
	}
	for len(reply.message.Content) <= report.Index {
		reply.message.Content = append(reply.message.Content, chat.PiBlock{})
	}
	previous := reply.message.Content[report.Index] // with the deltas, which clients have
	reply.message.Content[report.Index] = block
	reply.texts[report.Index] = &strings.Builder{}
	b.showBlock(report.Index, previous, block)
	return nil
}

func (b *Binding) growBlock(report rpc.Event) {
	reply := b.reply
	if reply == nil || reply.texts[report.Index] == nil || report.Delta == "" {
		return
	}
	text := reply.texts[report.Index]
	text.WriteString(report.Delta)
	block := &reply.message.Content[report.Index]
	block.Text, block.Thinking = text.String(), text.String() // its type picks one
	b.events.Publish("message.part.delta", event.Properties{MessageID: reply.id, PartID: chat.PartID(reply.id, report.Index), Field: "text", Delta: report.Delta})
}

func (b *Binding) trackTool(report rpc.Event) error {
	var partial *chat.PiMessage
	if report.Message != nil {
		if err := chat.Decode(report.Message, &partial); err != nil {
			return err
		}
	}
	if b.progress == nil {
		b.progress = map[string]*chat.PiMessage{}
	}
	b.progress[report.CallID] = partial
	if b.open != nil {
		b.showProgress(report.CallID, partial)
		return nil
	}
	t, err := b.transcript() // the sidecar started while the tool was running
	if err != nil {
		return err
	}
	last, _, err := t.Page(b.started.LeafID, "", 1)
	for _, message := range last {
		b.show(message)
	}
	return err
}

// advance publishes the entries that Pi has stored since the leaf was at from.
func (b *Binding) advance(from string) error {
	t, err := b.transcript()
	if err != nil {
		return err
	}
	if results, ok := t.ResultsSince(from, b.started.LeafID); ok && b.showResults(results) {
		return nil
	}
	return publishMove(b.events, t, from, b.started.LeafID, func(message chat.Message) {
		if info := message.Info; info.Role == chat.RoleUser && info.Kind == "" && b.started.Busy && !b.started.Compacting && !b.ended {
			b.beginTurn(info.ID)
		}
		b.lastMessageID = message.Info.ID
		switch info := message.Info; {
		case info.Kind == chat.KindBash:
			b.session.replaceShell(message)
		case info.Kind != "":
		case info.Role == chat.RoleUser && b.next != nil:
			b.next.messageID, b.next = info.ID, nil
		case b.reply != nil && b.reply.id == info.ID:
			b.reply, b.failure = nil, info.Error
			if b.failures++; info.Error == nil {
				b.failures = 0
			}
		}
		b.show(message)
	})
}

// show publishes a message, leaving out what clients have already.
func (b *Binding) show(message chat.Message) {
	message = withProgress(message, b.progress)
	b.events.Message(message, b.open)
	switch {
	case message.Info.Assistant != nil && message.Info.Time.Completed == 0:
		b.open = &message
	case b.open != nil && b.open.Info.ID == message.Info.ID:
		b.open = nil
	}
}

func withProgress(message chat.Message, progress map[string]*chat.PiMessage) chat.Message {
	if message.Info.Time.Completed == 0 && len(progress) > 0 {
		message.Parts = slices.Clone(message.Parts)
		marked := map[string]bool{} // some providers repeat a call's id
		for i, part := range message.Parts {
			if partial, runs := progress[part.CallID]; runs && part.AwaitsResult() && !marked[part.CallID] {
				message.Parts[i], marked[part.CallID] = message.Running(part, partial), true
			}
		}
	}
	return message
}

// dropReply takes back a reply that Pi will never store.
func (b *Binding) dropReply() {
	if b.reply != nil {
		b.events.Publish("message.removed", event.Properties{MessageID: b.reply.id})
		b.reply, b.open = nil, nil
	}
}

// settle closes whatever the run left open.
func (b *Binding) settle() {
	b.endTurn()
	b.dropReply()
	b.session.removeShells(func(run *ShellRun) bool { return !run.active || b.ended })
	if b.open != nil {
		interrupted := *b.open
		interrupted.Interrupt()
		b.events.Message(interrupted, b.open)
	}
	if b.failure != nil {
		b.events.Publish("session.error", event.Properties{Error: b.failure})
	}
	b.run = run{}
}
