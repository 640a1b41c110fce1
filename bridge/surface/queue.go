package surface

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/documents"
)

const (
	// MaxHold stays under the idle limit of common proxies.
	MaxHold = 20 * time.Second
	// pollGap is how long a browser counts as connected after a poll has been answered.
	pollGap = 2 * time.Second
	// forgetBrowserAfter is how long a browser that has stopped polling is remembered.
	forgetBrowserAfter = time.Minute
	// deliveryWindow is how long an operation waits for a poll to take it.
	deliveryWindow = 5 * time.Second
	// settleWindow allows for loading a surface's code and a large document.
	settleWindow = 30 * time.Second
	// abortGrace lets an edit that is already running report how it ended.
	abortGrace = time.Second
)

// Queue hands operations to polling browsers, and their results back to the callers.
type Queue struct {
	mu       sync.Mutex // guards all below, and every browser and call
	browsers map[string]*browser
	calls    []*call
	shown    recentSessions[struct{}] // the sessions that a page has shown
	useCount int                      // rises at each use of a session, to tell which browser used it last
}

// browser is the client behind a series of polls.
type browser struct {
	used           map[string]int // by session: the queue's useCount at its last use
	lastUsed       int            // the queue's useCount at its last use of any session
	anySession     bool           // it also performs the agent's calls for sessions that it does not show
	polls          int            // how many are waiting
	serial         int            // of the newest poll
	connectedUntil time.Time      // applies while no poll is waiting
	reportsIdle    bool           // it answers opReadIdle
	wake           chan struct{}
}

func (b *browser) connected() bool { return b.polls > 0 || time.Now().Before(b.connectedUntil) }

func (b *browser) wakePolls() {
	close(b.wake)
	b.wake = make(chan struct{})
}

type call struct {
	Operation
	taken  bool
	result chan Result
}

// Poll is a browser's request for operations.
type Poll struct {
	ClientID string
	Sessions []string // those that the browser shows
	Hold     time.Duration
	// AnySession also asks for the agent's calls in sessions that no browser shows.
	AnySession bool
	// ReportsIdle says that the browser can tell how long ago the user touched it.
	ReportsIdle bool
}

// Poll waits for operations until the hold is over, or until a newer poll has the same client id.
func (q *Queue) Poll(ctx context.Context, poll Poll) []Operation {
	timeout := time.NewTimer(min(poll.Hold, MaxHold))
	defer timeout.Stop()

	q.mu.Lock()
	defer q.mu.Unlock()
	client := q.beginPoll(poll)
	serial := client.serial
	defer q.endPoll(ctx, client)

	for expired := false; ctx.Err() == nil && (poll.ClientID == "" || client.serial == serial); {
		if taken := q.take(client); len(taken) > 0 || expired {
			return taken
		}
		var recheck <-chan time.Time
		if len(q.calls) > 0 { // these calls are for another browser, but become ours if that one stops polling
			recheck = time.After(pollGap / 10)
		}
		wake := client.wake
		q.mu.Unlock()
		select {
		case <-wake:
		case <-recheck:
		case <-ctx.Done():
		case <-timeout.C:
			expired = true
		}
		q.mu.Lock()
	}
	return nil
}

func (q *Queue) beginPoll(poll Poll) *browser {
	maps.DeleteFunc(q.browsers, func(_ string, other *browser) bool {
		return other.polls == 0 && time.Since(other.connectedUntil) > forgetBrowserAfter
	})
	clientID := cmp.Or(poll.ClientID, "\x00"+strings.Join(poll.Sessions, " "))
	if q.browsers[clientID] == nil {
		q.browsers[clientID] = &browser{wake: make(chan struct{})}
	}
	client := q.browsers[clientID]
	client.anySession, client.reportsIdle = poll.AnySession, poll.ReportsIdle
	q.useCount++
	client.lastUsed = cmp.Or(client.lastUsed, q.useCount)
	used := make(map[string]int, len(poll.Sessions))
	for _, id := range poll.Sessions {
		used[id] = client.used[id]
		if used[id] == 0 {
			used[id], client.lastUsed = q.useCount, q.useCount // opening a session is a use of it
		}
		q.shown.use(id)
	}
	client.used = used
	client.polls++
	client.serial++
	client.wakePolls()
	return client
}

func (q *Queue) endPoll(ctx context.Context, client *browser) {
	client.polls--
	client.connectedUntil = time.Now()
	if ctx.Err() == nil { // a cancelled poll means that the page has closed, so no next poll is expected
		client.connectedUntil = client.connectedUntil.Add(pollGap)
	}
}

