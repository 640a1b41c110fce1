package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	// stopTimeout is how long Stop waits for the run to end before it answers.
	stopTimeout = 1500 * time.Millisecond
	// forceDelay is how long a worker's run has after the first Stop, before another one kills it.
	forceDelay = 2 * time.Second
)

var (
	errStopped = refusal.Coded(refusal.ErrConflict, "prompt-stopped", "stopped before Pi had started on it; nothing was sent")
	// errAborted says that Easel has kept the text, because the clients that abort do not keep it themselves.
	errAborted = refusal.Coded(refusal.ErrConflict, "prompt-stopped", "%w, and its text is in the session's draft", errStopped)
)

// stopRequest lasts from a Stop or an Abort until Pi has obeyed or has gone. It belongs to the session's loop.
type stopRequest struct {
	toEditor bool      // Pi moves its queue to the terminal's editor
	returned []string  // the texts that no caller has been given yet
	forceAt  time.Time // from when a Stop kills; zero until there has been one
	stuck    bool      // a Stop has answered, and the run was still going
	ended    bool
	err      error
}

// stopping follows a stop request from outside the loop.
type stopping struct {
	pi      *piClient
	request actor.State[stopRequest]
}

// Stop aborts the session's run and its "!command", and answers within two seconds. The prompts that were waiting go back
// to the draft, and it lists their texts. A second Stop for the same run kills a worker that has not obeyed; see [forceDelay].
func (s *Session) Stop(ctx context.Context) ([]string, error) {
	stop, err := s.requestStop(errStopped, false)
	if stop == nil {
		return nil, err
	}
	stop.killIfRepeated(ctx)
	return stop.answer(ctx, true)
}

// Abort is Stop for a client that does not read the draft. What a terminal had queued goes to its
// editor, as with Escape, and every prompt that is handed back goes out as an event. It never kills.
func (s *Session) Abort(ctx context.Context) error {
	stop, err := s.requestStop(errAborted, true)
	if stop == nil {
		return err
	}
	texts, err := stop.answer(ctx, false)
	s.publish(func(p events.Publisher) {
		p.NotSent(texts)
		p.Aborted(texts)
	})
	return err
}

// requestStop fails the sends that are waiting, with cause. It returns nil if there is no Pi to stop.
func (s *Session) requestStop(cause error, toEditor bool) (stop *stopping, err error) {
	var hadPi bool
	s.state.Do(func(st *sessionState) {
		hadPi = st.lease.HasPi()
		hadJobs := st.jobs.len() > 0 // an interrupted job may end at once, on its own goroutine
		s.services.Attention.Stopping(s.id)
		st.shell.Stop()
		st.prompts.Interrupt(cause)
		if w := st.lease.Worker(); w != nil && w.Starting() {
			if hadJobs { // it was started for the work that has just been withdrawn
				w.Stop()
			}
		} else if b := st.bindings[st.holder]; b != nil {
			stop = b.beginStop(toEditor)
		} else {
			st.dialogs.DismissAll() // the question whether to make room for a worker
		}
	})
	if !hadPi {
		err = s.Lease.MustBeFree()
	}
	return stop, err
}

// beginStop starts a stop request, or joins the one that is under way.
func (b *bindingState) beginStop(toEditor bool) *stopping {
	isNew := b.stop == nil
	if isNew {
		b.stop = &stopRequest{toEditor: toEditor && b.client.hasEditor()}
	}
	stop := &stopping{b.client, actor.Own(b.loop, b.stop)}
	if isNew {
		b.jobs.addFirst(b.client.ctx, stop.job)
	}
	if b.stop.toEditor {
		b.prompts.ApplyToAll(prompts.Escape, nil)
	} else {
		b.prompts.ApplyToAll(prompts.Stop, nil)
	}
	// The job that is running may be waiting for a dialog. If it is offering a prompt, dismissing the
	// dialog would let that prompt run, so that waits until the prompt has been withdrawn.
	if b.jobs.len() > 1 && !b.offering {
		b.dialogs.DismissAll()
	}
	return stop
}

