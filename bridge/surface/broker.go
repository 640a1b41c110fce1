package surface

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/kernel"
)

const (
	// MaxHold stays under the idle limit of common proxies.
	MaxHold = 20 * time.Second
	// pollGap is how long a browser counts as connected after a poll has been answered.
	pollGap = 2 * time.Second
	// deliveryWindow is how long an operation waits for a poll to take it.
	deliveryWindow = 5 * time.Second
	// settleWindow allows for loading a surface's code and a large document.
	settleWindow = 30 * time.Second
	// abortGrace lets an edit that is already running report how it ended.
	abortGrace = time.Second
)

// Broker hands operations to polling browsers. The zero value is ready to use.
type Broker struct {
	// Kernels, if set before the first call, runs the agent's notebook cells.
	Kernels *kernel.Manager

	mu       sync.Mutex // guards all below, and every browser and call
	browsers map[string]*browser
	calls    []*call
	attached map[string]bool // sessions that a page has ever polled for
	useCount int             // rises at each use of a session, to tell which browser used it last
	modules  map[moduleKey]Module
	targets  map[string]*targets // by session
}

// browser is the client behind a series of polls.
type browser struct {
	used           map[string]int // by session: the broker's useCount at its last use
	lastUsed       int            // the broker's useCount at its last use of any session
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

// Poll waits up to hold for operations for any of the sessions. A newer poll with the same
// clientID ends it.
func (b *Broker) Poll(ctx context.Context, clientID string, sessions []string, hold time.Duration) []Operation {
	return b.poll(ctx, clientID, sessions, hold, false)
}

// PollAnySession is like [Broker.Poll], and also takes the agent's calls for sessions that no browser shows.
func (b *Broker) PollAnySession(ctx context.Context, clientID string, shown []string, hold time.Duration) []Operation {
	return b.poll(ctx, clientID, shown, hold, true)
}

func (b *Broker) poll(ctx context.Context, clientID string, sessions []string, hold time.Duration, anySession bool) []Operation {
	timeout := time.NewTimer(min(hold, MaxHold))
	defer timeout.Stop()

	b.mu.Lock()
	defer b.mu.Unlock()
	client := b.beginPoll(clientID, sessions)
	client.anySession = anySession
	serial := client.serial
	defer b.endPoll(ctx, client)

	for expired := false; ctx.Err() == nil && (clientID == "" || client.serial == serial); {
		if taken := b.take(client); len(taken) > 0 || expired {
			return taken
		}
		var recheck <-chan time.Time
		if len(b.calls) > 0 { // these calls are for another browser, but become ours if that one stops polling
			recheck = time.After(pollGap / 10)
		}
		wake := client.wake
		b.mu.Unlock()
		select {
		case <-wake:
		case <-recheck:
		case <-ctx.Done():
		case <-timeout.C:
			expired = true
		}
		b.mu.Lock()
	}
	return nil
}

func (b *Broker) beginPoll(clientID string, sessions []string) *browser {
	if clientID == "" {
		clientID = "\x00" + strings.Join(sessions, " ")
	}
	for id, other := range b.browsers {
		if id != clientID && !other.connected() && time.Since(other.connectedUntil) > time.Minute {
			delete(b.browsers, id)
		}
	}
	client := b.findOrAddBrowser(clientID)
	b.useCount++
	client.lastUsed = cmp.Or(client.lastUsed, b.useCount)
	used := make(map[string]int, len(sessions))
	for _, id := range sessions {
		if used[id] = client.used[id]; used[id] == 0 {
			used[id], client.lastUsed = b.useCount, b.useCount // opening a session is a use of it
		}
		b.attached[id] = true
	}
	client.used = used
	client.polls++
	client.serial++
	client.wakePolls()
	return client
}

func (b *Broker) findOrAddBrowser(clientID string) *browser {
	if b.browsers == nil {
		b.browsers, b.attached = map[string]*browser{}, map[string]bool{}
	}
	if b.browsers[clientID] == nil {
		b.browsers[clientID] = &browser{wake: make(chan struct{})}
	}
	return b.browsers[clientID]
}

func (b *Broker) endPoll(ctx context.Context, client *browser) {
	client.polls--
	client.connectedUntil = time.Now()
	if ctx.Err() == nil { // a cancelled poll means that the page has closed, so no next poll is expected
		client.connectedUntil = client.connectedUntil.Add(pollGap)
	}
}

func (b *Broker) take(client *browser) []Operation {
	var taken []Operation
	for _, c := range b.calls {
		if !c.taken && b.recipient(c.Operation) == client {
			c.taken = true
			taken = append(taken, c.Operation)
		}
	}
	return taken
}

func (b *Broker) recipient(op Operation) *browser {
	if op.clientID != "" {
		return b.browsers[op.clientID]
	}
	return b.performerOf(op)
}

// browserFor is the connected browser that used the session last.
func (b *Broker) browserFor(sessionID string) (last *browser) {
	latest := 0
	for _, client := range b.browsers {
		if used := client.used[sessionID]; used > latest && client.connected() {
			last, latest = client, used
		}
	}
	return last
}

// performerOf is the browser that shows the operation's session or, for a call of the agent's, the one used last.
func (b *Broker) performerOf(op Operation) *browser {
	performer := b.browserFor(op.SessionID)
	if performer != nil || op.Directory == "" {
		return performer
	}
	for _, client := range b.browsers {
		if client.anySession && client.connected() && (performer == nil || client.lastUsed > performer.lastUsed) {
			performer = client
		}
	}
	return performer
}

// Prefer makes a browser the one that answers for a session, as when the user sends from it.
func (b *Broker) Prefer(sessionID, clientID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if client := b.browsers[clientID]; client != nil {
		b.useCount++
		client.used[sessionID], client.lastUsed = b.useCount, b.useCount
		b.attached[sessionID] = true
	}
}

// IsLive reports whether a page is polling for the session.
func (b *Broker) IsLive(sessionID string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.browserFor(sessionID) != nil
}

// Attached reports whether a page has ever polled for the session.
func (b *Broker) Attached(sessionID string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.attached[sessionID]
}

// Settle delivers the browser's results, and counts those that were still awaited.
func (b *Broker) Settle(sessionID string, results []Result) (settled int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, result := range results {
		i := slices.IndexFunc(b.calls, func(c *call) bool {
			return c.taken && c.ID == result.ID && c.SessionID == sessionID
		})
		if i >= 0 {
			b.calls[i].result <- result
			b.calls = slices.Delete(b.calls, i, i+1)
			settled++
		}
	}
	return settled
}

// do runs one operation in the browser and waits up to window for its value.
func (b *Broker) do(ctx context.Context, op Operation, window time.Duration) (json.RawMessage, error) {
	op.ID = rand.Text()
	switch op.Op {
	case opOpen:
		op.Author = documents.Author{SessionID: op.SessionID, CallID: op.ID}.Token()
	case opApply:
		op.EditID = cmp.Or(op.EditID, op.ID)
		op.Author = documents.Author{SessionID: op.SessionID, CallID: op.EditID, IsEdit: true}.Token()
	}
	result, err := b.await(ctx, op, window)
	if request, ok := op.Payload.(selectionRequest); ok && request.Purpose == purposeSend {
		b.recordSend(op.SessionID, result.Front)
	}
	return result.Value, err
}

func (b *Broker) await(ctx context.Context, op Operation, window time.Duration) (Result, error) {
	c := &call{Operation: op, result: make(chan Result, 1)}
	if !b.enqueue(c) {
		return Result{}, fail(NotOpen, "no browser has this session open; ask the user to open it with /easel. The ordinary file tools still work")
	}
	defer b.withdraw(c, true)

	delivery := time.After(min(window, deliveryWindow))
	aborted := ctx.Done()
	var settlement <-chan time.Time // set once the operation is known to have been taken
	for {
		select {
		case result := <-c.result:
			return result, result.err()
		case <-delivery:
			if b.withdraw(c, false) {
				return Result{}, fail(Undelivered, "the browser did not pick this up in time; nothing was changed")
			}
			if settlement == nil {
				settlement = time.After(window - deliveryWindow)
			}
		case <-aborted:
			if b.withdraw(c, false) {
				return Result{}, fail(Aborted, "stopped before it reached the browser; nothing was changed")
			}
			aborted, settlement = nil, time.After(abortGrace)
		case <-settlement:
			return Result{}, fail(Unknown, "the browser took this but never answered, so it may have run; call surface_read before retrying")
		}
	}
}

func (b *Broker) enqueue(c *call) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.performerOf(c.Operation) == nil {
		return false
	}
	b.calls = append(b.calls, c)
	for _, client := range b.browsers {
		client.wakePolls()
	}
	return true
}

// withdraw forgets a call that no poll has taken, or any call if forced, and reports whether it did.
func (b *Broker) withdraw(c *call, force bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.taken && !force {
		return false
	}
	b.calls = slices.DeleteFunc(b.calls, func(other *call) bool { return other == c })
	return true
}
