package kernel

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
)

const (
	// maxKernels bounds the kernels that run at once.
	maxKernels = 32
	// forgetAfter is how long a notebook without a kernel stays in memory after its last use.
	forgetAfter = 10 * time.Minute
)

// Config is what a [Manager] needs from the program around it. Its functions must be set. Only OnUnsaved may block.
type Config struct {
	AgentDir string
	// Env is the environment that the user has in a folder, or nil for this process's own.
	Env func(directory string) []string
	// ProjectOf is the project that a folder belongs to, which consent goes by.
	ProjectOf func(directory string) string
	// OnUpdate is told that a notebook's [State] was updated. It is not told again until that has been read.
	OnUpdate func(Location)
	// OnUnsaved is told of outputs that no page has saved, although they have been complete for a while.
	OnUnsaved func(Location)
	// OnIdle is told when [Manager.Busy] may have become false.
	OnIdle func()
}

// Location names a notebook's file, and the session through which it was reached.
type Location struct {
	SessionID string `json:"sessionId"`
	// Directory is the folder that the session works in. The stored outputs of version 1 call it the project.
	Directory string `json:"project"`
	Path      string `json:"path"` // absolute
}

// Manager is all the notebooks of a sidecar.
type Manager struct {
	config      Config
	start       startFunc
	preferences *preferences
	store       store
	slots       chan struct{} // holds one value for each kernel

	ctx     context.Context
	cancel  context.CancelFunc
	kernels sync.WaitGroup

	mu        sync.Mutex
	notebooks map[string]*Notebook // by path
}

// client is a running kernel; see [jupyter.Kernel]. Tests put a fake in its place.
type client interface {
	Messages() <-chan jupyter.Message
	Err() error
	Execute(id, code string, allowInput bool)
	Complete(id, code string, cursor int)
	Input(value string)
	Interrupt()
}

type startFunc func(context.Context, jupyter.Launch) (client, error)

// NewManager does no I/O.
func NewManager(config Config) *Manager {
	return newManager(config, func(ctx context.Context, launch jupyter.Launch) (client, error) { return jupyter.Start(ctx, launch) })
}

func newManager(config Config, start startFunc) *Manager {
	dir := filepath.Join(config.AgentDir, "easel", "kernels")
	m := &Manager{
		config: config, start: start, slots: make(chan struct{}, maxKernels), notebooks: map[string]*Notebook{},
		preferences: &preferences{path: filepath.Join(dir, "preferences.json")}, store: store{filepath.Join(dir, "outputs")},
	}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	return m
}

// Notebook is the notebook at a location. It is for use right away, and not to be kept.
func (m *Manager) Notebook(at Location) *Notebook {
	m.mu.Lock()
	n := m.notebooks[at.Path]
	if n == nil {
		n = newNotebook(m, at)
		m.notebooks[at.Path] = n
		time.AfterFunc(forgetAfter, func() { m.forgetIfUnused(at.Path, n) })
	}
	n.usedAt = time.Now()
	m.mu.Unlock()
	n.open(at)
	return n
}

// forgetIfUnused drops a notebook from memory, or looks again later. Its unsaved outputs stay in the store.
func (m *Manager) forgetIfUnused(path string, n *Notebook) {
	if m.ctx.Err() != nil {
		return
	}
	needed := n.needsMemory()
	m.mu.Lock()
	defer m.mu.Unlock()
	if !needed && time.Since(n.usedAt) >= forgetAfter {
		delete(m.notebooks, path)
	} else {
		time.AfterFunc(forgetAfter, func() { m.forgetIfUnused(path, n) })
	}
}

// PageOpened repeats OnUnsaved for the outputs that are stored, once the page has had time to save them by itself.
func (m *Manager) PageOpened() {
	select {
	case <-m.ctx.Done():
	case <-time.After(storeDelay):
		for _, at := range m.store.locations() {
			m.config.OnUnsaved(at)
		}
	}
}

// Busy reports whether any cell is running or queued. One that waits for the user's input does not count.
func (m *Manager) Busy() bool { return slices.ContainsFunc(m.all(), (*Notebook).busy) }

// Close ends the kernels, and stores the outputs that are not saved.
func (m *Manager) Close() {
	m.cancel()
	for _, n := range m.all() {
		n.Shutdown()
		n.storeUnsaved()
	}
	m.kernels.Wait()
}

// EndIn ends the kernels of the notebooks that were reached through a folder, and stores the outputs that are not saved.
func (m *Manager) EndIn(directory string) {
	for _, n := range m.all() {
		if n.location().Directory == directory {
			n.Shutdown()
			n.storeUnsaved()
		}
	}
}

func (m *Manager) all() []*Notebook {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.notebooks))
}

func (m *Manager) env(directory string) jupyter.Environment {
	if env := m.config.Env(directory); env != nil {
		return env
	}
	return os.Environ()
}