// returnStopped hands back the stopped prompts, except those that are still in Pi's queue.
func (b *bindingState) returnStopped() {
	b.stop.returned = append(b.stop.returned, b.prompts.ApplyToAll(prompts.ObeyStop, b.pi.Queue)...)
}

// endStop ends the stop request, if there is one, once Pi has obeyed or has gone.
func (b *bindingState) endStop() {
	if b.stop != nil {
		b.returnStopped()
		b.prompts.ApplyToAll(prompts.IgnoreStop, nil)
		b.stop.ended, b.stop = true, nil
	}
}

// job holds up the session's other jobs while Pi stops, but only briefly, since Pi may never obey.
func (s *stopping) job() error {
	actor.Go(s.abort)
	s.awaitEnd(s.pi.ctx, stopTimeout)
	return nil
}

// abort has Pi end its run and drop the prompts that it has, and waits for as long as that takes.
func (s *stopping) abort() {
	pi := s.pi
	held := actor.Ask(pi.state, func(b *bindingState) (ids []string) {
		for _, prompt := range b.prompts.In(prompts.Stopping) {
			if !slices.ContainsFunc(b.pi.Queue, func(queued rpc.Queued) bool { return queued.ID == prompt.ID }) {
				ids = append(ids, prompt.ID)
			}
		}
		return ids
	})
	// The prompts go first, because the abort dismisses the dialog with which another extension may be holding one.
	withdrawErr := pi.withdraw(pi.ctx, held)
	err := errors.Join(withdrawErr, s.abortRun())
	pi.state.Do(func(b *bindingState) { b.dialogs.DismissAll() }) // a run that waits for an answer cannot end
	if err == nil {
		_ = pi.await(pi.ctx, func(b *bindingState) bool { return !b.running() }) // a Pi that has gone has stopped too
	}
	pi.state.Do(func(b *bindingState) {
		if b.stop != nil {
			b.stop.err = err
			b.endStop()
		}
	})
}

func (s *stopping) abortRun() error {
	pi := s.pi
	switch {
	case !actor.Ask(pi.state, func(b *bindingState) bool { return b.pi.Busy }):
		return nil
	case pi.Worker != nil:
		return pi.Worker.Abort()
	}
	toEditor := actor.Ask(s.request, func(r *stopRequest) bool { return r.toEditor })
	return pi.call(pi.ctx, rpc.SessionAbort, rpc.AbortParams{Target: pi.target, KeepEditor: !toEditor}, nil)
}

// killIfRepeated kills a worker that an earlier Stop has not ended in time.
func (s *stopping) killIfRepeated(ctx context.Context) {
	forceAt := actor.Ask(s.request, func(r *stopRequest) (earlier time.Time) {
		earlier, r.forceAt = r.forceAt, cmp.Or(r.forceAt, time.Now().Add(forceDelay))
		return earlier
	})
	if s.pi.Worker == nil || forceAt.IsZero() {
		return
	}
	if ended := s.awaitEnd(ctx, time.Until(forceAt)); !ended && ctx.Err() == nil {
		s.pi.Worker.Kill()
		s.pi.state.Do(func(b *bindingState) { b.events.Notice(events.Info, events.PiKilled) })
	}
}

// answer waits a little for the run to end, and lists the texts that have been handed back.
func (s *stopping) answer(ctx context.Context, markStuck bool) (texts []string, err error) {
	if ended := s.awaitEnd(ctx, stopTimeout); !ended {
		s.pi.state.Do(func(b *bindingState) {
			if b.stop != nil {
				b.returnStopped()
				b.stop.stuck = b.stop.stuck || markStuck
			}
		})
	}
	s.request.Do(func(r *stopRequest) { texts, r.returned, err = r.returned, nil, r.err })
	return texts, err
}

// awaitEnd waits for the request to end, and reports whether it has.
func (s *stopping) awaitEnd(ctx context.Context, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, _ = actor.Await(ctx, s.request, func(r *stopRequest) (struct{}, bool) { return struct{}{}, r.ended })
	return actor.Ask(s.request, func(r *stopRequest) bool { return r.ended })
}
