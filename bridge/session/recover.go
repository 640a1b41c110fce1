package session

import (
	"log/slog"
	"os"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

// abandonedPrompts are stored, but not followed here: their Pi has left, or their sidecar has.
func (s *Session) abandonedPrompts() (directory string, abandoned []unsent.Prompt) {
	record, err := s.services.Unsent.Read(s.id)
	if err != nil {
		slog.Warn("cannot recover unsent prompts", "session", s.id, "error", err)
	}
	return record.Directory, slices.DeleteFunc(record.Prompts, func(stored unsent.Prompt) bool {
		return s.prompts.isOpen(s.prompts.find(stored.ID))
	})
}

func (s *Session) hasAbandonedPrompts() bool {
	_, abandoned := s.abandonedPrompts()
	return len(abandoned) > 0
}

// recoverPrompts decides the abandoned prompts. While one's Pi has the session it stays that Pi's.
// Otherwise it returns to the draft, unless the transcript has it.
func (s *Session) recoverPrompts() {
	directory, abandoned := s.abandonedPrompts()
	if len(abandoned) == 0 {
		return
	}
	if s.holder == nil {
		s.setDirectory(directory)
	}
	// The lease is read first. A Pi that has lost it writes nothing more.
	lease, transcript := s.services.Lease(s.id), s.storedTranscript()
	var delivered, lost []string
	for _, stored := range abandoned {
		switch {
		case transcript.MessageOfInput(stored.ID) != "":
			delivered = append(delivered, stored.ID)
		case s.holder != nil && s.holder.pi.Process == stored.Keeper:
			s.holder.adopt(stored)
		case stored.Keeper.PID == os.Getpid(),
			stored.Stage == unsent.Sending && !stored.Keeper.Alive(),
			stored.Stage != unsent.Sending && stored.Keeper != lease.Process:
			lost = append(lost, stored.ID)
		}
	}
	var texts []string
	s.record(func(record *unsent.Record) {
		for _, id := range delivered {
			record.Remove(id)
		}
		texts = record.Return(lost...)
	})
	s.events.NotSent(texts)
}

// storedTranscript is what the session's file holds, which is nothing if it has none.
func (s *Session) storedTranscript() *history.Transcript {
	if summary, err := s.services.History.Find(s.id); err == nil {
		if transcript, err := s.services.History.Transcript(summary.Path); err == nil {
			return transcript
		}
	}
	return history.NewMemory(s.id, "")
}

// adopt follows a stored prompt that is this Pi's.
func (b *Binding) adopt(stored unsent.Prompt) {
	s := b.session
	p := &pendingPrompt{
		id: stored.ID, accepted: make(chan struct{}), binding: b, stage: stored.Stage, fromPi: stored.FromPi, interrupt: func(error) {},
		Prompt: Prompt{Text: stored.Text, Delivery: stored.Delivery, Model: stored.Model, Thinking: stored.Thinking},
	}
	close(p.accepted)
	for _, image := range s.services.Unsent.LoadImages(s.id, stored.Images) {
		p.Images = append(p.Images, image.Content())
	}
	if stored.Selection != nil {
		p.selection = *stored.Selection
	}
	s.prompts.add(p)
}

// abandonPrompts stops following the prompts of a Pi that has gone or is disconnected. They stay in the store.
func (s *Session) abandonPrompts() {
	for _, p := range slices.Concat(s.outbox(), s.prompts.at(unsent.WithPi)) {
		s.prompts.forget(p)
	}
}
