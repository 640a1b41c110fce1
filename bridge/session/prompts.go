package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// Prompt is a message from a client.
type Prompt struct {
	Text     string
	Images   []rpc.Content
	Model    *rpc.ModelRef
	Thinking string
	Delivery string

	MessageID string // the client's own, to recognise a retry
	ClientID  string // the browser that holds its selection
	Language  string
	// Draft, if set, says that the prompt is this revision of the session's draft. Sending empties
	// the draft, and a refusal puts the prompt back in it.
	Draft *int64
}

func (p Prompt) isBlank() bool { return strings.TrimSpace(p.Text) == "" && len(p.Images) == 0 }

// inputID is the id under which Pi and the transcript know the prompt. A retry has the same.
func (p Prompt) inputID(sessionID string) string {
	if p.MessageID == "" {
		return uuid.NewString()
	}
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(sessionID+p.MessageID)).String()
}

// pendingPrompt follows a prompt from a client to the transcript.
type pendingPrompt struct {
	id string

	accepted chan struct{} // closed once the next two fields are set
	binding  *Binding
	err      error

	// The rest is the owner's.
	Prompt
	stage     unsent.Stage
	fromPi    bool // no client sent it; it was found in Pi's queue
	selection rpc.PreStepResult
	// interrupt ends what the prompt's change is waiting for. Until Pi has the prompt, that withdraws it.
	interrupt context.CancelCauseFunc

	// These follow it while Pi has it.
	disposition string
	missing     *time.Timer // runs while it is neither in Pi's queue nor a message
	unconfirmed bool        // that timer has run out
	stopped     bool        // a Stop has asked Pi to drop it
	toEditor    bool        // and to put it in the terminal's editor
	delivered   bool        // it is becoming a message
	messageID   string
}

func (p *pendingPrompt) queued() rpc.Queued {
	return rpc.Queued{ID: p.id, Text: p.Text, Delivery: p.Delivery}
}

// maxRecent is how many of a session's prompts are remembered, to recognise one that is sent again.
// An older one is recognised by the transcript.
const maxRecent = 1000

// prompts are those that one session has been sent.
type prompts struct {
	recent []*pendingPrompt
	// open are those whose text is in no other place yet, oldest first. The unsent store has each of them.
	open     []*pendingPrompt
	offering bool // the change that is running waits for Pi to take a prompt
	draining bool // a change to deliver from the outbox is queued
}

func (ps *prompts) add(p *pendingPrompt) {
	ps.recent = append(ps.recent[max(len(ps.recent)+1-maxRecent, 0):], p)
	ps.open = append(ps.open, p)
}

func (ps *prompts) find(id string) *pendingPrompt {
	for _, list := range [][]*pendingPrompt{ps.open, ps.recent} {
		if i := slices.IndexFunc(list, func(p *pendingPrompt) bool { return p.id == id }); i >= 0 {
			return list[i]
		}
	}
	return nil
}

func (ps *prompts) isOpen(p *pendingPrompt) bool { return slices.Contains(ps.open, p) }

// at lists the open prompts that are at a stage.
func (ps *prompts) at(stage unsent.Stage) []*pendingPrompt {
	return slices.DeleteFunc(slices.Clone(ps.open), func(p *pendingPrompt) bool { return p.stage != stage })
}

// close stops following a prompt. It is remembered, but its content need not be.
func (ps *prompts) close(p *pendingPrompt) {
	ps.open = slices.DeleteFunc(ps.open, func(other *pendingPrompt) bool { return other == p })
	p.Text, p.Images, p.selection = "", nil, rpc.PreStepResult{}
	p.found()
}

// forget is close for a prompt that was not delivered, so that it can be sent again.
func (ps *prompts) forget(p *pendingPrompt) {
	ps.close(p)
	ps.recent = slices.DeleteFunc(ps.recent, func(other *pendingPrompt) bool { return other == p })
}

// finish ends a prompt that needs no keeping any more.
func (s *Session) finish(p *pendingPrompt) {
	if s.prompts.isOpen(p) {
		s.prompts.close(p)
		s.record(func(record *unsent.Record) { record.Remove(p.id) })
	}
}

// returnToDraft gives up prompts, and lists their texts.
func (s *Session) returnToDraft(prompts ...*pendingPrompt) (texts []string) {
	var ids []string
	for _, p := range prompts {
		if s.prompts.isOpen(p) {
			s.prompts.forget(p)
			ids = append(ids, p.id)
		}
	}
	if len(ids) > 0 {
		s.record(func(record *unsent.Record) { texts = record.Return(ids...) })
	}
	return texts
}

// assign notes that a prompt is this Pi's from now on.
func (b *Binding) assign(p *pendingPrompt, stage unsent.Stage) {
	p.stage = stage
	b.session.record(func(record *unsent.Record) {
		stored := record.Find(p.id)
		if stored == nil {
			return
		}
		if stored.Stage, stored.Keeper, stored.Selection = stage, b.pi.Process, nil; stage == unsent.InOutbox {
			stored.Selection = &p.selection
		}
	})
}
