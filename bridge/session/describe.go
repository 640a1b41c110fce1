package session

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// Holder is the connected Pi that holds the session, or nil.
func (s *Session) Holder() *Binding { return ask(s, func() *Binding { return s.holder }) }

// Summary describes the session. Path is empty if it has no file.
func (s *Session) Summary() (history.Summary, error) {
	if summary, ok := s.LiveSummary(); ok {
		return summary, nil
	}
	return s.services.Find(s.id)
}

// LiveSummary describes a session about which the disk does not tell all: one that is held here, or is blank.
func (s *Session) LiveSummary() (summary history.Summary, ok bool) {
	s.do(func() {
		switch b := s.holder; {
		case b != nil:
			summary, ok = history.Summary{Session: b.info(), Path: b.started.File}, true
		case s.blank != nil:
			summary, ok = history.Summary{Session: *s.blank}, true
		}
	})
	return summary, ok
}

// Directory is the session's project folder.
func (s *Session) Directory() (string, error) {
	if b := s.Holder(); b != nil {
		return b.events.Directory, nil
	}
	summary, err := s.Summary()
	return summary.Directory, err
}

func (b *Binding) info() chat.Session {
	var summary history.Summary
	if b.memory != nil {
		summary = b.memory.Summary()
	} else {
		summary, _ = b.session.services.History.Describe(b.started.File) // a file deleted under Pi leaves the session live
	}
	info := summary.Session
	info.ID, info.Directory = b.session.id, b.events.Directory
	if blank := b.session.blank; blank != nil {
		info.Title = cmp.Or(info.Title, blank.Title)
	}
	lease := b.lease()
	if b.ended {
		lease = registry.Lease{Created: lease.Created}
	}
	return listing.Describe(info, lease)
}

func (b *Binding) publishInfo() {
	b.events.Publish("session.updated", event.Properties{Info: b.info()})
}

// PublishIfGone says that the session is gone if Pi has left it without having written it. It does not wait.
func (b *Binding) PublishIfGone() {
	s := b.session
	s.inbox.push(func() {
		if b.memory != nil && s.blank == nil && !s.hasPi() {
			s.publishStored(b.lease())
		}
	})
}

// publishState publishes the state if it has changed, and does whatever was waiting for that.
func (s *Session) publishState() {
	b := s.holder
	if b == nil {
		return
	}
	state := b.state()
	s.reportUse() // first, so that a client which hears that the session is idle can delete it
	if state.Status != s.shown.Status {
		b.events.Status(state.Status)
	}
	if !reflect.DeepEqual(state, s.shown) {
		b.events.State(state)
	}
	s.shown = state
	s.wakeWaiters()
	b.drainOutbox()
}

func (b *Binding) state() event.State {
	s, pi := b.session, b.started
	state := event.State{
		SessionID:      s.id,
		Status:         event.Idle,
		Model:          pi.Model,
		MissingModel:   b.fallback.missing,
		Thinking:       pi.Thinking,
		ThinkingLevels: append([]string{}, pi.ThinkingLevels...),
		Queue:          []rpc.Queued{},
		Compacting:     pi.Compacting,
		Context:        pi.Context,
		Untrusted:      pi.Trusted != nil && !*pi.Trusted,
		Slept:          s.slept,
		Unsaved:        b.unsaved(),
	}
	if b.ended {
		return state
	}
	state.Queue, state.Unconfirmed = b.queue(), s.unconfirmed()
	if b.stop != nil && b.stop.stuck {
		state.Stuck = b.lease().Kind
	}
	switch {
	case b.retry.Attempt > 0:
		state.Status = b.retry
	case b.working():
		state.Status = event.Busy
	}
	if b.pi.Worker != nil { // a worker's dialogs can all be answered, so it is never only waiting
		state.Widgets, state.Statuses = s.screen.widgets, s.screen.statuses
	} else {
		state.Widgets, state.Statuses, state.Waiting = pi.Widgets, pi.Statuses, pi.Waiting
	}
	return state
}

// running reports whether the model or a "!command" is at work.
func (b *Binding) running() bool { return b.started.Busy || b.session.shell.running() }

// working reports whether anything runs, or is about to.
func (b *Binding) working() bool { return b.answering() || b.session.shell.running() }

// answering reports whether the model is at work, or a prompt is waiting for it.
func (b *Binding) answering() bool {
	ps := &b.session.prompts
	return b.started.Busy || ps.draining || len(ps.at(unsent.InOutbox)) > 0
}

// LiveState is the state of a session that is held here.
func (s *Session) LiveState() (state event.State, ok bool) {
	s.do(func() {
		if ok = s.holder != nil; ok {
			state = s.holder.state()
		}
	})
	return state, ok
}

// State is the session's state. If no Pi here holds it, that is what the file tells.
func (s *Session) State() (event.State, error) {
	s.do(s.checkFile)
	if state, ok := s.LiveState(); ok {
		return state, nil
	}
	view, err := s.View()
	if err != nil {
		return event.State{}, err
	}
	state := event.State{SessionID: s.id, Status: event.Idle, ThinkingLevels: []string{}, Queue: []rpc.Queued{}}
	state.Slept, state.Unsaved = ask(s, func() int64 { return s.slept }), s.unsentFailure()
	if view.running {
		state.Status = event.Busy
	}
	state.Model = s.storedModel(view)
	if answering := view.transcript.Models(view.leaf).Last; answering.ModelID != "" {
		model, _ := s.services.Catalog.Model(rpc.ModelRef(answering))
		state.Context = view.contextUsage(model.ContextWindow)
	}
	state.Thinking, err = view.transcript.Thinking(view.leaf)
	return state, err
}

// contextUsage is the context that the last reply used, or nil if the model's window is not known.
func (v View) contextUsage(window int64) *rpc.ContextUsage {
	recent, _, err := v.Page("", 4)
	if err != nil || window == 0 {
		return nil
	}
	usage := &rpc.ContextUsage{ContextWindow: window}
	for _, message := range slices.Backward(recent) {
		if message.Info.Kind == chat.KindCompaction {
			break
		}
		if reply := message.Info.Assistant; reply != nil && reply.Error == nil && message.Info.Kind == "" {
			used := reply.Tokens.Input + reply.Tokens.Output + reply.Tokens.Reasoning + reply.Tokens.Cache.Read + reply.Tokens.Cache.Write
			usage.Tokens, usage.Percent = &used, new(100*float64(used)/float64(window))
			break
		}
	}
	return usage
}
