package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/unsent"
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

// stopRequest lasts from a Stop or an Abort until Pi has obeyed or has gone.
type stopRequest struct {
	done chan struct{}
	err  error // set before done is closed

	// The rest is the owner's.
	toEditor bool      // Pi moves its queue to the terminal's editor
	returned []string  // the texts that no caller has been given yet
	forceAt  time.Time // from when a Stop kills; zero until there has been one
	stuck    bool      // a Stop has answered, and the run was still going
}

// Stop aborts the session's run and its "!command". The prompts that were waiting go back to the draft, and
// it lists their texts. A second Stop for the same run kills a worker that has not obeyed; see [forceDelay].
func (s *Session) Stop(ctx context.Context) ([]string, error) {
	b, request, err := s.requestStop(errStopped, false)
	if request == nil {
		return nil, err
	}
	forceAt := ask(s, func() (earlier time.Time) {
		earlier, request.forceAt = request.forceAt, cmp.Or(request.forceAt, time.Now().Add(forceDelay))
		return earlier
	})
	if w := b.pi.Worker; w != nil && !forceAt.IsZero() && !request.await(ctx, time.Until(forceAt)) && ctx.Err() == nil {
		w.Kill()
		b.events.CodedNotice("info", "pi-ended", "Pi did not stop, so it was ended. Send a message to go on.")
	}
	return b.answerStop(ctx, request, true)
}

// Abort is Stop for a client that does not read the draft. What a terminal had queued goes to its
// editor, as with Escape, and every prompt that is handed back goes out as a notice. It never kills.
func (s *Session) Abort(ctx context.Context) error {
	b, request, err := s.requestStop(errAborted, true)
	if request == nil {
		return err
	}
	texts, err := b.answerStop(ctx, request, false)
	b.events.NotSent(texts)
	b.events.StoppedUnsent(texts)
	return err
}

// requestStop fails the sends that are waiting with cause. It returns no request if there is no Pi to stop,
// and is not for the owner.
func (s *Session) requestStop(cause error, toEditor bool) (b *Binding, request *stopRequest, err error) {
	var hadPi bool
	s.do(func() {
		hadPi = s.hasPi()
		s.shell.stop()
		for _, p := range s.prompts.open {
			p.interrupt(cause)
		}
		if s.worker == nil || !s.worker.Starting() {
			if b = s.holder; b != nil {
				request = b.beginStop(toEditor)
			}
		} else if s.changeCount > 0 {
			s.worker.Stop()
		}
	})
	if !hadPi {
		err = s.mustBeUnheld()
	}
	return b, request, err
}

// beginStop joins the request that is under way, if there is one.
func (b *Binding) beginStop(toEditor bool) *stopRequest {
	s := b.session
	if b.stop == nil {
		request := &stopRequest{done: make(chan struct{}), toEditor: toEditor && b.pi.Mode == "tui"}
		b.stop = request
		s.queueChange(s.ctx, s.changes.pushFront, func() error {
			background(func() { b.abort(s.ctx, request) })
			request.await(s.ctx, stopTimeout) // a Pi that takes longer must not hold up every other change
			return nil
		})
	}
	for _, p := range s.outbox() {
		p.stopped = true
	}
	for _, p := range s.prompts.at(unsent.WithPi) {
		if !p.stopped && !p.delivered {
			p.stopped, p.toEditor = true, b.stop.toEditor && b.inQueue(p)
		}
	}
	// The change that is running may be waiting for an answer. A prompt's is not given yet, since it would let the prompt run.
	if s.changeCount > 1 && !s.prompts.offering {
		s.rejectQuestions()
	}
	return b.stop
}

// abort has Pi end its run and drop the prompts that it has, and waits for as long as that takes.
func (b *Binding) abort(ctx context.Context, request *stopRequest) {
	s := b.session
	held := ask(s, func() (ids []string) {
		for _, p := range s.prompts.open {
			if p.stopped && p.stage == unsent.WithPi && !b.inQueue(p) {
				ids = append(ids, p.id)
			}
		}
		return ids
	})
	// In this order, because the abort dismisses the question with which a hook may be holding a prompt.
	err := errors.Join(b.withdraw(ctx, held), b.abortRun(ctx, request))
	if err == nil {
		_ = b.await(ctx, func() bool { return !b.running() }) // a Pi that has gone has stopped too
	}
	s.do(func() {
		if !b.ended {
			request.err = err
			b.endStop()
		}
	})
}

func (b *Binding) abortRun(ctx context.Context, request *stopRequest) error {
	s := b.session
	defer s.do(s.rejectQuestions) // a run that waits for an answer cannot end
	switch {
	case !ask(s, func() bool { return b.started.Busy }):
		return nil
	case b.pi.Worker != nil:
		return b.pi.Worker.Abort()
	}
	return b.call(ctx, rpc.SessionAbort, rpc.AbortParams{Target: b.target, KeepEditor: !request.toEditor}, nil)
}

// endStop is for when Pi has obeyed, or has gone.
func (b *Binding) endStop() {
	if request := b.stop; request != nil {
		b.returnStopped()
		b.stop = nil
		b.session.publishState()
		close(request.done)
	}
}

// returnStopped hands back the stopped prompts, unless Pi has them still.
func (b *Binding) returnStopped() {
	s := b.session
	var toDraft []*pendingPrompt
	for _, p := range slices.Clone(s.prompts.open) {
		if !p.stopped || p.delivered || b.inQueue(p) {
			continue
		}
		if p.Text != "" {
			b.stop.returned = append(b.stop.returned, p.Text)
		}
		if p.toEditor {
			s.leaveInEditor(p)
		} else {
			toDraft = append(toDraft, p)
		}
	}
	s.returnToDraft(toDraft...)
}

// answerStop waits a little for the run to end, and lists the texts that have been handed back.
func (b *Binding) answerStop(ctx context.Context, request *stopRequest, markStuck bool) (texts []string, err error) {
	request.await(ctx, stopTimeout)
	b.session.do(func() {
		if b.stop == request {
			b.returnStopped()
			request.stuck = request.stuck || markStuck
			b.session.publishState()
		}
		texts, request.returned, err = request.returned, nil, request.err
	})
	return texts, err
}

// await reports whether the request has ended in time.
func (r *stopRequest) await(ctx context.Context, timeout time.Duration) bool {
	select {
	case <-r.done:
		return true
	case <-ctx.Done():
	case <-time.After(timeout):
	}
	return false
}
