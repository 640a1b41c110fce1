package attention

import (
	"context"
	"log/slog"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
)

const (
	// alertDelay lets a need pass that lasts only a moment, as when a subagent's result starts the next run.
	alertDelay = 400 * time.Millisecond
	// outcomeTimeout is how long an alert waits for the size of the change.
	outcomeTimeout = 5 * time.Second
)

// watch is what the tracker knows of a session that needs the user, is running, or is being looked at. The tracker's mu guards it.
type watch struct {
	activity
	id string

	// isStale says that the session must be looked at again, and observed that an event is the reason.
	isStale, observed bool
	isLooking         bool
	// mustPublish says that a client has been given something else than the last event.
	mustPublish bool

	// decided is the last decision, and published that with the run's outcome, once it is known.
	decided, published events.Attention
	updated            int64
	alerted            bool
	// current ends when decided is replaced.
	current context.Context
	outdate context.CancelFunc
}

// watch finds or starts a session's. Its caller holds mu, as do those of forgetIfQuiet, lookSoon and update.
func (t *Tracker) watch(id string) *watch {
	if t.watches[id] == nil {
		quiet := events.Attention{SessionID: id}
		t.watches[id] = &watch{id: id, decided: quiet, published: quiet, current: t.ctx, outdate: func() {}}
	}
	return t.watches[id]
}

func (t *Tracker) forgetIfQuiet(w *watch) {
	if !w.isLooking && w.decided.Reason == "" && !w.running && w.waiting == nil {
		w.outdate()
		delete(t.watches, w.id)
	}
}

func (t *Tracker) lookSoon(w *watch) {
	if w.isStale = true; w.isLooking || t.ctx.Err() != nil {
		return
	}
	w.isLooking = true
	t.pending++
	t.work.Go(func() {
		defer t.endPending()
		for t.look(w) {
		}
	})
}

func (t *Tracker) endPending() {
	t.mu.Lock()
	t.pending--
	isIdle := t.pending == 0
	t.mu.Unlock()
	if isIdle {
		t.config.OnIdle()
	}
}

// look decides anew what a session needs, and reports whether it has to be looked at again.
func (t *Tracker) look(w *watch) (again bool) {
	t.mu.Lock()
	// These are taken first, so that what is read of the session is at least as new.
	seen, observed, mustPublish := w.activity, w.observed, w.mustPublish
	w.isStale, w.observed, w.mustPublish, w.ended = false, false, false, false
	t.mu.Unlock()

	if _, countsIn := seen.dialog(); countsIn > 0 {
		time.AfterFunc(countsIn, func() { t.observeDialog(w.id) })
	}
	t.store.saveIfDue()
	decided := events.Attention{SessionID: w.id}
	session, exists := t.config.Source.Find(w.id)
	if exists {
		decided = t.decide(seen, session, t.config.Source.Blockers(session))
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() != nil {
		return false
	}
	isDue := seen.ended && hasEnded(decided) || observed && decided.Reason == events.Asking && (decided != w.decided || !w.alerted)
	t.update(w, session, decided, isDue, mustPublish)
	w.isLooking = w.isStale
	t.forgetIfQuiet(w)
	return w.isLooking
}

// observeDialog looks at a session whose terminal may now have waited long enough.
func (t *Tracker) observeDialog(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w := t.watches[id]; w != nil {
		w.observed = true
		t.lookSoon(w)
	}
}

func hasEnded(a events.Attention) bool { return a.Reason == events.Unread || a.Reason == events.Failed }

// update publishes a decision if it is new, and starts what follows from it.
func (t *Tracker) update(w *watch, session chat.Session, decided events.Attention, alertIsDue, mustPublish bool) {
	isNew, hasGrown := decided != w.decided, session.Time.Updated != w.updated
	if isNew || alertIsDue {
		w.outdate()
		w.current, w.outdate = context.WithCancel(t.ctx)
		w.alerted = alertIsDue
	}
	if w.updated = session.Time.Updated; isNew {
		w.decided, w.published = decided, decided
	}
	reports := t.viewers.count()
	if isNew || alertIsDue || mustPublish { // a tab that shows the session answers this with a report
		t.config.Feed.Publish(session.Directory, w.published)
	}

	current, runStart := w.current, w.runStart
	switch {
	case alertIsDue:
		t.pending++
		t.work.Go(func() {
			defer t.endPending()
			t.alert(current, session, t.addOutcome(current, w, session, decided, runStart), reports)
		})
	case hasEnded(decided) && (isNew || hasGrown):
		t.work.Go(func() {
			t.outcomes <- struct{}{}
			defer func() { <-t.outcomes }()
			t.addOutcome(current, w, session, decided, runStart)
		})
	}
}

// addOutcome completes the decision for a session whose run has ended, and publishes that unless it is out of date.
func (t *Tracker) addOutcome(current context.Context, w *watch, session chat.Session, decided events.Attention, runStart int64) events.Attention {
	if !hasEnded(decided) || current.Err() != nil {
		return decided
	}
	limited, cancel := context.WithTimeout(current, outcomeTimeout)
	defer cancel()
	outcome, err := t.config.Source.Outcome(limited, w.id, runStart)
	if err != nil {
		slog.Debug("cannot tell how a run has ended", "session", w.id, "error", err)
	}
	complete := withOutcome(decided, outcome)
	t.mu.Lock()
	defer t.mu.Unlock()
	if current.Err() == nil && w.updated == session.Time.Updated && complete != w.published {
		w.published = complete
		t.config.Feed.Publish(session.Directory, complete)
	}
	return complete
}

// alert raises one, unless the need passes or a tab reports, after a count of reports, that it shows the session.
func (t *Tracker) alert(current context.Context, session chat.Session, a events.Attention, reports uint64) {
	select {
	case <-current.Done():
	case <-time.After(alertDelay):
	}
	if t.viewers.confirm(current, session.ID, reports) || current.Err() != nil {
		return
	}
	alert := newAlert(session.Title, a)
	t.config.Feed.Publish(session.Directory, alert)
	t.mu.Lock()
	send := t.onAlert
	t.mu.Unlock()
	send(current, alert)
}
