package live

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/live/feed"
	"github.com/pi-easel/pi-easel/bridge/live/registry"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// The kinds of refusal. An error of any of them has a message for the user.
var (
	ErrNotFound = history.ErrNotFound
	ErrInvalid  = errors.New("invalid request")
	ErrConflict = errors.New("conflict")
	ErrTooMany  = errors.New("too many")
)

type refusal struct {
	error
	kind error
}

func (r refusal) Is(kind error) bool { return kind == r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), kind}
}

// Config is what a hub needs from the program around it.
type Config struct {
	AgentDir   string
	SessionDir string // overrides where Pi keeps sessions
	Cwd        string

	// Pi and Extension start a worker, until a parent Pi says how it was started itself.
	Pi         []string
	Extension  string
	MaxWorkers int
	WorkerIdle time.Duration

	// Initialize is called when the parent Pi introduces itself.
	Initialize func(rpc.InitializeParams) (rpc.InitializeResult, error)
	// OpenPage is called for /easel.
	OpenPage func(context.Context, rpc.OpenParams) (rpc.Opened, error)
	// OnTerminal is called when the parent Pi has moved to a session.
	OnTerminal func(sessionID string)
	// AskToRelease asks another sidecar to end its idle worker.
	AskToRelease func(ctx context.Context, owner registry.Instance, sessionID string) error
}

// Hub is every session that a sidecar can reach.
type Hub struct {
	Feed     *feed.Feed
	Surfaces *surface.Broker

	history  *history.Store
	registry registry.Registry
	tickets  tickets
	dialogs  dialogs
	probes   probes
	watch    func() // starts following other processes, once

	ctx    context.Context // ends with Close
	cancel context.CancelFunc

	mu       sync.Mutex // guards all below, and each hire
	config   Config
	held     map[string]*session
	hires    map[string]*hire
	blanks   map[string]chat.Session // created here, and not written by any Pi yet
	trashed  map[string]bool         // deleted here, which the watcher has yet to notice
	terminal *session                // the parent Pi's latest

	introducing <-chan struct{} // from initialize, open until introduced is called
	introduced  func()
}

// New reads nothing.
func New(config Config) *Hub {
	h := &Hub{
		Feed:       feed.New(),
		Surfaces:   &surface.Broker{},
		history:    history.Open(history.Config{AgentDir: config.AgentDir, SessionDir: config.SessionDir, Cwd: config.Cwd}),
		registry:   registry.Open(config.AgentDir),
		config:     config,
		introduced: func() {},
		held:       map[string]*session{},
		hires:      map[string]*hire{},
		blanks:     map[string]chat.Session{},
		trashed:    map[string]bool{},
	}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	h.watch = sync.OnceFunc(h.startWatching)
	return h
}

// Close ends the workers, and waits until they have saved their replies.
func (h *Hub) Close() {
	h.cancel()
	h.mu.Lock()
	var leaving []*hire
	for _, w := range h.hires {
		w.dismiss()
		leaving = append(leaving, w)
	}
	h.mu.Unlock()
	for _, w := range leaving {
		<-w.gone
	}
	h.history.Close()
}

// Follow opens the event feed for a client. The first one starts the watch on other processes.
func (h *Hub) Follow(lastEventID string) *feed.Reader {
	reader := h.Feed.Follow(lastEventID)
	h.watch()
	return reader
}

// Terminal is the id of the parent Pi's session, or empty.
func (h *Hub) Terminal() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.terminal == nil {
		return ""
	}
	return h.terminal.id
}

// introduction is how long the parent Pi may take from initialize to naming its session.
const introduction = time.Second

// heldHere returns the session if one of this sidecar's Pis holds it, else nil. Clients of a
// restarted sidecar are quicker than its Pi, and must not be told that the session is another's.
func (h *Hub) heldHere(id string) *session {
	h.mu.Lock()
	introducing := h.introducing
	h.mu.Unlock()
	if introducing != nil {
		<-introducing
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.held[id]
}

func (h *Hub) heldSessions() []*session {
	h.mu.Lock()
	defer h.mu.Unlock()
	sessions := make([]*session, 0, len(h.held))
	for _, s := range h.held {
		sessions = append(sessions, s)
	}
	return sessions
}
