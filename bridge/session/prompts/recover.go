package prompts

import (
	"log/slog"
	"os"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

// SetPi names the Pi that holds the session from now on. The zero process means that none does.
func (l *List) SetPi(pi registry.Process) { l.pi = pi }

// Abandoned lists the prompts that are stored and not followed here, because their Pi or their sidecar has left.
func (l *List) Abandoned() []unsent.Prompt {
	record, err := l.record.Read()
	if err != nil {
		slog.Warn("cannot recover unsent prompts", "session", l.record.Events.SessionID, "error", err)
	}
	if record.ReadsFail { // a prompt that was delivered would seem lost, and return to the draft
		return nil
	}
	return slices.DeleteFunc(record.Prompts, func(stored unsent.Prompt) bool { return l.Progress(stored.ID).State.Open() })
}

// Recover decides abandoned prompts. One that the transcript has is finished. One whose Pi still has the
// session's lease stays that Pi's. Any other returns to the draft.
//
// The lease must have been read before the transcript, because a Pi that has lost it writes nothing more.
func (l *List) Recover(abandoned []unsent.Prompt, lease registry.Lease, transcript *history.Transcript) {
	var lost []string
	for _, stored := range abandoned {
		messageID := transcript.MessageOfInput(stored.ID)
		switch {
		case messageID != "":
			p := l.adopt(stored)
			p.MessageID = messageID
			l.finish(p, transcript)
		case stored.Process == l.pi && stored.Stage == unsent.InOutbox:
			loaded, err := l.record.Store.LoadPrompt(l.record.Events.SessionID, stored)
			if err != nil { // it must not be sent without its images or its selection
				lost = append(lost, stored.ID)
				continue
			}
			l.adopt(loaded)
		case stored.Process == l.pi:
			l.adopt(stored)
		case stored.Process.PID == os.Getpid(),
			stored.Stage == unsent.Sending && !stored.Process.Alive(),
			stored.Stage != unsent.Sending && stored.Process != lease.Process:
			lost = append(lost, stored.ID)
		}
	}
	if len(lost) == 0 {
		return
	}
	var texts []string
	l.record.keep(func(record *unsent.Record) { texts = record.Return(lost...) })
	l.record.Events.NotSent(texts)
	for _, id := range lost {
		l.selected.giveBack(id, l.record.Events)
	}
}

// adopt follows a stored prompt. One that Pi does not have yet must have been loaded with [unsent.Store.LoadPrompt].
func (l *List) adopt(stored unsent.Prompt) *prompt {
	p := &prompt{
		Content: Content{Text: stored.Text, Delivery: stored.Delivery, Model: stored.Model, Thinking: stored.Thinking},
		id:      stored.ID, fromTerminal: stored.FromPi, hasNotes: len(stored.Notes) > 0, interrupt: func(error) {},
		imageNames: namesOf(stored.Images),
	}
	for _, image := range stored.Images {
		p.Images = append(p.Images, image.Content())
	}
	if stored.Selection != nil {
		p.selection = *stored.Selection
	}
	l.index.add(p)
	if stored.Stage == unsent.InOutbox {
		l.enter(p, InOutbox)
	} else {
		l.enter(p, Missing)
	}
	return p
}
