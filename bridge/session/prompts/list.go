package prompts

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// ErrEmpty refuses a prompt that has no text, no image and no note.
var ErrEmpty = refusal.Coded(refusal.ErrInvalid, "prompt-empty", "the prompt is empty")

// List is the prompts of one session. It belongs to the session's loop.
type List struct {
	loop     *actor.Loop
	record   Record
	index    index
	pi       registry.Process // the session's Pi, if it has one
	next     *prompt          // the prompt that the next user message will be
	selected selectedPaths
	timedOut map[string]bool // the inputs from the terminal that did not wait for their pre-step
	// expectedImages are those of the inputs from the terminal that Pi has neither queued nor started.
	expectedImages map[string][]rpc.Content
}

// NewList returns an empty list.
func NewList(loop *actor.Loop, record Record) *List {
	return &List{loop: loop, record: record, selected: selectedPaths{}, timedOut: map[string]bool{}, expectedImages: map[string][]rpc.Content{}}
}

// Request is a prompt from a client.
type Request struct {
	Content
	ID      string
	Session chat.Session
	// Draft, if set, says that the prompt is this revision of the draft, which becomes empty.
	Draft *int64
	// Interrupt is called to end the prompt's attempt.
	Interrupt context.CancelCauseFunc
}

// Submitted returns the attempt of a prompt that has been sent before. If the list does not know
// the prompt, storedAs is its message in the transcript, if there is one.
func (l *List) Submitted(id, storedAs string) (attempt *Attempt, sent bool) {
	p := l.index.byID[id]
	if p == nil && storedAs != "" {
		p = l.index.remember(id, storedAs)
	}
	if p == nil {
		return nil, false
	}
	return p.attempt, true
}

