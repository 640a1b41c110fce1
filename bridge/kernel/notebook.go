package kernel

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Notebook is one notebook's kernel, queue and recent runs. Its methods are safe for concurrent use.
type Notebook struct {
	manager     *Manager
	restore     sync.Once
	storing     sync.Mutex  // held while the unsaved runs are written
	storeFailed atomic.Bool // at the last such write
	usedAt      time.Time   // the manager's lock guards it

	mu         sync.Mutex // guards all below
	at         Location
	kernel     *instance // nil while none is starting or running
	previous   *instance // the last one to be stopped
	problem    *Problem
	log        runLog
	queue      queue
	storeTimer *time.Timer
}

func newNotebook(m *Manager, at Location) *Notebook {
	n := &Notebook{manager: m, at: at}
	n.log = runLog{epoch: rand.Text()[:8], byID: map[string]*run{}, onUpdate: func() { m.config.OnUpdate(n.at) }, onUnsaved: n.storeSoon}
	n.queue = queue{log: &n.log, onIdle: m.config.OnIdle}
	return n
}

// open records the session that reached the notebook last. The first call also reads the outputs that were stored.
func (n *Notebook) open(at Location) {
	n.restore.Do(n.restoreUnsaved)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.at = at
}

func (n *Notebook) location() Location {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.at
}

// Status is what a notebook's kernel is doing.
type Status string

// The statuses of a kernel.
const (
	Off      Status = "off"
	Starting Status = "starting"
	Idle     Status = "idle"
	Busy     Status = "busy"
)

// State is a notebook's kernel, and the runs that were updated since a cursor.
type State struct {
	Cursor  string   `json:"cursor"`
	Status  Status   `json:"status"`
	Kernel  *Choice  `json:"kernel,omitempty"`
	Problem *Problem `json:"problem,omitempty"`
	Prompt  *Prompt  `json:"prompt,omitempty"`
	// Reset means that the cursor was empty or too old. Runs then has all that are pending or not saved, whole.
	Reset bool  `json:"reset,omitempty"`
	Runs  []Run `json:"runs"`
}

// Prompt is a running cell's question, as from Python's input().
type Prompt struct {
	// ID names it in the answer.
	ID       string `json:"id"`
	RunID    string `json:"runId"`
	Text     string `json:"text"`
	Password bool   `json:"password,omitempty"`
}

// State describes what is new since an earlier state's cursor.
func (n *Notebook) State(cursor string) State {
	var written time.Time
	if info, err := os.Stat(n.location().Path); err == nil {
		written = info.ModTime()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	state := n.log.read(cursor, written)
	state.Status, state.Problem, state.Prompt = n.status(), n.problem, n.queue.prompt
	if n.kernel != nil {
		state.Kernel = &n.kernel.choice
	}
	return state
}

// MarkSaved records that the file has the outputs of every run that was over in the state with this cursor.
func (n *Notebook) MarkSaved(cursor string) {
	n.mu.Lock()
	n.log.markSaved(cursor)
	n.mu.Unlock()
	if n.manager.store.has(n.location()) {
		n.storeUnsaved()
	}
}

// SetAnchors replaces the anchors of runs whose cells have been edited or moved, by run id. It skips unknown runs.
func (n *Notebook) SetAnchors(anchors map[string]json.RawMessage) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.log.setAnchors(anchors)
}

func (n *Notebook) status() Status {
	switch {
	case n.kernel == nil:
		return Off
	case n.queue.client == nil:
		return Starting
	case n.queue.current == nil:
		return Idle
	}
	return Busy
}

func (n *Notebook) busy() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.queue.prompt == nil && slices.ContainsFunc(n.log.runs, (*run).pending)
}

// needsMemory reports whether the notebook has a kernel, outputs that may not be stored, or a problem that no
// page has read yet.
func (n *Notebook) needsMemory() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.kernel != nil || n.storeTimer != nil || n.storeFailed.Load() || n.problem != nil && n.log.unread
}
