package prompts

import (
	"cmp"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// Observation is what can be seen of prompts in the session's Pi.
type Observation struct {
	rpc.State
	FileLost   bool
	Transcript func() (*history.Transcript, error)
	Describe   func() chat.Session
}

// Follow brings the open prompts up to date with their Pi. It also stores those that were queued
// in the terminal, which Pi would lose when it quits.
func (l *List) Follow(pi Observation) {
	for _, queued := range pi.Queue {
		if l.index.byID[queued.ID] == nil {
			stored := l.fromTerminal(queued.ID, queued.Text)
			stored.Delivery = queued.Delivery
			info := pi.Describe()
			l.record.keep(func(record *unsent.Record) {
				describe(record, info)
				_ = record.Add(stored, nil) // it fails only if the record has the prompt already
			})
			l.adopt(stored)
		}
	}
	if len(l.index.open) == 0 {
		return
	}
	transcript, err := pi.Transcript()
	for _, p := range slices.Clone(l.index.open) {
		if err == nil {
			p.MessageID = cmp.Or(p.MessageID, transcript.MessageOfInput(p.id))
		}
		switch {
		case p.MessageID != "" && pi.FileLost:
			l.apply(StoreNoFile, p)
		case p.MessageID != "" && err == nil:
			l.finish(p, transcript)
		case isQueued(pi.Queue, p.id):
			l.apply(SeeInQueue, p)
		case pi.Waiting != nil:
			l.apply(SeeDialog, p)
		default:
			l.apply(SeeNothing, p)
		}
	}
}

// finish ends a prompt that the transcript has. The extension lets a message go without its pre-step
// if that takes too long. So the prompt's notes return to the draft, unless the message is seen to have them.
func (l *List) finish(p *prompt, transcript *history.Transcript) {
	if p.hasNotes {
		message, _ := transcript.ReadInput(p.id) // a message that cannot be read shows no notes
		if !slices.ContainsFunc(message.Info.Selections, func(s chat.Selection) bool { return s.Note > 0 }) {
			l.record.keep(func(record *unsent.Record) { record.ReturnNotes(p.id) })
			l.record.Events.Notice(events.Warning, events.NotesReturned)
		}
	}
	l.apply(Store, p)
}

// ExpectMessage takes Pi's word that the next user message is an input.
func (l *List) ExpectMessage(inputID string) {
	l.reclaim(inputID)
	l.next = l.index.byID[inputID]
	if l.next == nil {
		l.next = l.index.remember(inputID, "") // so that a late pre-step takes no notes for it
		delete(l.selected, inputID)
	}
	l.apply(Deliver, l.next)
}

// reclaim takes a prompt that was withdrawn too late out of the draft, and follows it again.
// What a stored prompt has left in the draft stays there: those are the notes that its message lacks.
func (l *List) reclaim(id string) {
	if state := l.Progress(id).State; state.Open() || state == Stored {
		return
	}
	record, _ := l.record.Read()
	returned := record.FindReturned(id)
	if returned == nil {
		return
	}
	stored := *returned
	stored.Stage, stored.Process = unsent.WithPi, l.pi
	l.record.keep(func(record *unsent.Record) { _ = record.Add(stored, nil) }) // it fails only if the record has the prompt already
	l.adopt(stored)
}

// SeeMessage takes the id of a user message that Pi has just stored.
func (l *List) SeeMessage(messageID string) {
	if l.next != nil {
		l.next.MessageID, l.next = messageID, nil
	}
}

// EndRun says that no message is expected any more.
func (l *List) EndRun() {
	l.next = nil
	clear(l.expectedImages)
}

// TimeOutPreStep says that an input from the terminal goes ahead without what its pre-step has found, or will find.
func (l *List) TimeOutPreStep(inputID string) {
	l.timedOut[inputID] = true
	l.selected.giveBack(inputID, l.record.Events)
}

// WentAhead reports whether Pi has stopped waiting for the pre-step of an input from the terminal.
func (l *List) WentAhead(inputID string) bool {
	return l.timedOut[inputID] || l.index.byID[inputID] != nil
}

// TakeNotes moves the draft's notes to a new input from the terminal. The input is then followed like a queued
// prompt, so that the notes return to the draft unless a message carries them. If they cannot be read, they stay there.
func (l *List) TakeNotes(inputID, text string) (notes []surface.Note, err error) {
	record, _ := l.record.Read()
	if l.WentAhead(inputID) || len(record.Draft.Notes) == 0 {
		return nil, nil
	}
	stored := l.fromTerminal(inputID, text)
	_, err = l.record.update(l.record.Store.UpdateOrKeep, func(record *unsent.Record) (err error) {
		stored.Notes = record.Draft.Notes
		_ = record.Add(stored, nil) // an input's id is new
		notes, err = l.record.Store.LoadNotes(l.record.Events.SessionID, stored.Notes)
		return err
	})
	if err != nil {
		return nil, err
	}
	l.adopt(stored)
	return notes, nil
}

func (l *List) fromTerminal(id, text string) unsent.Prompt {
	images := storedImages(l.expectedImages[id])
	delete(l.expectedImages, id)
	return unsent.Prompt{ID: id, Text: text, Images: images, Stage: unsent.WithPi, Process: l.pi, FromPi: true}
}
