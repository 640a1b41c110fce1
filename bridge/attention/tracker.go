package attention

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

const (
	maxIDLength = 64
	// maxOutcomes is how many transcripts are read at once for sessions that ended earlier.
	maxOutcomes = 2
)

// Config is what a tracker needs.
type Config struct {
	// File keeps what has been read.
	File   string
	Source Source
	Feed   *events.Feed
	// OnIdle is called when [Tracker.Busy] may have become false. It must not wait.
	OnIdle func()
}

// Tracker follows the sessions of one sidecar.
type Tracker struct {
	config   Config
	store    *store
	viewers  *viewers
	outcomes chan struct{} // holds one value for each outcome being read
	ctx      context.Context
	cancel   context.CancelFunc
	work     sync.WaitGroup

	mu      sync.Mutex
	watches map[string]*watch
	// pending counts the sessions being looked at, and the alerts that may yet be raised.
	pending int
	onAlert func(context.Context, events.Alert)
}

// New reads nothing.
func New(config Config) *Tracker {
	t := &Tracker{
		config: config, store: newStore(config.File), viewers: newViewers(), outcomes: make(chan struct{}, maxOutcomes),
		watches: map[string]*watch{}, onAlert: func(context.Context, events.Alert) {},
	}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	return t
}

// OnAlert names who else gets the alerts, besides the feed. The context ends once an alert is out of date, as when
// its question has been answered.
func (t *Tracker) OnAlert(send func(context.Context, events.Alert)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.onAlert = send
}

// Observe takes an event of a session, before any client has it. It never waits.
func (t *Tracker) Observe(id string, event events.Event) {
	if _, isDelta := event.(*events.PartDelta); isDelta {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() != nil { // the workers that end with the sidecar have not failed
		return
	}
	w := t.watch(id)
	matters, change := w.apply(id, event)
	if change != nil {
		t.store.change(change)
	}
	if matters {
		w.observed = true
		t.lookSoon(w)
	} else {
		t.forgetIfQuiet(w)
	}
}

// Stopping says that a session's run is about to end without having failed or finished, as by the user's Stop.
func (t *Tracker) Stopping(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w := t.watches[id]; w != nil {
		w.stop()
	}
}

// Lost says that a terminal has died in the middle of a session's run.
func (t *Tracker) Lost(id string) {
	message := events.PiCrashed.English("in its terminal")
	t.Observe(id, &events.SessionFailed{Code: events.PiCrashed, Error: chat.Error{Name: chat.UnknownError, Data: chat.ErrorData{Message: message}}})
}

// List has the sessions that need the user or are running. What only their transcripts tell may follow as events.
func (t *Tracker) List(ctx context.Context) ([]events.Attention, error) {
	t.store.saveOrLog() // another sidecar may have changed the marks
	sessions, err := t.candidates(ctx)
	list := []events.Attention{}
	for _, session := range sessions {
		if a := t.listed(session); a.Reason != "" {
			list = append(list, a)
		}
	}
	return list, err
}

func (t *Tracker) candidates(ctx context.Context) ([]chat.Session, error) {
	var since int64
	others := map[string]bool{}
	t.store.view(func(m *marks) {
		since = m.Since
		for id := range m.Endings {
			others[id] = true
		}
	})
	t.mu.Lock()
	for id := range t.watches {
		others[id] = true
	}
	t.mu.Unlock()

	sessions, err := t.config.Source.Candidates(ctx, since)
	if err != nil {
		return nil, err
	}
	for _, session := range sessions {
		delete(others, session.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(others)) {
		if session, exists := t.config.Source.Find(id); exists {
			sessions = append(sessions, session)
		}
	}
	return sessions, nil
}

// listed is a session's entry in the list. If the events have told otherwise, it has another published.
func (t *Tracker) listed(session chat.Session) events.Attention {
	blockers := t.config.Source.Blockers(session)
	t.mu.Lock()
	defer t.mu.Unlock()
	w := t.watch(session.ID)
	decided := t.decide(w.activity, session, blockers)
	if decided == w.decided {
		t.forgetIfQuiet(w)
		return w.published
	}
	w.mustPublish = true
	t.lookSoon(w)
	return decided
}

func (t *Tracker) decide(a activity, session chat.Session, blockers Blockers) events.Attention {
	f := facts{Blockers: blockers, session: session, running: a.running}
	f.waiting, _ = a.dialog()
	t.store.view(func(m *marks) {
		f.unread = m.isUnread(session)
		if e, has := m.Endings[session.ID]; has {
			f.ending = &e
		}
	})
	return f.decide()
}

// MarkRead marks sessions as read, each up to a time of update. A question stays until it is answered.
func (t *Tracker) MarkRead(times map[string]int64) error {
	if err := checkIDs(slices.Collect(maps.Keys(times))...); err != nil {
		return err
	}
	t.store.change(func(m *marks) {
		for id, updated := range times {
			m.markRead(id, updated)
		}
	})
	t.mu.Lock()
	for id := range times {
		if w := t.watches[id]; w != nil {
			t.lookSoon(w)
		}
	}
	t.mu.Unlock()
	t.store.saveIfDue()
	return nil
}

// View takes what a tab shows, and marks that as read.
func (t *Tracker) View(viewing Viewing) error {
	if err := checkIDs(viewing.Tab); err != nil {
		return err
	}
	if viewing.SessionID == "" {
		t.viewers.take(viewing)
		return nil
	}
	if err := checkIDs(viewing.SessionID); err != nil {
		return err
	}
	t.viewers.take(viewing)
	return t.MarkRead(map[string]int64{viewing.SessionID: viewing.Updated})
}

// Import adds a browser's own record. It fails unless that is on disk, so that the browser can then drop it.
func (t *Tracker) Import(ctx context.Context, browser BrowserMarks) error {
	if err := checkIDs(slices.AppendSeq(slices.Clone(browser.Failures), maps.Keys(browser.Times))...); err != nil {
		return err
	}
	t.store.change(func(m *marks) { m.merge(browser) })
	if err := t.store.save(); err != nil {
		return err
	}
	_, err := t.List(ctx) // which tells the other browsers
	return err
}

func checkIDs(ids ...string) error {
	for _, id := range ids {
		if id == "" || len(id) > maxIDLength {
			return refusal.New(refusal.ErrInvalid, "an id must have 1 to %d bytes, and %.80q has %d", maxIDLength, id, len(id))
		}
	}
	return nil
}

// Busy reports whether ending now could lose an alert.
func (t *Tracker) Busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, w := range t.watches {
		if w.running { // its Pi counts as idle a moment before the event that says so
			return true
		}
	}
	return t.pending > 0
}

// Close raises no more alerts, and saves the marks.
func (t *Tracker) Close() {
	t.mu.Lock()
	t.cancel()
	t.mu.Unlock()
	t.work.Wait()
	if t.store.hasUnsaved() {
		t.store.saveOrLog()
	}
}
