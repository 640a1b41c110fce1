package surface

import (
	"context"
	"encoding/json"
	"sync"
	"time"
)

// idleWindow and readWindow together stay inside the extension's deadline for a pre-step.
const idleWindow = 250 * time.Millisecond

// preferLastUsed makes the browser that the user touched last the one that answers for a session. Selecting makes no
// request, so the queue has to ask. It asks only if several browsers show the session, and passes over one that does
// not answer in time.
func (q *Queue) preferLastUsed(ctx context.Context, sessionID string) {
	clientIDs := q.browsersToAsk(sessionID)
	if len(clientIDs) < 2 {
		return
	}
	usedAt := make([]time.Time, len(clientIDs))
	var asking sync.WaitGroup
	for i, clientID := range clientIDs {
		asking.Go(func() { usedAt[i] = q.readLastUse(ctx, sessionID, clientID) })
	}
	asking.Wait()

	last := 0
	for i := range usedAt {
		if usedAt[i].After(usedAt[last]) {
			last = i
		}
	}
	if !usedAt[last].IsZero() {
		q.prefer(sessionID, clientIDs[last])
	}
}

// browsersToAsk are the connected browsers that show the session and have offered to answer a read of their idle time.
func (q *Queue) browsersToAsk(sessionID string) (clientIDs []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for id, client := range q.browsers {
		if client.reportsIdle && client.used[sessionID] > 0 && client.connected() {
			clientIDs = append(clientIDs, id)
		}
	}
	return clientIDs
}

// readLastUse gives the zero time if the browser does not say. A browser answers with a duration, since its clock may
// be another machine's.
func (q *Queue) readLastUse(ctx context.Context, sessionID, clientID string) time.Time {
	result, err := q.do(ctx, Operation{SessionID: sessionID, Op: opReadIdle, clientID: clientID}, idleWindow)
	var answer struct {
		IdleMs int64 `json:"idleMs"`
	}
	if err != nil || json.Unmarshal(result.Value, &answer) != nil {
		return time.Time{}
	}
	return time.Now().Add(-time.Duration(answer.IdleMs) * time.Millisecond)
}
