package prompts

import (
	"cmp"
	"slices"
	"strings"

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
			l.finish(p, transcript, pi.LeafID)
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
// if that takes too long. So notes and images leave the store only if the message is seen to have them.
func (l *List) finish(p *prompt, transcript *history.Transcript, leaf string) {
	if p.needsPreStep() {
		message, err := transcript.Message(leaf, p.MessageID)
		if err != nil || !p.isWholeIn(message) {
			l.record.keep(func(record *unsent.Record) { record.ReturnAttachments(p.id, p.fromTerminal) })
			l.record.Events.Notice(events.Warning, events.NotesReturned)
		}
	}
	l.apply(Store, p)
}

// ExpectMessage takes Pi's word that the next user message is an input.
func (l *List) ExpectMessage(inputID string) {
	l.next = l.index.byID[inputID]
	if l.next != nil {
		l.apply(Deliver, l.next)
		return
	}
	l.next = l.index.remember(inputID, "") // so that a late pre-step takes nothing from the draft for it
	// If it is in the draft, it was withdrawn too late.
	if record, _ := l.record.Read(); len(record.Returned) > 0 {
		l.record.keep(func(record *unsent.Record) { record.Unreturn(inputID) })
	}
}

// SeeMessage takes the id of a user message that Pi has just stored.
func (l *List) SeeMessage(messageID string) {
	if l.next != nil {
		l.next.MessageID, l.next = messageID, nil
	}
}

// EndRun says that no message is expected any more.
func (l *List) EndRun() { l.next = nil }

// TakeFromDraft moves the draft's notes to a new input from the terminal. It also moves the images of each
// prompt that Pi had put in the terminal's editor, and whose text the input has. The input is then followed
// like a queued prompt, so that all this returns to the draft unless a message carries it. If any of it cannot
// be read, it all stays in the draft.
func (l *List) TakeFromDraft(inputID, text string) (notes []surface.Note, images []rpc.Content, err error) {
	isInInput := func(returned unsent.Prompt) bool {
		return l.Progress(returned.ID).State == InEditor && returned.Text != "" && strings.Contains(text, returned.Text)
	}
	record, _ := l.record.Read() // what cannot be read stays in the draft
	if text == "" || l.index.byID[inputID] != nil || len(record.Draft.Notes) == 0 && !slices.ContainsFunc(record.Returned, isInInput) {
		return nil, nil, nil
	}
	stored := l.fromTerminal(inputID, text)
	var loaded unsent.Prompt
	_, err = l.record.update(l.record.Store.UpdateOrKeep, func(record *unsent.Record) (err error) {
		stored.Notes = record.Draft.Notes
		for _, returned := range slices.Clone(record.Returned) {
			if isInInput(returned) {
				stored.Images = append(stored.Images, stillIn(record.Draft, returned.Images)...)
				record.Unreturn(returned.ID)
			}
		}
		_ = record.Add(stored, nil) // an input's id is new
		notes, err = l.record.Store.LoadNotes(l.record.Events.SessionID, stored.Notes)
		if err == nil {
			loaded, err = l.record.Store.LoadPrompt(l.record.Events.SessionID, stored)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return notes, l.adopt(loaded).Images, nil
}

// stillIn leaves out the images that the user has removed from the draft.
func stillIn(draft unsent.Draft, images []unsent.Image) []unsent.Image {
	return slices.DeleteFunc(slices.Clone(images), func(image unsent.Image) bool {
		return !slices.ContainsFunc(draft.Images, func(kept unsent.Image) bool { return kept.ID == image.ID })
	})
}

func (l *List) fromTerminal(id, text string) unsent.Prompt {
	return unsent.Prompt{ID: id, Text: text, Stage: unsent.WithPi, Process: l.pi, FromPi: true}
}
