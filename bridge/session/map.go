package session

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/pi-easel/pi-easel/bridge/attachments"
	"github.com/pi-easel/pi-easel/bridge/attention"
	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/internal/trash"
	"github.com/pi-easel/pi-easel/bridge/notes"
	"github.com/pi-easel/pi-easel/bridge/pi/catalog"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/rendering"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// Services are what all sessions share.
type Services struct {
	listing.Disk
	Feed     *events.Feed
	Surfaces *surface.Broker
	Pool     *pool.Pool
	Catalog  *catalog.Cache

	Checkpoints *changes.Store
	Attachments attachments.Store
	Notes       *notes.Store
	Renderings  *rendering.Store
	Trash       *trash.Bin
	Attention   *attention.Tracker

	// EndKernels ends those of the notebooks in a folder.
	EndKernels func(directory string)
	// ServeWorker speaks to a new worker's extension; see [pool.Request].
	ServeWorker func(*pool.Worker)
	// Probe starts a Pi without a session in a folder, and makes one request of it.
	Probe func(ctx context.Context, directory, method string, params, result any) error
	// AskToRelease asks another sidecar to end its idle worker.
	AskToRelease func(ctx context.Context, owner registry.Instance, sessionID string) error
}

// Map has at most one [Session] for each id. It keeps those that have a Pi or are blank. Any other lasts
// only while a caller, a job or a timer refers to it, since the disk has all else that is known of it.
type Map struct {
	ctx      context.Context
	services *Services
	started  time.Time
	watching sync.Once

	mu       sync.Mutex
	sessions map[string]weak.Pointer[Session]
	listed   map[*Session]bool // those with a Pi, and the blank ones
	expected []context.Context // one for each terminal that has yet to name its session
}

// NewMap returns an empty map. What its sessions do in the background ends with ctx.
func NewMap(ctx context.Context, services *Services) *Map {
	return &Map{
		ctx: ctx, services: services, started: time.Now(),
		sessions: map[string]weak.Pointer[Session]{}, listed: map[*Session]bool{},
	}
}

// Open returns the session with an id, whether or not Pi knows of one. If it is new here, it works in directory.
func (m *Map) Open(id, directory string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sessions[id].Value()
	if s == nil {
		s = newSession(m, id, directory)
		m.sessions[id] = weak.Make(s)
		runtime.AddCleanup(s, m.forget, id)
	}
	return s
}

func (m *Map) forget(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sessions[id].Value() == nil { // it may have been opened again
		delete(m.sessions, id)
	}
}

// peek returns the session with an id if it is open, and otherwise nil.
func (m *Map) peek(id string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[id].Value()
}

func (m *Map) setListed(s *Session, listed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if listed {
		m.listed[s] = true
	} else {
		delete(m.listed, s)
	}
}

// snapshots has the latest snapshot of each session that has a Pi or is blank.
func (m *Map) snapshots() map[*Session]*snapshot {
	m.mu.Lock()
	defer m.mu.Unlock()
	snapshots := make(map[*Session]*snapshot, len(m.listed))
	for s := range m.listed {
		snapshots[s] = s.snapshot.Load()
	}
	return snapshots
}

// restartWindow is how long after a sidecar's start the terminals of the one before it may take to connect.
const restartWindow = 2 * time.Second

// Find returns the session that a client names. It refuses an id that is neither open nor on disk.
//
// The clients of a restarted sidecar are quicker than its terminals. Find waits for those, so that a
// client is not told that a session is another's or does not exist.
func (m *Map) Find(id string) (*Session, error) {
	if s := m.peek(id); s == nil || s.Holder() == nil {
		m.awaitTerminals()
	}
	m.services.restoreFromTrash(m.ctx, id)
	s := m.peek(id)
	if s == nil {
		summary, err := m.services.Find(id)
		if err != nil {
			return nil, err
		}
		s = m.Open(id, summary.Directory)
	}
	if remaining := restartWindow - time.Since(m.started); remaining > 0 && s.Holder() == nil {
		s.Lease.AwaitTerminal(m.ctx, remaining)
	}
	return s, nil
}

// introductionTimeout is how long a terminal may take from connecting to naming its session.
const introductionTimeout = time.Second

// ExpectTerminal makes [Map.Find] and [Map.List] wait a moment for a terminal that has just connected.
// Call arrived once it has a session, or has gone.
func (m *Map) ExpectTerminal() (arrived func()) {
	arrival, cancel := context.WithTimeout(m.ctx, introductionTimeout)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.expected = append(slices.DeleteFunc(m.expected, func(other context.Context) bool { return other.Err() != nil }), arrival)
	return cancel
}

func (m *Map) awaitTerminals() {
	m.mu.Lock()
	expected := slices.Clone(m.expected)
	m.mu.Unlock()
	for _, arrival := range expected {
		<-arrival.Done()
	}
}

// EndWorker ends the worker that this sidecar runs for a session, if there is one. It refuses if that is in use.
func (m *Map) EndWorker(ctx context.Context, id string) error {
	if s := m.peek(id); s != nil {
		return s.Lease.EndWorker(ctx)
	}
	return nil
}

// ReleaseLeases ends a Pi's leases, but for one. Pi may have left a session while it had no sidecar to tell.
func (m *Map) ReleaseLeases(pi registry.Process, except string) {
	for id, lease := range m.services.Registry.Leases() {
		if lease.Process == pi && id != except {
			m.Open(id, lease.Directory).state.Do(func(st *sessionState) { st.lease.Release(pi) })
		}
	}
}
