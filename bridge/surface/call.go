package surface

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/documents"
)

const (
	// deliveryWindow is how long an operation waits for a poll to take it.
	deliveryWindow = 5 * time.Second
	// settleWindow allows for loading a surface's code and a large document.
	settleWindow = 30 * time.Second
	// abortGrace lets an edit that is already running report how it ended.
	abortGrace = time.Second
	// silenceWindow is how long Easel's page may be without a poll while it performs an operation. It polls again as
	// soon as it has taken one, unless it has been closed or is asleep.
	silenceWindow = 3 * time.Second
)

// The queue's own failures. Those that a page reports are never equal to them.
var (
	errNoPage       = fail(NotOpen, "no browser has this session open; ask the user to open it with /easel. The ordinary file tools still work")
	errUndelivered  = fail(Undelivered, "the browser did not pick this up in time; nothing was changed")
	errStoppedEarly = fail(Aborted, "stopped before it reached the browser; nothing was changed")
	errUnanswered   = fail(Unknown, "the browser took this but never answered, so it may have run; call surface_read before retrying")
)

// call is an operation that waits for its result.
type call struct {
	Operation
	author documents.Author
	taker  *poller // nil until a poll has taken it
	result chan Result
}

func newCall(op Operation) *call {
	c := &call{Operation: op, result: make(chan Result, 1)}
	c.ID = rand.Text()
	switch op.Op {
	case opOpen:
		c.author = documents.Author{SessionID: op.SessionID, CallID: c.ID}
	case opApply:
		c.EditID = cmp.Or(op.EditID, c.ID)
		c.author = documents.Author{SessionID: op.SessionID, CallID: c.EditID, IsEdit: true, Attempt: op.attempt}
	}
	c.Author = c.author.Token()
	return c
}

// do runs one operation in the browser and waits up to window for its result.
func (q *Queue) do(ctx context.Context, op Operation, window time.Duration) (Result, error) {
	return q.await(ctx, newCall(op), window)
}

func (q *Queue) await(ctx context.Context, c *call, window time.Duration) (Result, error) {
	if !q.enqueue(c) {
		return Result{}, errNoPage
	}
	defer q.withdraw(c, true)

	delivery := time.After(min(window, deliveryWindow))
	aborted := ctx.Done()
	var settlement <-chan time.Time // set once the operation is known to have been taken
	var recheck <-chan time.Time
	if c.isMovable {
		recheck = time.Tick(pollGap / 10)
	}
	for {
		select {
		case result := <-c.result:
			return result, result.err()
		case <-delivery:
			if q.withdraw(c, false) {
				return Result{}, errUndelivered
			}
			if settlement == nil {
				settlement = time.After(window - deliveryWindow)
			}
		case <-aborted:
			if q.withdraw(c, false) {
				return Result{}, errStoppedEarly
			}
			aborted, settlement = nil, time.After(abortGrace)
		case <-recheck:
			if !q.hasPerformerFor(c.Operation) && q.withdraw(c, false) {
				return Result{}, errNoPage
			}
			if q.hasSilentTaker(c) {
				return Result{}, errUnanswered
			}
		case <-settlement:
			return Result{}, errUnanswered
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
	if c.taker != nil && !force {
		return false
	}
	q.calls = slices.DeleteFunc(q.calls, func(other *call) bool { return other == c })
	return true
}

// hasSilentTaker is never true of another client than Easel's page, which may poll only when it has finished.
func (q *Queue) hasSilentTaker(c *call) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return c.taker != nil && c.taker.anySession && c.taker.polls == 0 && time.Since(c.taker.connectedUntil) > silenceWindow
}

// takerOf gives the browser that took a call, and whether it polls as Easel's page does.
func (q *Queue) takerOf(c *call) (taker *poller, isEasels bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return c.taker, c.taker.anySession
}

// Settle delivers the browser's results, and counts those that were still awaited.
func (q *Queue) Settle(sessionID string, results []Result) (settled int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, result := range results {
		i := slices.IndexFunc(q.calls, func(c *call) bool {
			return c.taker != nil && c.ID == result.ID && c.SessionID == sessionID
		})
		if i >= 0 {
			q.calls[i].result <- result
			q.calls = slices.Delete(q.calls, i, i+1)
			settled++
		}
	}
	return settled
}
