package live

import (
	"context"
	"log/slog"
	"os"
	"reflect"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/live/registry"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// session is one that a connected Pi has open.
type session struct {
	announcer
	hub    *Hub
	peer   *peer
	target rpc.Target

	// claimed is closed once it is known whether this Pi may write the session. If not, barred says why.
	claimed chan struct{}
	barred  string

	// turn is held across each change that we ask of Pi, so that they arrive in order.
	turn sync.Mutex

	mu      sync.Mutex
	started rpc.Started // with the latest state
	memory  *history.Transcript
	owned   bool
	ended   bool
	changed chan struct{} // closed and replaced at every change
	shown   State         // as last published
	run
	outbox   []*ticket // prompts that Pi cannot take yet
	draining bool
}

func newSession(p *peer, started rpc.Started) *session {
	s := &session{
		announcer: p.hub.announcer(chat.SessionID(started.Cwd, started.SessionID), started.Cwd),
		hub:       p.hub,
		peer:      p,
		target:    started.Target,
		claimed:   make(chan struct{}),
		started:   started,
		changed:   make(chan struct{}),
		shown:     State{Status: idle},
	}
	s.memory = history.NewMemory(s.id, s.directory)
	s.dropMemory()
	return s
}

func (s *session) surface() surface.Session { return surface.Session{ID: s.id, Directory: s.directory} }

// dropMemory switches to the session's file once there is one. A replayed session never has one.
func (s *session) dropMemory() {
	if s.memory != nil {
		if _, err := os.Stat(s.started.File); err == nil {
			s.memory = nil
		}
	}
}

func (s *session) transcript() (*history.Transcript, error) {
	if s.memory != nil {
		return s.memory, nil
	}
	return s.hub.history.Transcript(s.started.File)
}

func (s *session) addEntry(entry rpc.Entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.memory != nil {
		s.memory.Append(entry.Entry)
	}
	return nil
}

// update takes Pi's new state and publishes what follows from it.
func (s *session) update(state rpc.State) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.started.State
	s.started.State = state
	s.dropMemory()
	if !s.owned {
		return nil
	}
	if state.LeafID != old.LeafID {
		err = s.advance(old.LeafID)
	}
	if state.LastID != old.LastID {
		s.noticeBranch(old.LastID)
	}
	if !state.Busy && old.Busy {
		s.settle()
	}
	if state.Busy != old.Busy {
		if err := s.hub.registry.Claim(s.lease()); err != nil {
			slog.Warn("cannot renew a lease", "session", s.id, "error", err)
		}
	}
	if state.Waiting == nil && old.Waiting != nil {
		s.expireDialogs()
	}
	if state.LastID != old.LastID || state.LeafID != old.LeafID || state.Busy != old.Busy {
		s.publishInfo()
	}
	s.publishState()
	return err
}

func (s *session) lease() registry.Lease {
	return s.peer.lease(s.id, s.directory, s.started.Busy, s.started.Created)
}

// publishState publishes the state if it has changed, and wakes whoever waits on the session.
func (s *session) publishState() {
	state := s.state()
	if state.Status != s.shown.Status {
		s.publishStatus(state.Status)
	}
	if !reflect.DeepEqual(state, s.shown) {
		s.feed.Publish(s.directory, "easel.state", state)
	}
	s.shown = state
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *session) state() State {
	pi := s.started
	state := State{
		SessionID:      s.id,
		Status:         idle,
		Model:          pi.Model,
		Thinking:       pi.Thinking,
		ThinkingLevels: append([]string{}, pi.ThinkingLevels...),
		Queue:          append([]rpc.Queued{}, pi.Queue...),
		Compacting:     pi.Compacting,
		Context:        pi.Context,
		Untrusted:      pi.Trusted != nil && !*pi.Trusted,
	}
	for _, t := range s.outbox {
		if !t.inFlight {
			state.Queue = append(state.Queue, rpc.Queued{ID: t.id, Text: t.Text, Delivery: t.Delivery})
		}
	}
	switch {
	case s.retry.Attempt > 0:
		state.Status = s.retry
	case s.working():
		state.Status = busy
	}
	if s.peer.hire == nil { // a worker's dialogs are questions instead
		state.Waiting = pi.Waiting
	}
	return state
}

func (s *session) working() bool { return s.started.Busy || len(s.outbox) > 0 }

func (s *session) publishInfo() {
	if s.feed.Readers() > 0 { // else it would read the file for nobody
		s.publish("session.updated", properties{Info: s.info()})
	}
}

func (s *session) info() chat.Session {
	var summary history.Summary
	if s.memory != nil {
		summary = s.memory.Summary()
	} else {
		summary, _ = s.hub.history.Describe(s.started.File) // a file deleted under Pi leaves the session live
	}
	info := summary.Session
	info.ID, info.Directory = s.id, s.directory
	return describe(info, s.lease(), !s.ended)
}

// await waits until done, which is called with the session locked, reports true.
func (s *session) await(ctx context.Context, done func() bool) error {
	for {
		s.mu.Lock()
		finished, ended, changed := done(), s.ended, s.changed
		s.mu.Unlock()
		switch {
		case finished:
			return nil
		case ended:
			return errEnded
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var errEnded = refuse(ErrConflict, "Pi left this session before it had finished")

// end publishes that Pi has left the session; failure says why, if it was not asked to.
func (s *session) end(failure string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
	if !s.owned {
		return
	}
	s.owned = false
	if t, err := s.transcript(); err == nil && s.started.Busy && s.memory == nil {
		// A dying Pi writes entries that it no longer reports.
		from := s.started.LeafID
		s.started.LeafID = t.Last()
		if err := s.advance(from); err != nil {
			slog.Warn("cannot read a session's end", "session", s.id, "error", err)
		}
	}
	s.settle()
	if failure != "" {
		s.publishFailure(failure)
	}
	s.returnTexts(s.takeBack(s.started.Queue))
	s.started.Busy, s.started.Compacting, s.started.Queue, s.started.Waiting = false, false, nil, nil
	s.publishInfo()
	s.publishState()
}
