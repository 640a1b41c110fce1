package surface

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// MaxHold stays under the idle limit of common proxies.
	MaxHold = 20 * time.Second
	// pollGap is how long a browser counts as connected after a poll has been answered.
	pollGap = 2 * time.Second
	// forgetBrowserAfter is how long a browser that has stopped polling is remembered.
	forgetBrowserAfter = time.Minute
)

// Queue hands operations to polling browsers, and their results back to the callers.
type Queue struct {
	mu       sync.Mutex // guards all below, and every browser and call
	browsers map[string]*poller
	calls    []*call
	shown    recentSessions[struct{}] // the sessions that a page has shown
	useCount int                      // rises at each use of a session, to tell which browser used it last
}

// poller is the browser behind a series of polls.
type poller struct {
	used           map[string]int // by session: the queue's useCount at its last use
	lastUsed       int            // the queue's useCount at its last use of any session
	anySession     bool           // it also performs the agent's calls for sessions that it does not show
	unseen         bool           // it is the host's own
	polls          int            // how many are waiting
	serial         int            // of the newest poll
	connectedUntil time.Time      // applies while no poll is waiting
	reportsIdle    bool           // it answers opReadIdle
	wake           chan struct{}
}

func (b *poller) connected() bool { return b.polls > 0 || time.Now().Before(b.connectedUntil) }

func (b *poller) wakePolls() {
	close(b.wake)
	b.wake = make(chan struct{})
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
	// Unseen marks the page in the host's own browser. It gets only the calls of tools that no other page can take.
	Unseen bool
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

func (q *Queue) beginPoll(poll Poll) *poller {
	maps.DeleteFunc(q.browsers, func(_ string, other *poller) bool {
		return other.polls == 0 && time.Since(other.connectedUntil) > forgetBrowserAfter
	})
	clientID := cmp.Or(poll.ClientID, "\x00"+strings.Join(poll.Sessions, " "))
	if q.browsers[clientID] == nil {
		q.browsers[clientID] = &poller{wake: make(chan struct{})}
	}
	client := q.browsers[clientID]
	client.anySession, client.reportsIdle, client.unseen = poll.AnySession, poll.ReportsIdle, poll.Unseen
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

func (q *Queue) endPoll(ctx context.Context, client *poller) {
	client.polls--
	client.connectedUntil = time.Now()
	if ctx.Err() == nil { // a cancelled poll means that the page has closed, so no next poll is expected
		client.connectedUntil = client.connectedUntil.Add(pollGap)
	}
}

func (q *Queue) take(client *poller) []Operation {
	var taken []Operation
	for _, c := range q.calls {
		if c.taker == nil && q.performerOf(c.Operation) == client {
			c.taker = client
			taken = append(taken, c.Operation)
		}
	}
	return taken
}

// browserFor is the connected browser that used the session last.
func (q *Queue) browserFor(sessionID string, except ...*poller) (last *poller) {
	latest := 0
	for _, client := range q.browsers {
		if used := client.used[sessionID]; used > latest && client.connected() && !slices.Contains(except, client) {
			last, latest = client, used
		}
	}
	return last
}

// performerOf is the browser that shows the operation's session or, for a call of the agent's, the one used last. The
// unseen page comes after all of the user's.
func (q *Queue) performerOf(op Operation) *poller {
	if op.clientID != "" {
		return q.browsers[op.clientID]
	}
	performer := q.browserFor(op.SessionID, op.silent...)
	if performer != nil || op.Directory == "" {
		return performer
	}
	var unseen *poller
	for _, client := range q.browsers {
		switch {
		case !client.anySession || !client.connected() || slices.Contains(op.silent, client):
		case client.unseen && op.isMovable:
			unseen = client
		case !client.unseen && (performer == nil || client.lastUsed > performer.lastUsed):
			performer = client
		}
	}
	return cmp.Or(performer, unseen)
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

func (q *Queue) hasPerformerFor(op Operation) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.performerOf(op) != nil
}

func (q *Queue) hasUsersPageFor(op Operation) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	performer := q.performerOf(op)
	return performer != nil && !performer.unseen
}
