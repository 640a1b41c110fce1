package prompts

import (
	"context"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/rpc"
)

// Content is what Pi needs to run a prompt.
type Content struct {
	Text     string
	Images   []rpc.Content
	Model    *rpc.ModelRef
	Thinking string
	Delivery string
}

// Progress is how far a prompt has come. MessageID is set once the prompt is a message.
type Progress struct {
	State     State
	MessageID string
}

// Attempt is one try at getting a prompt to Pi or into the outbox. A client that repeats its request
// waits for the same attempt. It is safe for concurrent use.
type Attempt struct {
	done chan struct{}
	err  error
}

// End reports the attempt's outcome, once.
func (s *Attempt) End(err error) {
	s.err = err
	close(s.done)
}

// Wait returns the attempt's outcome. A nil attempt has succeeded.
func (s *Attempt) Wait(ctx context.Context) error {
	if s == nil {
		return nil
	}
	select {
	case <-s.done:
		return s.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

type prompt struct {
	Content
	Progress
	id           string
	fromTerminal bool
	hasNotes     bool
	imageNames   []events.QueuedImage
	selection    rpc.PreStepResult
	attempt      *Attempt // nil unless a client sent the prompt through this sidecar
	// interrupt ends what the prompt's delivery is waiting for. Until Pi has the prompt, that withdraws it.
	interrupt context.CancelCauseFunc
	stopTimer func() // set while the state is Missing
}

func (p *prompt) queued() rpc.Queued { return rpc.Queued{ID: p.id, Text: p.Text, Delivery: p.Delivery} }

// maxRemembered is how many prompts are remembered after their end, to recognise one that is sent again.
// An older one is recognised by the transcript.
const maxRemembered = 1000

// index has the open prompts, and the latest of those that must not be sent again.
type index struct {
	byID   map[string]*prompt
	open   []*prompt // oldest first
	closed []string  // oldest first
}

func (x *index) add(p *prompt) {
	if x.byID == nil {
		x.byID = map[string]*prompt{}
	}
	x.byID[p.id] = p
	x.open = append(x.open, p)
}

// close lets go of a prompt's content, which may be megabytes of images.
func (x *index) close(p *prompt) {
	x.open = slices.DeleteFunc(x.open, func(other *prompt) bool { return other == p })
	p.Content, p.selection, p.imageNames = Content{}, rpc.PreStepResult{}, nil
	if p.State.resendable() {
		delete(x.byID, p.id)
		return
	}
	x.closed = append(x.closed, p.id)
	if len(x.closed) > maxRemembered {
		delete(x.byID, x.closed[0])
		x.closed = x.closed[1:]
	}
}

// remember adds a prompt that has become a message without having been followed.
func (x *index) remember(id, messageID string) *prompt {
	p := &prompt{id: id, Progress: Progress{State: Stored, MessageID: messageID}}
	x.add(p)
	x.close(p)
	return p
}

// in lists the open prompts that are in any of the states, oldest first.
func (x *index) in(states ...State) (found []*prompt) {
	for _, p := range x.open {
		if slices.Contains(states, p.State) {
			found = append(found, p)
		}
	}
	return found
}
