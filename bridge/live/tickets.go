package live

import (
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/rpc"
)

// ticket follows a prompt from a client to the transcript.
type ticket struct {
	Prompt
	id        string
	selection rpc.PreStepResult // guarded by the tickets' mutex

	accepted chan struct{} // closed once the fields below are set
	session  *session
	err      error

	// Guarded by the session's mutex.
	inFlight    bool // on its way from the outbox to Pi
	disposition string
	messageID   string
}

// maxTickets is how many prompts are remembered, to recognise one that is sent again.
const maxTickets = 1000

type tickets struct {
	mu     sync.Mutex
	recent []*ticket
}

// issue returns a new ticket, or the one that the same client id has already.
func (ts *tickets) issue(sessionID string, prompt Prompt) (t *ticket, fresh bool) {
	id := uuid.NewString()
	if prompt.MessageID != "" {
		id = uuid.NewSHA1(uuid.NameSpaceURL, []byte(sessionID+prompt.MessageID)).String()
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if t := ts.lookUp(id); t != nil {
		return t, false
	}
	t = &ticket{Prompt: prompt, id: id, accepted: make(chan struct{})}
	ts.recent = append(ts.recent[max(len(ts.recent)+1-maxTickets, 0):], t)
	return t, true
}

func (ts *tickets) find(id string) *ticket {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.lookUp(id)
}

func (ts *tickets) lookUp(id string) *ticket {
	if i := slices.IndexFunc(ts.recent, func(t *ticket) bool { return t.id == id }); i >= 0 {
		return ts.recent[i]
	}
	return nil
}

// void forgets a prompt that was not delivered, so that it can be sent again.
func (ts *tickets) void(id string) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.recent = slices.DeleteFunc(ts.recent, func(t *ticket) bool { return t.id == id })
}

// selectionOf hands over a ticket's selection, which may hold megabytes of images, and lets go of it.
func (ts *tickets) selectionOf(t *ticket) (selection rpc.PreStepResult) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	selection, t.selection = t.selection, rpc.PreStepResult{}
	return selection
}

func (ts *tickets) attach(t *ticket, selection rpc.PreStepResult) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	selection.Warning = "" // it is for the sender, and the page has been told
	t.selection = selection
}
