package session

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// Pi is a connected Pi process.
type Pi struct {
	Conn    *rpc.Conn
	Process registry.Process
	Mode    string       // Pi's own: tui, rpc, json or print
	Worker  *pool.Worker // nil for a terminal
	// OnHold, which may be nil, is called by the owner of a session that this Pi has become the holder of.
	OnHold func(*Binding)

	shellConfirmed atomic.Bool // the user has agreed that a "!command" bypasses other extensions
}

// Binding is one Pi's stay in a session, from opening it to leaving it. Only the session's holder
// is served. Another binding is waiting for a worker to leave, or is being moved to a new session.
type Binding struct {
	session *Session
	pi      *Pi
	target  rpc.Target
	events  event.Publisher

	decided chan struct{} // closed once it is known whether this Pi may write the session
	denied  error         // why not

	// The rest is the owner's.
	started      rpc.Started         // with the latest state
	memory       *history.Transcript // the entries, until there is a file
	unpin        func()
	used         bool // a change has been made through it
	ended        bool
	stop         *stopRequest
	fileLost     bool // so memory has the entries again
	writeFailed  bool // until Pi has stored an entry again
	fallback     fallback
	compactAsked bool // a client waits for a compaction, and is told if it fails
	run
}

// Attach binds a Pi that has opened the session, and takes the lease for it.
func (s *Session) Attach(pi *Pi, started rpc.Started) *Binding {
	b := &Binding{
		session: s, pi: pi, target: started.Target, events: s.publisher(started.Cwd), decided: make(chan struct{}),
		started: started, memory: history.NewMemory(s.id, started.Cwd), unpin: func() {},
	}
	s.services.restoreState(s.id)
	s.do(func() {
		b.useFile()
		b.claim()
		b.checkFallback()
	})
	return b
}

// Session is the session that Pi has open.
func (b *Binding) Session() *Session { return b.session }

// Target is Pi's own id for the session.
func (b *Binding) Target() rpc.Target { return b.target }

// Surface names the session to the surface bridge.
func (b *Binding) Surface() surface.Session {
	return surface.Session{ID: b.session.id, Directory: b.events.Directory}
}

// Events publishes the session's events.
func (b *Binding) Events() event.Publisher { return b.events }

func (b *Binding) holds() bool { return b.session.holder == b }

// call asks something of the binding's Pi.
func (b *Binding) call(ctx context.Context, method string, params, result any) error {
	err := b.pi.Conn.Call(ctx, method, params, result)
	if errors.Is(err, rpc.ErrClosed) {
		return errEnded
	}
	return err
}

// Catalog asks Pi what it offers.
func (b *Binding) Catalog(ctx context.Context) (catalog rpc.Catalog, err error) {
	err = b.call(ctx, rpc.ListCatalog, struct{}{}, &catalog)
	return catalog, err
}

// useFile switches to the session's file once there is one. A replayed session never has one.
func (b *Binding) useFile() {
	if b.memory == nil || b.fileLost {
		return
	}
	if _, err := os.Stat(b.started.File); err == nil {
		b.memory, b.session.blank = nil, nil
		b.unpin = b.session.services.History.Pin(b.started.File)
	}
}

func (b *Binding) transcript() (*history.Transcript, error) {
	if b.memory != nil {
		return b.memory, nil
	}
	return b.session.services.History.Transcript(b.started.File)
}

// AddEntry takes an entry of a session that has no file to read it from.
func (b *Binding) AddEntry(entry rpc.Entry) error {
	b.session.do(func() {
		if b.memory != nil {
			b.memory.Append(entry.Entry)
		}
	})
	return nil
}

// Reload takes the announcement that Pi repeats when it has reloaded or reopened the session.
func (b *Binding) Reload(started rpc.Started) error {
	return ask(b.session, func() error {
		b.started.Trusted = started.Trusted
		reopened := started.LastID != b.started.LastID
		err := b.update(started.State)
		if reopened {
			b.checkFallback()
		}
		return err
	})
}

