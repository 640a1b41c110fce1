package surface

import (
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/rpc"
)

// maxSends is more than the messages that anyone queues behind a running turn.
const maxSends = 64

// targets holds what decides which document a call without a path means, for one session.
type targets struct {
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
func (t *targets) candidates(turn rpc.Turn) []string {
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
func (t *targets) frontAt(began int64) []string {
	for _, s := range slices.Backward(t.sends) {
		if began == 0 || s.at.UnixMilli() <= began { // an older extension does not say when the turn began
			return s.front
		}
	}
	return nil
}

// defaultTarget is the document that a call without a path means. It is empty if nothing points to one.
func (b *Broker) defaultTarget(s Session, turn rpc.Turn) (string, error) {
	b.mu.Lock()
	paths := slices.Compact(slices.Sorted(slices.Values(b.targetsOf(s.ID).candidates(turn))))
	b.mu.Unlock()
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

func (b *Broker) recordSend(sessionID string, front []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.targetsOf(sessionID)
	if len(t.sends) == maxSends {
		t.sends = slices.Delete(t.sends, 0, 1)
	}
	t.sends = append(t.sends, send{time.Now(), slices.Clone(front[:min(len(front), maxSelections)])})
}

func (b *Broker) recordCall(sessionID string, call documentCall) {
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.targetsOf(sessionID)
	if last := t.lastCall; last.path == call.path && last.turnBegan == call.turnBegan {
		call.onlyRead = call.onlyRead && last.onlyRead
	}
	t.lastCall = call
}

// targetsOf needs b.mu to be held.
func (b *Broker) targetsOf(sessionID string) *targets {
	if b.targets == nil {
		b.targets = map[string]*targets{}
	}
	if b.targets[sessionID] == nil {
		b.targets[sessionID] = &targets{}
	}
	return b.targets[sessionID]
}
