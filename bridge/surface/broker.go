package surface

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// MaxHold stays under the idle limit of common proxies.
	MaxHold = 20 * time.Second
	// pollGap is how long a browser counts as there after a poll has been answered.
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
	mu       sync.Mutex // guards all below, and every browser and call
	browsers map[string]*browser
	calls    []*call
	attached map[string]bool // sessions that a page has ever polled for
	clock    int             // orders uses
	modules  map[string]Module
}

// browser is the client behind a series of polls.
type browser struct {
	used    map[string]int // by session: when it was last used
	polls   int            // how many are parked
	serial  int            // of the newest poll
	present time.Time      // without a parked poll, it counts as there until then
	wake    chan struct{}
}

func (b *browser) there() bool { return b.polls > 0 || time.Now().Before(b.present) }

func (b *browser) nudge() {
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
	timeout := time.NewTimer(min(hold, MaxHold))
	defer timeout.Stop()

	b.mu.Lock()
	defer b.mu.Unlock()
	client := b.arrive(clientID, sessions)
	serial := client.serial
	defer b.depart(ctx, client)

	for expired := false; ctx.Err() == nil && (clientID == "" || client.serial == serial); {
		if taken := b.take(client); len(taken) > 0 || expired {
			return taken
		}
		var recheck <-chan time.Time
		if len(b.calls) > 0 { // they are another browser's, unless it fails to come back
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

func (b *Broker) arrive(clientID string, sessions []string) *browser {
	if b.browsers == nil {
		b.browsers, b.attached = map[string]*browser{}, map[string]bool{}
	}
	if clientID == "" {
		clientID = "\x00" + strings.Join(sessions, " ")
	}
	for id, other := range b.browsers {
		if id != clientID && !other.there() && time.Since(other.present) > time.Minute {
			delete(b.browsers, id)
		}
	}
	client := b.browsers[clientID]
	if client == nil {
		client = &browser{wake: make(chan struct{})}
		b.browsers[clientID] = client
	}
	b.clock++
	used := make(map[string]int, len(sessions))
	for _, id := range sessions {
		if used[id] = client.used[id]; used[id] == 0 {
			used[id] = b.clock // opening a session is a use of it
		}
		b.attached[id] = true
	}
	client.used = used
	client.polls++
	client.serial++
	client.nudge()
	return client
}

func (b *Broker) depart(ctx context.Context, client *browser) {
	client.polls--
	client.present = time.Now()
	if ctx.Err() == nil { // a poll that hung up is a closed page, not a gap
		client.present = client.present.Add(pollGap)
	}
}

func (b *Broker) take(client *browser) []Operation {
	var taken []Operation
	for _, c := range b.calls {
		if !c.taken && b.answering(c.SessionID) == client {
			c.taken = true
			taken = append(taken, c.Operation)
		}
	}
	return taken
}

// answering is the browser that used the session last, among those that are there.
func (b *Broker) answering(sessionID string) (last *browser) {
	latest := 0
	for _, client := range b.browsers {
		if used := client.used[sessionID]; used > latest && client.there() {
			last, latest = client, used
		}
	}
	return last
}

// Prefer makes a browser the one that answers for a session, as when the user sends from it.
func (b *Broker) Prefer(sessionID, clientID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if client := b.browsers[clientID]; client != nil {
		b.clock++
		client.used[sessionID] = b.clock
		b.attached[sessionID] = true
	}
}

// IsLive reports whether a page is polling for the session.
func (b *Broker) IsLive(sessionID string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.answering(sessionID) != nil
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

// do runs one operation in the browser and waits up to window for its result.
func (b *Broker) do(ctx context.Context, op Operation, window time.Duration) (json.RawMessage, error) {
	op.ID = rand.Text()
	c := &call{Operation: op, result: make(chan Result, 1)}
	if !b.enqueue(c) {
		return nil, fail(NotOpen, "no browser has this session open; ask the user to open it with /easel")
	}
	defer b.withdraw(c, true)

	delivery := time.After(min(window, deliveryWindow))
	aborted := ctx.Done()
	var settlement <-chan time.Time // set once the operation is known to have been taken
	for {
		select {
		case result := <-c.result:
			return result.Value, result.err()
		case <-delivery:
			if b.withdraw(c, false) {
				return nil, fail(Undelivered, "the browser did not pick this up in time; nothing was changed")
			}
			if settlement == nil {
				settlement = time.After(window - deliveryWindow)
			}
		case <-aborted:
			if b.withdraw(c, false) {
				return nil, fail(Aborted, "stopped before it reached the browser; nothing was changed")
			}
			aborted, settlement = nil, time.After(abortGrace)
		case <-settlement:
			return nil, fail(Unknown, "the browser took this but never answered, so it may have run; call surface_read before retrying")
		}
	}
}

func (b *Broker) enqueue(c *call) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.answering(c.SessionID) == nil {
		return false
	}
	b.calls = append(b.calls, c)
	for _, client := range b.browsers {
		client.nudge()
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
