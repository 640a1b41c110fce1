package surface

import (
	"context"
	"encoding/json"
	"sync"
	"time"
)

// idleWindow and readWindow together stay inside the extension's deadline for a pre-step.
const idleWindow = 250 * time.Millisecond

// AllowIdleReads records that a browser can say how long ago the user touched it. No other browser is asked.
func (b *Broker) AllowIdleReads(clientID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.findOrAddBrowser(clientID).reportsIdle = true
}

// PreferLastUsed makes the browser that the user touched last the one that answers for a session. Selecting makes no
// request, so the broker has to ask. It asks only if several browsers show the session, and passes over one that does
// not answer in time.
func (b *Broker) PreferLastUsed(ctx context.Context, sessionID string) {
	clientIDs := b.browsersToAsk(sessionID)
	if len(clientIDs) < 2 {
		return
	}
	usedAt := make([]time.Time, len(clientIDs))
	var asking sync.WaitGroup
	for i, clientID := range clientIDs {
		asking.Go(func() { usedAt[i] = b.readLastUse(ctx, sessionID, clientID) })
	}
	asking.Wait()

	last := 0
	for i := range usedAt {
		if usedAt[i].After(usedAt[last]) {
			last = i
		}
	}
	if !usedAt[last].IsZero() {
		b.Prefer(sessionID, clientIDs[last])
	}
}

// browsersToAsk are the connected browsers that show the session and have offered to answer a read of their idle time.
func (b *Broker) browsersToAsk(sessionID string) (clientIDs []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, client := range b.browsers {
		if client.reportsIdle && client.used[sessionID] > 0 && client.connected() {
			clientIDs = append(clientIDs, id)
		}
	}
	return clientIDs
}

// readLastUse gives the zero time if the browser does not say. A browser answers with a duration, since its clock may
// be another machine's.
func (b *Broker) readLastUse(ctx context.Context, sessionID, clientID string) time.Time {
	value, err := b.do(ctx, Operation{SessionID: sessionID, Op: opReadIdle, clientID: clientID}, idleWindow)
	var answer struct {
		IdleMs int64 `json:"idleMs"`
	}
	if err != nil || json.Unmarshal(value, &answer) != nil {
		return time.Time{}
	}
	return time.Now().Add(-time.Duration(answer.IdleMs) * time.Millisecond)
}
