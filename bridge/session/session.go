package session

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/lease"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/rpc"
)

// Session is one session id in this process.
type Session struct {
	// Lease starts and ends the session's worker, and takes the session over for a terminal.
	Lease lease.Manager

	id       string
	ctx      context.Context // ends when the sidecar does
	services *Services
	sessions *Map
	state    actor.State[sessionState]
	dialogs  actor.State[dialogs.Set]
	jobs     *jobQueue
	snapshot atomic.Pointer[snapshot]
	asker    atomic.Pointer[string]
	// sendingToTasks keeps two browsers from making tasks of one draft.
	sendingToTasks atomic.Bool
}

// ID is the id under which clients know the session.
func (s *Session) ID() string { return s.id }

// SetAsker names the terminal whose client is changing the session. A worker may take its flags.
func (s *Session) SetAsker(terminalID string) { s.asker.Store(&terminalID) }

// Holder is the connected Pi that holds the session, or nil.
func (s *Session) Holder() *Binding { return s.snapshot.Load().holder }

// Summary describes the session. Path is empty if it has no file. It does not wait for the session's loop.
func (s *Session) Summary() (history.Summary, error) {
	if summary, ok := s.snapshot.Load().summary(s.services.Disk); ok {
		return summary, nil
	}
	return s.services.Find(s.id)
}

// Directory is the folder that the session works in.
func (s *Session) Directory() (string, error) {
	if b := s.Holder(); b != nil {
		return b.pi.directory, nil
	}
	summary, err := s.Summary()
	return summary.Directory, err
}

// State is the session's state. If no Pi here holds it, that is what the file tells.
func (s *Session) State() (events.State, error) {
	if b := s.Holder(); b != nil {
		actor.Go(func() { b.pi.draw(s.ctx, 0) }) // its widgets follow as an event
		b.pi.state.Do((*bindingState).checkFile)
		if now := s.snapshot.Load(); now.holder == b {
			return now.state, nil
		}
	}
	view, err := s.View()
	if err != nil {
		return events.State{}, err
	}
	state := idleState(s.id, s.snapshot.Load().slept, s.services.Unsent.Failure(s.id))
	record, _ := s.services.Unsent.Read(s.id) // a request for the draft reports a failure
	state.NextModel = record.NextModel
	if child, _ := s.services.Subagents.Child(s.id); child.State.Active() {
		state.Status = events.Busy
	}
	return view.describe(state, s.services.Catalog)
}

// publish publishes events from outside the session's loop.
func (s *Session) publish(send func(events.Publisher)) {
	s.state.Do(func(st *sessionState) { send(st.events) })
}

// hold returns the Pi to make requests of, and is part of a job. It first waits until the session's task, if any, is ready.
// It gives a new worker the title that its session was created with.
func (s *Session) hold(ctx context.Context) (*piClient, error) {
	if t := s.task(); t != nil {
		release, err := t.Use(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	worker, err := s.Lease.FindOrStartPi(ctx)
	if err != nil {
		return nil, err
	}
	now := s.snapshot.Load()
	if now.holder == nil || now.holder.pi.Worker != worker {
		return nil, refusal.Coded(refusal.ErrConflict, "pi-left", "Pi has just left this session; try again")
	}
	pi := now.holder.pi
	firstUse := actor.Ask(pi.state, (*bindingState).markUsed)
	if firstUse && now.blank != nil && now.blank.Title != listing.Untitled {
		err = pi.rename(ctx, now.blank.Title)
	}
	return pi, err
}

// Warm starts a worker if that costs nothing else, and does not wait for it.
func (s *Session) Warm() error {
	if t := s.task(); t != nil {
		release, isReady := t.UseIfReady()
		if !isReady {
			return nil
		}
		defer release()
	}
	return s.Lease.Prepare()
}

// withPi runs work as a job, with a Pi that holds the session and has read all of its file.
func withPi[T any](ctx context.Context, s *Session, work func(*piClient) (T, error)) (T, error) {
	return runJob(ctx, s.jobs, func() (result T, err error) {
		pi, err := s.hold(ctx)
		if err != nil {
			return result, err
		}
		if err := pi.reopenIfStale(ctx); err != nil {
			return result, err
		}
		return work(pi)
	})
}

// withPi is the function of that name, for work that has no result.
func (s *Session) withPi(ctx context.Context, work func(*piClient) error) error {
	_, err := withPi(ctx, s, func(pi *piClient) (struct{}, error) { return struct{}{}, work(pi) })
	return err
}

// Configure sets the model, the thinking level, or both. That replaces what was chosen for the next prompt.
func (s *Session) Configure(ctx context.Context, model *rpc.ModelRef, thinking string) error {
	err := s.withPi(ctx, func(pi *piClient) error { return pi.configure(ctx, model, thinking) })
	if err == nil {
		s.state.Do(func(st *sessionState) {
			st.setNextModel(nil)
			st.hasChosenModel = true
		})
	}
	return err
}

// CheckCommand refuses a name that the session's Pi would send to the model as plain text.
func (s *Session) CheckCommand(ctx context.Context, name string) error {
	catalog, err := withPi(ctx, s, func(pi *piClient) (rpc.Catalog, error) { return pi.catalog(ctx) })
	if err == nil && !slices.ContainsFunc(catalog.Commands, func(command rpc.Command) bool { return command.Name == name }) {
		return refusal.Coded(refusal.ErrNotFound, "command-not-found", "command %.80q not found", name)
	}
	return err
}

// ReloadResources has the session's Pi load its extensions, skills, templates and context files again.
func (s *Session) ReloadResources(ctx context.Context) error {
	return s.withPi(ctx, func(pi *piClient) error {
		if err := pi.mustBeIdle(); err != nil {
			return err
		}
		return pi.call(ctx, rpc.SessionReload, pi.target, nil)
	})
}

// Compact summarises the session's context, and returns when that is done.
func (s *Session) Compact(ctx context.Context, instructions string) error {
	result := make(chan error, 1)
	// The job lasts only until Pi has begun, so that Stop works and prompts are queued.
	err := s.withPi(ctx, func(pi *piClient) error {
		if err := pi.mustBeIdle(); err != nil {
			return err
		}
		if err := pi.requireModel(ctx, nil); err != nil {
			return err
		}
		pi.state.Do(func(b *bindingState) { b.compactAsked = true })
		actor.Go(func() {
			result <- pi.call(s.ctx, rpc.SessionCompact, rpc.CompactParams{Target: pi.target, Instructions: instructions}, nil)
			pi.state.Do(func(b *bindingState) { b.compactAsked = false })
		})
		return pi.await(ctx, func(b *bindingState) bool { return !b.compactAsked || b.pi.Compacting })
	})
	if err != nil {
		return err
	}
	return awaitResult(ctx, result)
}