// Update takes Pi's new state and publishes what follows from it.
func (b *Binding) Update(state rpc.State) error {
	return ask(b.session, func() error { return b.update(state) })
}

func (b *Binding) update(state rpc.State) (err error) {
	s, old := b.session, b.started.State
	b.started.State = state
	if b.ended {
		return nil
	}
	if b.useFile(); !b.holds() {
		return nil
	}
	if state.LeafID != old.LeafID {
		b.expectsEntry, b.writeFailed = false, false
		s.checkFile()
		err = b.advance(old.LeafID)
	}
	if state.LastID != old.LastID {
		b.noticeBranch(old.LastID)
	}
	b.followPrompts()
	if !state.Busy && old.Busy {
		b.checkWritten()
		b.returnOutboxIfEscaped()
		b.settle()
	}
	if state.Busy != old.Busy {
		b.renewLease()
	}
	b.noticeModelChoice(old)
	b.syncQuestions(old.Waiting)
	if state.LastID != old.LastID || state.LeafID != old.LeafID || state.Busy != old.Busy {
		b.publishInfo()
	}
	s.publishState()
	return err
}

// Leave says that Pi has moved on or has ended. If nobody asked it to, failure says why.
func (b *Binding) Leave(failure string) {
	s := b.session
	s.do(func() {
		s.releaseLease(b.pi.Process)
		b.end(failure)
	})
}

// Disconnect says that a terminal's connection has ended. Its Pi keeps the lease and its own queue,
// because it may be running still, and may connect again.
func (b *Binding) Disconnect() {
	b.session.do(func() {
		if b.holds() {
			background(b.awaitExit)
		}
		b.end("")
	})
}

// end publishes that the session has lost its Pi.
func (b *Binding) end(failure string) {
	if b.ended {
		return
	}
	b.ended = true
	defer b.unpin()
	if !b.holds() {
		return
	}
	s := b.session
	b.readLastEntries()
	b.settle()
	s.withdrawQuestions(func(*question) bool { return true })
	if failure != "" {
		b.events.Failure(failure)
	}
	b.followPrompts()
	if b.pi.Worker != nil { // its queue has gone with it
		b.started.Queue = nil
		b.endStop()
	}
	s.abandonPrompts()
	b.endStop()
	b.started.Busy, b.started.Compacting, b.started.Waiting = false, false, nil
	if b.pi.Worker != nil {
		s.workerLeft(b)
	}
	b.publishInfo()
	s.publishState()
	s.holder = nil
	s.recoverPrompts()
}

// readLastEntries publishes the entries that a dying Pi wrote and no longer reported.
func (b *Binding) readLastEntries() {
	t, err := b.transcript()
	if err != nil || !b.started.Busy || b.memory != nil {
		return
	}
	from := b.started.LeafID
	b.started.LeafID = t.Last()
	if err := b.advance(from); err != nil {
		slog.Warn("cannot read a session's end", "session", b.session.id, "error", err)
	}
}

// exitPoll is how often a disconnected terminal's lease is checked.
const exitPoll = 100 * time.Millisecond

// awaitExit clears up after a disconnected terminal once it has ended or moved on. It runs in the background.
func (b *Binding) awaitExit() {
	s := b.session
	for s.services.Lease(s.id).Process == b.pi.Process {
		if !pause(s.ctx, exitPoll) || s.Holder() != nil && b.pi.Process.Alive() {
			return // the sidecar is ending, or Pi has connected again
		}
	}
	s.do(func() {
		if s.ctx.Err() != nil {
			return
		}
		s.recoverPrompts()
		if s.holder == nil && s.worker == nil {
			s.releaseLease(b.pi.Process)
			s.publishStored(b.lease())
		}
	})
}

// pause waits, and reports false if ctx ended first.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
