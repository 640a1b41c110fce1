package session

import (
	"log/slog"
	"reflect"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/lease"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/session/shell"
)

// parts are the states that outlast any one Pi. A session shares them with the Pi that holds it.
type parts struct {
	loop    *actor.Loop
	events  events.Publisher
	jobs    *jobQueue
	unsent  prompts.Record
	prompts *prompts.List
	shell   *shell.State
	dialogs *dialogs.Set
	lease   *lease.State
}

// sessionState decides which Pi holds the session, and publishes what follows from each function on the loop.
type sessionState struct {
	parts
	session   *Session
	directory string
	bindings  map[*Binding]*bindingState // the Pis that have the session open
	holder    *Binding
	widgets   dialogs.Widgets

	blank *chat.Session // set if it was created here, until a Pi has written it
	// reusable is set if it was created by [Map.ReuseOrCreate].
	reusable bool
	// draftEdited is set from an edit of the draft until the end of that function on the loop.
	draftEdited bool
	// leftUnwritten is set for a while if its terminal has left it without having written it, so that it is not listed.
	leftUnwritten *chat.Session
	// hasChosenModel says that a client has set the model or the thinking level.
	hasChosenModel bool
	trashed        bool // deleted here, which the watcher has yet to notice

	// These are as last published.
	shown     events.State
	described description
	draftRow  draftRow
	listed    bool
}

// description is what a holder's entry in the list of sessions depends on.
type description struct {
	holder         *Binding
	lease          registry.Lease
	busy           bool
	leafID, lastID string
}

func newSession(m *Map, id, directory string) *Session {
	s := &Session{id: id, ctx: m.ctx, services: m.services, sessions: m}
	st := &sessionState{session: s, directory: directory, bindings: map[*Binding]*bindingState{}, shown: events.State{Status: events.Idle}}
	st.loop = actor.NewLoop(st.afterEach)
	s.state = actor.Own(st.loop, st)
	s.jobs = &jobQueue{onDone: func() { s.state.Do(func(*sessionState) {}) }} // the worker may be unused now
	s.snapshot.Store(&snapshot{})
	s.SetAsker("")

	st.jobs = s.jobs
	st.events = events.Publisher{SessionID: id, Send: st.send}
	st.unsent = prompts.Record{Store: m.services.Unsent, Events: st.events}
	st.prompts = prompts.NewList(st.loop, st.unsent)
	st.shell = shell.NewState(st.loop, st.events)
	st.dialogs = dialogs.NewSet(st.loop, st.events)
	s.dialogs = actor.Own(st.loop, st.dialogs)
	st.lease, s.Lease = lease.New(m.ctx, st.loop, lease.Config{
		SessionID: id, Registry: m.services.Registry, Pool: m.services.Pool, Describe: s.Summary,
		ServeWorker: m.services.ServeWorker, AskToRelease: m.services.AskToRelease,
		OnScreen: func() bool { return m.services.Surfaces.Queue.IsLive(id) },
		Asker:    func() string { return *s.asker.Load() }, AskToMakeRoom: s.askToMakeRoom,
		OnUI: st.showWorkerUI, OnWorkerGone: st.clearWorkerUI,
	})
	return s
}

// send stores the snapshot first, so that a client which has heard an event reads no list that lacks it.
func (st *sessionState) send(event events.Event) {
	st.storeSnapshot()
	switch event := event.(type) {
	case *events.DraftUpdated:
		st.draftEdited = true
	case *events.SessionCreated:
		st.draftRow = draftRowOf(event.Info)
	case *events.SessionUpdated:
		st.draftRow = draftRowOf(event.Info)
	}
	st.session.services.Attention.Observe(st.session.id, event)
	st.session.services.Feed.Publish(st.directory, event)
}

func (st *sessionState) storeSnapshot() *snapshot {
	now := &snapshot{blank: st.blank, reusable: st.reusable, questions: st.dialogs.List(), slept: st.lease.Slept()}
	if b := st.bindings[st.holder]; b != nil {
		now.holder, now.state, now.lease, now.file, now.used = st.holder, st.shown, b.ownLease(), b.file, b.used
	}
	st.session.snapshot.Store(now)
	if listed := st.lease.HasPi() || st.holder != nil || st.blank != nil || len(now.questions) > 0; listed != st.listed {
		st.listed = listed
		st.session.sessions.setListed(st.session, listed)
	}
	return now
}

