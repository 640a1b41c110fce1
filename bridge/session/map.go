package session

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/internal/trash"
	"github.com/pi-easel/pi-easel/bridge/live/feed"
	"github.com/pi-easel/pi-easel/bridge/pi/catalog"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// Services are what all sessions share.
type Services struct {
	listing.Disk
	Feed     *feed.Feed
	Surfaces *surface.Broker
	Pool     *pool.Pool
	Catalog  *catalog.Cache

	Checkpoints *changes.Store
	Trash       *trash.Bin

	// ServeWorker speaks to a new worker's extension; see [pool.Request].
	ServeWorker func(*pool.Worker)
	// AskToRelease asks another sidecar to end its idle worker.
	AskToRelease func(ctx context.Context, owner registry.Instance, sessionID string) error
}

// Map has one [Session] for each id that this process has used.
type Map struct {
	ctx      context.Context
	services *Services

	mu       sync.Mutex
	sessions map[string]*Session
}

// NewMap returns an empty map. What its sessions do in the background ends with ctx.
func NewMap(ctx context.Context, services *Services) *Map {
	return &Map{ctx: ctx, services: services, sessions: map[string]*Session{}}
}

// Open returns the session with an id, whether or not Pi knows of one.
func (m *Map) Open(id string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sessions[id]
	if s == nil {
		s = &Session{ctx: m.ctx, services: m.services, id: id, shown: event.State{Status: event.Idle}}
		m.sessions[id] = s
	}
	return s
}

// Find is Open for an id from a client. It refuses one that it has not seen and that is not on disk.
func (m *Map) Find(id string) (*Session, error) {
	m.services.restoreState(id)
	if s := m.Peek(id); s != nil {
		return s, nil
	}
	if _, err := m.services.Find(id); err != nil {
		return nil, err
	}
	return m.Open(id), nil
}

// Peek returns the session with an id if it has been opened, else nil.
func (m *Map) Peek(id string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[id]
}

// All lists the sessions that have been opened.
func (m *Map) All() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.sessions))
}
