package surface

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/rpc"
)

// maxSends is more than the messages that anyone queues behind a running turn.
const maxSends = 64

// targets decides which document a tool call without a path means.
type targets struct {
	mu       sync.Mutex
	sessions recentSessions[sessionTargets]
}

type sessionTargets struct {
	sends    []send // oldest first
	lastCall documentCall
}

// send is what was on screen when a message was sent. Its turn may begin much later, if it is queued.
type send struct {
	at    time.Time
	front []string
}

// documentCall is a tool call that reached a document.
type documentCall struct {
	turnBegan int64
	path      string
	onlyRead  bool
}

// candidates are the documents that a call without a path may mean in this turn.
func (t *sessionTargets) candidates(turn rpc.Turn) []string {
	last, selected := t.lastCall, documentsAmong(turn.Selected)
	if last.path != "" && last.turnBegan == turn.Began {
		if last.onlyRead { // the agent may have read it only for reference
			return append(selected, last.path)
		}
		return []string{last.path}
	}
	if len(selected) > 0 {
		return selected
	}
	if front := documentsAmong(t.frontAt(turn.Began)); len(front) > 0 || last.path == "" {
		return front
	}
	return []string{last.path}
}

func documentsAmong(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isDocument(path) })
}

// frontAt is what was on screen at the last send up to that time, in milliseconds since 1970.
func (t *sessionTargets) frontAt(began int64) []string {
	for _, s := range slices.Backward(t.sends) {
		if s.at.UnixMilli() <= began {
			return s.front
		}
	}
	return nil
}

// defaultPath is the document that a call without a path means. It is empty if nothing points to one.
func (all *targets) defaultPath(s Session, turn rpc.Turn) (string, error) {
	all.mu.Lock()
	paths := slices.Compact(slices.Sorted(slices.Values(all.sessions.use(s.ID).candidates(turn))))
	all.mu.Unlock()
	switch len(paths) {
	case 0:
		return "", nil
	case 1:
		return paths[0], nil
	}
	for i, path := range paths {
		paths[i] = relative(s, path)
	}
	return "", fail(Refused, "give a path, since this could mean %s", cut(strings.Join(paths, " or "), maxErrorBytes))
}

func (all *targets) recordSend(sessionID string, front []string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	t := all.sessions.use(sessionID)
	if len(t.sends) == maxSends {
		t.sends = slices.Delete(t.sends, 0, 1)
	}
	t.sends = append(t.sends, send{time.Now(), slices.Clone(front[:min(len(front), maxSelections)])})
}

func (all *targets) recordCall(sessionID string, call documentCall) {
	all.mu.Lock()
	defer all.mu.Unlock()
	t := all.sessions.use(sessionID)
	if last := t.lastCall; last.path == call.path && last.turnBegan == call.turnBegan {
		call.onlyRead = call.onlyRead && last.onlyRead
	}
	t.lastCall = call
}
