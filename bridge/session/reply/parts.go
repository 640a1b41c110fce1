package reply

import (
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// A reply may have hundreds of calls, and each has several events. Show would project and compare all
// parts each time, so the methods here replace and publish only the one part that differs.

// showBlock publishes a block of the reply that is streaming.
func (s *Stream) showBlock(index int, previous, block chat.PiBlock) {
	if s.open == nil || s.open.Info.ID != s.partial.id {
		s.Show(s.partial.convert())
		return
	}
	part, shown := s.open.StreamingPart(index, block)
	if !shown {
		s.Show(s.partial.convert())
		return
	}
	had, _ := s.open.StreamingPart(index, previous)
	at, replaces := slices.BinarySearchFunc(s.open.Parts, part.ID, func(other chat.Part, id string) int { return strings.Compare(other.ID, id) })
	if !replaces {
		s.open.Parts = slices.Insert(s.open.Parts, at, part)
	}
	s.open.Parts[at] = had
	s.replacePart(at, part)
}

// ShowResults publishes tool results that Pi has just stored. It reports false if the caller must show
// the whole message instead, as it must after the last result, which completes the message.
func (s *Stream) ShowResults(results []*chat.PiMessage) bool {
	if s.open == nil || s.partial != nil || len(results) == 0 {
		return false
	}
	for _, result := range results {
		at := s.awaitingCall(result.ToolCallID)
		if at < 0 {
			return false
		}
		s.replacePart(at, s.open.Answered(s.open.Parts[at], result))
	}
	return slices.ContainsFunc(s.open.Parts, chat.Part.AwaitsResult)
}

func (s *Stream) awaitingCall(callID string) int {
	for at := range s.open.Parts {
		if part := &s.open.Parts[at]; part.CallID == callID && part.AwaitsResult() {
			return at
		}
	}
	return -1
}

func (s *Stream) replacePart(at int, part chat.Part) {
	s.events.Part(part, &s.open.Parts[at])
	s.open.Parts[at] = part
}
