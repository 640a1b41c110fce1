package session

import (
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/rpc"
)

// apply takes one event of Pi's progress.
func (b *bindingState) apply(report rpc.Event) error {
	if !b.holds {
		return nil
	}
	switch report.Type {
	case rpc.ReplyStart:
		return b.startReply(report)
	case rpc.BlockSet:
		return b.reply.SetBlock(report.Index, report.Block)
	case rpc.BlockDelta:
		b.reply.GrowBlock(report.Index, report.Delta)
	case rpc.ToolOutput:
		return b.showToolOutput(report)
	case rpc.Delivered:
		b.file.expectsEntry = true
		b.prompts.ExpectMessage(report.InputID)
	case rpc.Dequeued:
		b.prompts.Apply(prompts.Dequeue, report.InputID)
	case rpc.RunEnd:
		b.expectRetry()
	case rpc.CompactionFailed:
		if !b.compactAsked {
			b.events.Notice(events.Error, events.CompactionFailed, report.Error)
		}
	}
	return nil
}

func (b *bindingState) startReply(report rpc.Event) error {
	t, err := b.file.transcript()
	if err != nil {
		return err
	}
	if _, retrying := b.reply.Retry(); b.pi.Busy && !retrying {
		b.events.Publish(&events.StepStarted{})
	}
	b.file.expectsEntry = true
	return b.reply.Start(t.Position(b.pi.LeafID), report.Message)
}

func (b *bindingState) showToolOutput(report rpc.Event) error {
	var output *chat.PiMessage
	if report.Message != nil {
		if err := chat.Decode(report.Message, &output); err != nil {
			return err
		}
	}
	if shown := b.reply.SetToolOutput(report.CallID, output); shown {
		return nil
	}
	t, err := b.file.transcript()
	if err != nil {
		return err
	}
	last, _, err := t.Page(b.pi.LeafID, "", 1)
	for _, message := range last {
		b.reply.Show(message)
	}
	return err
}

// showEntriesSince publishes the entries that Pi has stored since the leaf was at from.
func (b *bindingState) showEntriesSince(from string) error {
	t, err := b.file.transcript()
	if err != nil {
		return err
	}
	if results, onlyResults := t.ResultsSince(from, b.pi.LeafID); onlyResults {
		if shown := b.reply.ShowResults(results); shown {
			return nil
		}
	}
	return publishMove(b.events, t, from, b.pi.LeafID, func(message chat.Message) {
		info := message.Info
		if info.Kind == chat.KindBash {
			b.shell.SeeStored(message)
		}
		if info.Role == chat.RoleUser && info.Kind == "" {
			b.prompts.SeeMessage(info.ID)
			if b.holds && b.pi.Busy && !b.pi.Compacting {
				b.turn.begin(info.ID)
			}
		}
		b.turn.lastMessageID = info.ID
		b.reply.ShowStored(message)
	})
}

// retrySignal is how long after a failed run Pi has settled, unless it is going to try again.
// An extension hears of a retry in no other way.
const retrySignal = 150 * time.Millisecond

// expectRetry follows the end of a run. A worker announces its retries, and a terminal's are inferred.
func (b *bindingState) expectRetry() {
	if b.client.Worker != nil {
		b.reply.ShowAnnouncedRetry()
	} else if show := b.reply.InferRetry(b.pi.RetryDelay, b.pi.MaxRetryDelay); show != nil {
		b.loop.After(retrySignal, func() {
			if !b.pi.Compacting {
				show()
			}
		})
	}
}

// endRun closes whatever the run has left open.
func (b *bindingState) endRun() {
	b.turn.end()
	if t := b.services.Tasks.At(b.client.directory); t != nil {
		t.Meter.MeasureSoon()
	}
	b.shell.DropUnstored(b.ended)
	b.reply.EndRun()
	b.prompts.EndRun()
	b.file.expectsEntry = false
}