func (q *Queue) take(client *browser) []Operation {
	var taken []Operation
	for _, c := range q.calls {
		if !c.taken && q.performerOf(c.Operation) == client {
			c.taken = true
			taken = append(taken, c.Operation)
		}
	}
	return taken
}

// browserFor is the connected browser that used the session last.
func (q *Queue) browserFor(sessionID string) (last *browser) {
	latest := 0
	for _, client := range q.browsers {
		if used := client.used[sessionID]; used > latest && client.connected() {
			last, latest = client, used
		}
	}
	return last
}

// performerOf is the browser that shows the operation's session or, for a call of the agent's, the one used last.
func (q *Queue) performerOf(op Operation) *browser {
	if op.clientID != "" {
		return q.browsers[op.clientID]
	}
	performer := q.browserFor(op.SessionID)
	if performer != nil || op.Directory == "" {
		return performer
	}
	for _, client := range q.browsers {
		if client.anySession && client.connected() && (performer == nil || client.lastUsed > performer.lastUsed) {
			performer = client
		}
	}
	return performer
}

// prefer makes a browser the one that answers for a session, as when the user sends from it.
func (q *Queue) prefer(sessionID, clientID string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if client := q.browsers[clientID]; client != nil {
		q.useCount++
		client.used[sessionID], client.lastUsed = q.useCount, q.useCount
		q.shown.use(sessionID)
	}
}

// IsLive reports whether a page is polling for the session.
func (q *Queue) IsLive(sessionID string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.browserFor(sessionID) != nil
}

// wasShown reports whether a page shows the session, or has shown it.
func (q *Queue) wasShown(sessionID string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.shown.values[sessionID] != nil
}

// showsOnlyOthers reports whether a page takes the agent's calls for the session, although none shows it.
func (q *Queue) showsOnlyOthers(s Session) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.browserFor(s.ID) == nil && q.performerOf(Operation{SessionID: s.ID, Directory: s.Directory}) != nil
}

// Settle delivers the browser's results, and counts those that were still awaited.
func (q *Queue) Settle(sessionID string, results []Result) (settled int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, result := range results {
		i := slices.IndexFunc(q.calls, func(c *call) bool {
			return c.taken && c.ID == result.ID && c.SessionID == sessionID
		})
		if i >= 0 {
			q.calls[i].result <- result
			q.calls = slices.Delete(q.calls, i, i+1)
			settled++
		}
	}
	return settled
}

// do runs one operation in the browser and waits up to window for its result.
func (q *Queue) do(ctx context.Context, op Operation, window time.Duration) (Result, error) {
	op.ID = rand.Text()
	switch op.Op {
	case opOpen:
		op.Author = documents.Author{SessionID: op.SessionID, CallID: op.ID}.Token()
	case opApply:
		op.EditID = cmp.Or(op.EditID, op.ID)
		op.Author = documents.Author{SessionID: op.SessionID, CallID: op.EditID, IsEdit: true}.Token()
	}
	c := &call{Operation: op, result: make(chan Result, 1)}
	if !q.enqueue(c) {
		return Result{}, fail(NotOpen, "no browser has this session open; ask the user to open it with /easel. The ordinary file tools still work")
	}
	defer q.withdraw(c, true)

	delivery := time.After(min(window, deliveryWindow))
	aborted := ctx.Done()
	var settlement <-chan time.Time // set once the operation is known to have been taken
	for {
		select {
		case result := <-c.result:
			return result, result.err()
		case <-delivery:
			if q.withdraw(c, false) {
				return Result{}, fail(Undelivered, "the browser did not pick this up in time; nothing was changed")
			}
			if settlement == nil {
				settlement = time.After(window - deliveryWindow)
			}
		case <-aborted:
			if q.withdraw(c, false) {
				return Result{}, fail(Aborted, "stopped before it reached the browser; nothing was changed")
			}
			aborted, settlement = nil, time.After(abortGrace)
		case <-settlement:
			return Result{}, fail(Unknown, "the browser took this but never answered, so it may have run; call surface_read before retrying")
		}
	}
}

func (q *Queue) enqueue(c *call) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.performerOf(c.Operation) == nil {
		return false
	}
	q.calls = append(q.calls, c)
	for _, client := range q.browsers {
		client.wakePolls()
	}
	return true
}

// withdraw forgets a call that no poll has taken, or any call if forced, and reports whether it did.
func (q *Queue) withdraw(c *call, force bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if c.taken && !force {
		return false
	}
	q.calls = slices.DeleteFunc(q.calls, func(other *call) bool { return other == c })
	return true
}