// Add stores a new prompt, with the notes that it takes from the draft. The caller must end the attempt.
func (l *List) Add(request Request) (*Attempt, []surface.Note, error) {
	stored := unsent.Prompt{
		ID: request.ID, Text: request.Text, Stage: unsent.Sending, Process: registry.FindProcess(os.Getpid()),
		Delivery: request.Delivery, Model: request.Model, Thinking: request.Thinking, Images: storedImages(request.Images),
	}
	var notes []surface.Note
	_, err := l.record.update(l.record.Store.UpdateOrKeep, func(record *unsent.Record) (err error) {
		describe(record, request.Session)
		stored.Notes = record.Draft.Notes
		if err := record.Add(stored, request.Draft); err != nil {
			return err
		}
		if strings.TrimSpace(stored.Text) == "" && len(stored.Images)+len(stored.Notes) == 0 {
			return ErrEmpty
		}
		notes, err = l.record.Store.LoadNotes(l.record.Events.SessionID, stored.Notes)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	attempt := &Attempt{done: make(chan struct{})}
	l.index.add(&prompt{
		Content: request.Content, Progress: Progress{State: Sending}, id: request.ID, hasNotes: len(stored.Notes) > 0,
		attempt: attempt, interrupt: request.Interrupt, imageNames: namesOf(stored.Images),
	})
	return attempt, notes, nil
}

// Progress says how far a prompt has come. One that the list has forgotten counts as returned.
func (l *List) Progress(id string) Progress {
	if p := l.index.byID[id]; p != nil {
		return p.Progress
	}
	return Progress{State: Returned}
}

// In lists the prompts that are in an open state, oldest first.
func (l *List) In(state State) (listed []rpc.Queued) {
	for _, p := range l.index.in(state) {
		listed = append(listed, p.queued())
	}
	return listed
}

// SetSelection keeps what was selected when an input was sent. The list need not know an input from the terminal yet.
func (l *List) SetSelection(id string, selection rpc.PreStepResult) {
	p := l.index.byID[id]
	if l.timedOut[id] {
		returnSelection(surface.SelectedPaths(selection), l.record.Events)
		return
	}
	if p != nil && !p.State.Open() {
		return
	}
	if p != nil {
		p.selection = selection
	}
	if paths := surface.SelectedPaths(selection); len(paths) > 0 {
		l.selected[id] = paths
	}
}

// Selection is what joins an input that the list knows.
func (l *List) Selection(id string) (selection rpc.PreStepResult, known bool) {
	if p := l.index.byID[id]; p != nil {
		return p.selection, true
	}
	return selection, false
}

// IsFirstOfItsKind reports whether a prompt would overtake none in the outbox that has the same delivery.
func (l *List) IsFirstOfItsKind(id, delivery string) bool {
	i := slices.IndexFunc(l.index.open, func(p *prompt) bool { return p.State == InOutbox && p.Delivery == delivery })
	return i < 0 || l.index.open[i].id == id
}

// FirstDue finds the oldest prompt in the outbox that Pi can take, and that overtakes none of its kind.
func (l *List) FirstDue(canTake func(Content) bool) (id string, content Content) {
	for _, p := range l.index.open {
		if p.State == InOutbox && canTake(p.Content) && l.IsFirstOfItsKind(p.id, p.Delivery) {
			return p.id, p.Content
		}
	}
	return "", Content{}
}

// SetInterrupt names the function that ends an open prompt's delivery from the outbox.
func (l *List) SetInterrupt(id string, interrupt context.CancelCauseFunc) {
	l.index.byID[id].interrupt = interrupt
}

// Interrupt ends the delivery of every prompt that Pi does not have yet.
func (l *List) Interrupt(cause error) {
	for _, p := range l.index.open {
		p.interrupt(cause)
	}
}

// Apply applies an event to a prompt. It returns the prompt's text if that has gone back to the user.
func (l *List) Apply(event Event, id string) (returned []string) {
	if p := l.index.byID[id]; p != nil {
		return l.apply(event, p)
	}
	return nil
}

// ApplyToAll is Apply for every open prompt, except those in a queue, which may be nil.
func (l *List) ApplyToAll(event Event, except []rpc.Queued) (returned []string) {
	return l.apply(event, slices.DeleteFunc(slices.Clone(l.index.open), func(p *prompt) bool { return isQueued(except, p.id) })...)
}

// ApplyIn is Apply for every prompt in an open state.
func (l *List) ApplyIn(state State, event Event) (returned []string) {
	return l.apply(event, l.index.in(state)...)
}

func isQueued(queue []rpc.Queued, id string) bool {
	return slices.ContainsFunc(queue, func(queued rpc.Queued) bool { return queued.ID == id })
}

// apply moves prompts to their next states, and does what entering those means.
func (l *List) apply(event Event, prompts ...*prompt) (returned []string) {
	var toStore []*prompt
	for _, p := range prompts {
		next := p.State.Next(event)
		if next == p.State {
			continue
		}
		l.enter(p, next)
		if event == Offer || next == InOutbox || !next.Open() {
			toStore = append(toStore, p)
		}
		if (next == Returned || next == InEditor) && p.Text != "" {
			returned = append(returned, p.Text)
		}
	}
	if len(toStore) > 0 && event != LosePi {
		l.record.keep(func(record *unsent.Record) { store(record, toStore, l.pi) })
	}
	for _, p := range toStore {
		if !p.State.Open() {
			l.index.close(p)
		}
	}
	return returned
}

// confirmTimeout is how long a prompt may be missing before it is unconfirmed.
const confirmTimeout = 10 * time.Second

var errUnconfirmed = errors.New("unconfirmed")

func (l *List) enter(p *prompt, state State) {
	if p.State == Missing {
		p.stopTimer()
	}
	p.State = state
	switch {
	case state == Missing && p.fromTerminal: // whoever typed it has taken it back
		p.stopTimer = l.loop.After(confirmTimeout, func() { l.apply(Dequeue, p) })
	case state == Missing:
		p.stopTimer = l.loop.After(confirmTimeout, func() { l.apply(TimeOut, p) })
	case state == Unconfirmed:
		p.interrupt(errUnconfirmed)
	case state == Returned, state == Refused, state == Handled, state == InEditor:
		l.selected.giveBack(p.id, l.record.Events)
	case state == Stored:
		delete(l.selected, p.id)
	}
}

// store brings a record up to date with prompts that have entered the outbox, gone to Pi or ended.
func store(record *unsent.Record, prompts []*prompt, pi registry.Process) {
	var toDraft []string
	for _, p := range prompts {
		stored := record.Find(p.id)
		switch {
		case stored == nil:
		case p.State == InOutbox:
			stored.Stage, stored.Process, stored.Selection = unsent.InOutbox, pi, new(p.selection)
		case p.State.Open():
			stored.Stage, stored.Process, stored.Selection = unsent.WithPi, pi, nil
		case p.State == Stored:
			record.Remove(p.id)
		// The editor holds no images, so the extension takes the text of a client's prompt that has some out of it.
		case p.State == Returned, p.State == InEditor && len(stored.Images) > 0 && !stored.FromPi:
			toDraft = append(toDraft, p.id)
		default: // the text is elsewhere, but the notes are not
			record.ReturnNotes(p.id)
		}
	}
	record.Return(toDraft...)
}
