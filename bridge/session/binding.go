package session

import (
	"context"
	"log/slog"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// Binding joins one Pi to a session, from when Pi opens the session until it leaves. Its methods take what
// Pi reports. Only the session's holder is served. Any other Pi is waiting for a worker to leave, or is
// being moved to a new session.
type Binding struct {
	session *Session
	pi      *piClient

	decided chan struct{} // closed once it is known whether this Pi may write the session
	denied  error         // why it may not
}

// Attach binds a Pi that has opened the session, and takes the lease for it.
func (s *Session) Attach(pi *Pi, started rpc.Started) *Binding {
	b := &Binding{session: s, decided: make(chan struct{})}
	b.pi = &piClient{Pi: pi, ctx: s.ctx, target: started.Target, directory: started.Cwd, created: started.Created}
	s.services.restoreFromTrash(s.ctx, s.id)
	held := actor.Ask(s.state, func(st *sessionState) error {
		state := newBindingState(st.parts, s.services, b.pi, started)
		st.bindings[b], b.pi.state = state, actor.Own(st.loop, state)
		return st.claim(b)
	})
	if held != nil {
		actor.Go(b.claimFromWorker) // ending a worker takes a moment, and Pi's notifications must keep flowing
	}
	return b
}

// claimFromWorker takes the session over from an idle worker. If that fails, it moves Pi to a new session,
// because any command or choice of model would branch the other Pi's file.
func (b *Binding) claimFromWorker() {
	s := b.session
	s.Lease.EndAnySidecarsWorker(s.ctx)
	denied := actor.Ask(s.state, func(st *sessionState) error { return st.claim(b) })
	if denied == nil {
		return
	}
	b.decide(denied)
	if err := b.pi.call(s.ctx, rpc.SessionLeave, rpc.LeaveParams{Target: b.pi.target, Reason: denied.Error()}, nil); err != nil {
		slog.Warn("cannot move Pi off a session that it does not hold", "session", s.id, "error", err)
	}
}

func (b *Binding) decide(denied error) {
	b.denied = denied
	close(b.decided)
}

// Session is the session that Pi has open.
func (b *Binding) Session() *Session { return b.session }

// Target is Pi's own id for the session.
func (b *Binding) Target() rpc.Target { return b.pi.target }

// Surface names the session to the surface bridge.
func (b *Binding) Surface() surface.Session {
	return b.session.surfaceIn(b.pi.directory)
}

// surfaceIn names the session, which works in directory, to the surface bridge.
func (s *Session) surfaceIn(directory string) surface.Session {
	return surface.Session{ID: s.id, Directory: directory, Attachments: s.services.Attachments}
}

// Reload takes the announcement that Pi repeats when it has reloaded or reopened the session.
func (b *Binding) Reload(started rpc.Started) error {
	return actor.Ask(b.pi.state, func(state *bindingState) error { return state.reload(started) })
}

// Update takes Pi's new state.
func (b *Binding) Update(now rpc.State) error {
	return actor.Ask(b.pi.state, func(state *bindingState) error { return state.update(now) })
}

// Apply takes one event of Pi's progress.
func (b *Binding) Apply(report rpc.Event) error {
	return actor.Ask(b.pi.state, func(state *bindingState) error { return state.apply(report) })
}

// AddEntry takes an entry of a session that has no file to read it from.
func (b *Binding) AddEntry(entry rpc.Entry) error {
	b.pi.state.Do(func(state *bindingState) {
		if !state.file.onDisk() {
			state.file.memory.Append(entry.Entry)
		}
	})
	return nil
}

// AddShellOutput takes more of the running "!command"'s output.
func (b *Binding) AddShellOutput(params rpc.ShellOutputParams) error {
	b.pi.addShellOutput(params.Delta)
	return nil
}

// Notify shows a notice from another extension in a terminal, or from Easel's own in a worker.
func (b *Binding) Notify(params rpc.NotifyParams) error {
	notice := extensionNotice(params.Level, params.Message)
	notice.Code, notice.Detail = events.Code(params.Code), params.Detail
	b.session.publish(func(p events.Publisher) { p.Publish(notice) })
	return nil
}

// SetEditorText offers the page what another extension has put in a terminal's editor.
func (b *Binding) SetEditorText(params rpc.EditorTextParams) error {
	b.session.publish(func(p events.Publisher) { p.Publish(editorText(params.Text)) })
	return nil
}

// StepEnded lets the first steer out of the outbox. Pi is between two steps, and will take it at once.
func (b *Binding) StepEnded(ctx context.Context) error {
	return awaitResult(ctx, b.session.jobs.add(ctx, func() error {
		b.pi.deliverFromOutbox(ctx, (*bindingState).canSteer)
		return nil
	}))
}

// Leave says that Pi has moved on or has ended. If it has crashed, exit says how.
func (b *Binding) Leave(exit string) {
	b.session.state.Do(func(st *sessionState) {
		if exit == "" && st.holder == b {
			b.session.services.Attention.Stopping(b.session.id)
		}
		st.lease.Release(b.pi.Process)
		st.end(b, exit)
	})
}

// PublishIfGone says that the session is gone if Pi has left it without having written it. It does not wait.
func (b *Binding) PublishIfGone() {
	b.session.state.Post(func(st *sessionState) {
		if st.blank == nil && !st.lease.HasPi() && !st.session.services.hasFile(st.session.id) {
			st.publishStored(b.pi.created)
		}
	})
}

// Disconnect says that a terminal's connection has ended. Its Pi keeps the lease and its own queue,
// because it may be running still, and may connect again.
func (b *Binding) Disconnect() {
	b.session.state.Do(func(st *sessionState) {
		if st.holder == b {
			wasWorking := st.shown.Status != events.Idle
			b.session.services.Attention.Stopping(b.session.id) // only its exit tells that the run has failed
			actor.Go(func() { b.awaitExit(wasWorking) })
		}
		st.end(b, "")
	})
}

// exitPoll is how often a disconnected terminal's lease is checked.
const exitPoll = 100 * time.Millisecond

// awaitExit clears up after a disconnected terminal, once it has ended or moved on.
func (b *Binding) awaitExit(wasWorking bool) {
	s := b.session
	for s.services.Lease(s.id).Process == b.pi.Process {
		if !actor.Sleep(s.ctx, exitPoll) {
			return
		}
		if holder := s.Holder(); holder != nil && holder != b && b.pi.Process.Alive() {
			return // Pi has connected again
		}
	}
	s.state.Do(func(st *sessionState) {
		if s.ctx.Err() != nil {
			return
		}
		st.recoverPrompts()
		if !st.lease.HasPi() {
			st.lease.Release(b.pi.Process)
			if wasWorking && !b.pi.Process.Alive() {
				s.services.Attention.Lost(s.id)
			}
			st.publishStored(b.pi.created)
		}
	})
}
