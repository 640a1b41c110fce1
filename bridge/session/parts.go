package session

import (
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// A reply may have hundreds of calls, and each has several events. So these change one part of the
// open message and publish that, where show would project and compare them all.

// showBlock publishes a block of the reply that is streaming.
func (b *Binding) showBlock(index int, previous, block chat.PiBlock) {
	if b.open == nil || b.open.Info.ID != b.reply.id {
		b.show(b.reply.project())
		return
	}
	part, shown := b.open.StreamingPart(index, block)
	if !shown {
		b.show(b.reply.project())
		return
	}
	had, _ := b.open.StreamingPart(index, previous)
	at, replaces := slices.BinarySearchFunc(b.open.Parts, part.ID, func(other chat.Part, id string) int { return strings.Compare(other.ID, id) })
	if !replaces {
		b.open.Parts = slices.Insert(b.open.Parts, at, part)
	}
	b.open.Parts[at] = had
	b.replacePart(at, part)
}

func (b *Binding) showProgress(callID string, partial *chat.PiMessage) {
	if at := b.awaitingCall(callID); at >= 0 {
		b.replacePart(at, b.open.Running(b.open.Parts[at], partial))
	}
}

// showResults reports whether that was all there was to show: it is not once the reply has its last result.
func (b *Binding) showResults(results []*chat.PiMessage) bool {
	if b.open == nil || b.reply != nil || len(results) == 0 {
		return false
	}
	for _, result := range results {
		at := b.awaitingCall(result.ToolCallID)
		if at < 0 {
			return false
		}
		b.replacePart(at, b.open.Answered(b.open.Parts[at], result))
	}
	return slices.ContainsFunc(b.open.Parts, chat.Part.AwaitsResult)
}

func (b *Binding) awaitingCall(callID string) int {
	for at := range b.open.Parts {
		if part := &b.open.Parts[at]; part.CallID == callID && part.AwaitsResult() {
			return at
		}
	}
	return -1
}

func (b *Binding) replacePart(at int, part chat.Part) {
	b.events.Part(part, &b.open.Parts[at])
	b.open.Parts[at] = part
}
