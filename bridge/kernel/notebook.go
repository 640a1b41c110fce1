package kernel

import (
	"crypto/rand"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// maxNotebookBytes bounds the outputs that are kept for a notebook. Saved ones make room for others.
	maxNotebookBytes = 48 << 20
	// maxRuns bounds a notebook's queue, and the runs that are kept for late output once they are saved.
	maxRuns = 5_000
)

// Notebook is one notebook's kernel, queue and recent runs. Its methods are safe for concurrent use.
type Notebook struct {
	manager *Manager
	epoch   string // tells this sidecar's cursors from an earlier one's
	restore sync.Once
	storing sync.Mutex // held while the unsaved runs are written

	mu       sync.Mutex // guards all below, and every run
	at       Location
	kernel   *instance // nil while none is starting or running
	previous *instance // the last one to be stopped
	problem  *Problem
	runs     []*run // in the order asked
	byID     map[string]*run
	current  *run
	prompt   *Prompt
	bytes    int // of all outputs

	revision   int
	forgotten  int  // the latest revision of a run that is no longer kept
	announced  bool // the latest change has been announced, and nobody has read it
	storeTimer *time.Timer
}

func newNotebook(m *Manager, at Location) *Notebook {
	return &Notebook{manager: m, epoch: rand.Text()[:8], at: at, byID: map[string]*run{}}
}

// open takes the session that reached the notebook last, and at first what an earlier sidecar has stored.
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

// State is a notebook's kernel, and the runs that have changed since a cursor.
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

// State describes what has changed since an earlier state's cursor.
func (n *Notebook) State(cursor string) State {
	var written time.Time
	if info, err := os.Stat(n.location().Path); err == nil {
		written = info.ModTime()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.announced = false
	state := State{Cursor: n.epoch + "-" + strconv.Itoa(n.revision), Status: n.status(), Problem: n.problem, Prompt: n.prompt, Runs: []Run{}}
	if n.kernel != nil {
		state.Kernel = &n.kernel.choice
	}
	since, known := n.parseCursor(cursor)
	if state.Reset = !known || since < n.forgotten; state.Reset {
		since = 0
	}
	for _, r := range n.runs {
		if r.revision > since && (!state.Reset || r.pending() || r.unsaved()) {
			described := r.since(since)
			described.FileIsNewer = r.unsaved() && written.After(r.changedAt)
			state.Runs = append(state.Runs, described)
		}
	}
	return state
}

// MarkSaved records that the file has the outputs of every run that was over in the state with this cursor.
func (n *Notebook) MarkSaved(cursor string) {
	n.mu.Lock()
	revision, _ := n.parseCursor(cursor)
	for _, r := range n.runs {
		if r.unsaved() && r.revision <= revision {
			r.saved, r.revision = true, n.changed()
		}
	}
	n.mu.Unlock()
	if n.manager.store.has(n.location()) {
		n.storeUnsaved()
	}
}

func (n *Notebook) parseCursor(cursor string) (revision int, known bool) {
	digits, ours := strings.CutPrefix(cursor, n.epoch+"-")
	revision, err := strconv.Atoi(digits)
	if !ours || err != nil {
		return 0, false
	}
	return revision, true
}

func (n *Notebook) status() Status {
	switch {
	case n.kernel == nil:
		return Off
	case n.kernel.client == nil:
		return Starting
	case n.current == nil:
		return Idle
	}
	return Busy
}

func (n *Notebook) busy() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.prompt == nil && slices.ContainsFunc(n.runs, (*run).pending)
}

// changed announces a change, and returns its revision.
func (n *Notebook) changed() int {
	n.revision++
	if !n.announced {
		n.announced = true
		n.manager.config.OnChange(n.at)
	}
	return n.revision
}

// edit changes a run. If that was saved, pages have let go of it, so all its outputs count as changed.
func (n *Notebook) edit(r *run, change func(revision int)) {
	r.revision, r.changedAt = n.changed(), time.Now()
	n.bytes -= r.outputs.bytes
	change(r.revision)
	n.bytes += r.outputs.bytes
	if r.saved {
		r.saved = false
		for i := range r.outputs.list {
			r.outputs.list[i].revision = r.revision
		}
	}
	if r.unsaved() {
		n.storeSoon()
	}
}

// makeRoom forgets the oldest runs that nobody needs, until there is room for one more run's outputs.
func (n *Notebook) makeRoom() {
	excess := len(n.runs) - maxRuns
	n.runs = slices.DeleteFunc(n.runs, func(r *run) bool {
		if excess <= 0 && n.bytes <= maxNotebookBytes-maxOutputBytes || r.pending() || r.unsaved() {
			return false
		}
		excess--
		n.bytes -= r.outputs.bytes
		n.forgotten = max(n.forgotten, r.revision)
		delete(n.byID, r.RunID)
		return true
	})
}