// afterEach publishes whatever a function on the loop has left different.
func (st *sessionState) afterEach() {
	b := st.bindings[st.holder]
	// This comes first, so that a client which hears that the session is idle can delete it.
	st.lease.SetActivity(st.activity(b))
	if b != nil {
		st.publishDescription(b)
		st.dropNextModelIfApplied(b)
		st.publishState(b)
		b.drainOutbox()
	}
	st.publishDraftRow()
	st.storeSnapshot()
}

// activity is what ending the session's worker would interrupt. b is nil until that holds the session.
func (st *sessionState) activity(b *bindingState) pool.Activity {
	switch {
	case st.jobs.len() > 0:
		return pool.Working
	case b != nil:
		return b.activity()
	}
	return pool.Idle
}

func (st *sessionState) publishDescription(b *bindingState) {
	if b.file.onDisk() {
		st.blank = nil
	}
	old, now := st.described, description{st.holder, b.ownLease(), b.pi.Busy, b.pi.LeafID, b.pi.LastID}
	if now == old {
		return
	}
	st.described = now
	if now.holder == old.holder && now.lease != old.lease && !b.ended {
		if err := st.lease.Claim(now.lease); err != nil {
			slog.Warn("cannot renew a lease", "session", st.session.id, "error", err)
		}
	}
	summary, _ := st.storeSnapshot().summary(st.session.services.Disk)
	st.events.Publish(&events.SessionUpdated{Info: summary.Session})
}

func (st *sessionState) publishState(b *bindingState) {
	old := st.shown
	st.shown = b.describe(st.widgets)
	if st.shown.Status != old.Status {
		st.events.Status(st.shown.Status)
	}
	if !reflect.DeepEqual(st.shown, old) {
		st.events.Send(st.shown)
	}
}

// claim makes a Pi that has opened the session its holder, unless another Pi has the lease.
func (st *sessionState) claim(binding *Binding) error {
	b := st.bindings[binding]
	if b == nil { // it has left meanwhile
		return nil
	}
	before := st.session.services.Lease(st.session.id)
	if err := st.lease.Claim(b.ownLease()); err != nil {
		return err
	}
	reconnected := before.Process == binding.pi.Process && !st.lease.Reserved() && binding.pi.Worker == nil
	st.end(st.holder, "") // if there is one, its end has not been noticed yet
	st.holder, st.directory, st.leftUnwritten = binding, binding.pi.directory, nil
	st.lease.Hold(binding.pi.Worker)
	st.prompts.SetPi(binding.pi.Process)
	st.recoverPrompts()
	b.beginHolding()
	st.afterEach()
	binding.decide(nil)
	if binding.pi.OnHold != nil {
		binding.pi.OnHold(binding, st.events)
	}
	if reconnected {
		st.events.Publish(&events.TranscriptReset{}) // clients have missed what Pi did while it was disconnected
	}
	return nil
}

// end says that a Pi no longer has the session open. If it has crashed, exit says how.
func (st *sessionState) end(binding *Binding, exit string) {
	b := st.bindings[binding]
	if b == nil {
		return
	}
	defer delete(st.bindings, binding)
	b.end(exit)
	if binding != st.holder {
		return
	}
	st.lease.Drop(b.used || b.file.onDisk())
	if st.blank != nil && st.session.services.hasFile(st.session.id) { // Pi wrote the file and did not live to say so
		st.blank = nil
	}
	st.keepChoiceOfBlank(b)
	st.afterEach()
	st.holder = nil
	st.prompts.SetPi(registry.Process{})
	st.recoverPrompts()
}

func (st *sessionState) recoverPrompts() {
	abandoned := st.prompts.Abandoned()
	if len(abandoned) == 0 {
		return
	}
	services, id := st.session.services, st.session.id
	lease := services.Lease(id)
	transcript := history.NewMemory(id, "") // a session without a file has no messages
	if summary, err := services.History.Find(id); err == nil {
		if stored, err := services.History.Transcript(summary.Path); err == nil {
			transcript = stored
		}
	}
	st.prompts.Recover(abandoned, lease, transcript)
}
