package live

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/internal/trash"
	"github.com/pi-easel/pi-easel/bridge/kernel"
	"github.com/pi-easel/pi-easel/bridge/live/feed"
	"github.com/pi-easel/pi-easel/bridge/pi/catalog"
	"github.com/pi-easel/pi-easel/bridge/pi/peer"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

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

	// NoCheckpoints records no turn's changes.
	NoCheckpoints bool

	// Initialize, OpenPage and OnTerminal are for [Hub.Serve]; see [TerminalConfig].
	Initialize func(rpc.InitializeParams) (rpc.InitializeResult, error)
	OpenPage   func(context.Context, rpc.OpenParams) (rpc.Opened, error)
	OnTerminal func(sessionID string)

	// AskToRelease asks another sidecar to end its idle worker.
	AskToRelease func(ctx context.Context, owner registry.Instance, sessionID string) error
	// OnIdle, which may be nil, is called in a goroutine of its own when [Hub.Busy] may have become false.
	OnIdle func()
}

// Hub is every session that a sidecar can reach.
type Hub struct {
	Feed        *feed.Feed
	Surfaces    *surface.Broker
	Documents   *documents.Store
	Checkpoints *changes.Store
	Kernels     *kernel.Manager

	config    Config
	started   time.Time
	server    *peer.Server
	terminals peer.Terminals
	catalog   *catalog.Cache
	watch     func() // starts following other processes, once
	ctx       context.Context
	cancel    context.CancelFunc
}

// New reads nothing.
func New(config Config) *Hub { return newHub(config, pool.Exec) }

func newHub(config Config, launch pool.Launcher) *Hub {
	h := &Hub{Feed: feed.New(), Surfaces: &surface.Broker{}, config: config, started: time.Now(), server: &peer.Server{AgentDir: config.AgentDir}}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	h.Checkpoints = changes.Open(changes.Config{AgentDir: config.AgentDir, Off: config.NoCheckpoints, OnChange: h.announceChanges, TitleOf: h.titleOf})
	h.Documents = documents.Open(documents.Config{
		AgentDir: config.AgentDir, Track: h.Checkpoints.Track,
		OnChange: func(change documents.Change) { h.Feed.Publish(change.Directory, "easel.file", change) },
	})
	h.Kernels = h.newKernels()
	h.Surfaces.Kernels = h.Kernels
	h.catalog = catalog.New(catalog.Config{
		AgentDir: config.AgentDir,
		Running:  h.runningPis,
		Probe:    func(directory string) (rpc.Catalog, error) { return h.server.Probe(h.ctx, directory) },
	})
	h.server.Services = &session.Services{
		Disk: listing.Disk{
			History:  history.Open(history.Config{AgentDir: config.AgentDir, SessionDir: config.SessionDir, Cwd: config.Cwd}),
			Registry: registry.Open(config.AgentDir),
			Unsent:   unsent.Open(registry.Open(config.AgentDir).Path("unsent")),
		},
		Pool: pool.New(pool.Config{
			Launch: launch, Max: config.MaxWorkers, IdleTimeout: config.WorkerIdle, AgentDir: config.AgentDir, OnIdle: config.OnIdle,
			Defaults: pool.Settings{Command: config.Pi, Extension: config.Extension, SessionDir: config.SessionDir},
		}),
		Feed: h.Feed, Surfaces: h.Surfaces, Catalog: h.catalog, Checkpoints: h.Checkpoints,
		Trash:       &trash.Bin{Dir: registry.Open(config.AgentDir).Path("trash"), Parts: h.storedFor},
		ServeWorker: h.server.ServeWorker, AskToRelease: config.AskToRelease,
	}
	h.server.Sessions = session.NewMap(h.ctx, h.server.Services)
	h.watch = sync.OnceFunc(h.server.Sessions.WatchExternal)
	return h
}

// storedFor gives all that Easel keeps for a session, by its name in the trash.
func (h *Hub) storedFor(id string) map[string]string {
	record, images := h.server.Unsent.Paths(id)
	return map[string]string{"checkpoints": h.Checkpoints.Dir(id), "seen": h.Documents.ReadValues.Dir(id), "unsent.json": record, "images": images}
}

// Recover deals with what an earlier sidecar left. It returns once an interrupted undo is finished, and does the rest later.
func (h *Hub) Recover() {
	h.Checkpoints.Recover(h.ctx)
	go h.Documents.Writer.RemoveLeftovers()
	go h.server.Sessions.Sweep()
}

// Close ends the workers and the kernels, and waits until the workers have saved their replies.
func (h *Hub) Close() {
	h.cancel()
	var closing sync.WaitGroup
	closing.Go(h.Kernels.Close)
	h.server.Pool.Close()
	closing.Wait()
	h.Checkpoints.Close()
	h.server.History.Close()
}

// Busy reports whether ending the hub would interrupt a worker or a notebook's cell.
func (h *Hub) Busy() bool { return h.server.Pool.Busy() || h.Kernels.Busy() }

// Follow opens the event feed for a client. The first one starts the watch on other processes.
func (h *Hub) Follow(lastEventID string) *feed.Reader {
	reader := h.Feed.Follow(lastEventID)
	h.watch()
	return reader
}

// NewTerminal returns a terminal for the caller to serve.
func (h *Hub) NewTerminal(config TerminalConfig) *Terminal { return h.terminals.New(h.server, config) }

// Serve speaks to the parent Pi until its input ends or ctx does. The recorder may be nil.
func (h *Hub) Serve(ctx context.Context, pipe io.ReadWriter, recorder *rpc.Recorder) {
	h.NewTerminal(TerminalConfig{
		SessionDir: h.config.SessionDir, Recorder: recorder,
		Initialize: h.config.Initialize, OpenPage: h.config.OpenPage, OnSession: h.config.OnTerminal,
	}).Serve(ctx, pipe)
}

// Terminal is the session of the terminal that moved to one last, or empty.
func (h *Hub) Terminal() string { return h.terminals.LatestSession() }

// Catalog lists the models, tools and commands that Pi has in a folder. If no Pi is running
// there, one is started for a moment, without a session.
func (h *Hub) Catalog(ctx context.Context, directory string) (rpc.Catalog, error) {
	return h.catalog.Get(ctx, directory)
}

func (h *Hub) runningPis() (sources []catalog.Source) {
	for _, s := range h.server.Sessions.All() {
		if b := s.Holder(); b != nil {
			sources = append(sources, catalog.Source{Directory: b.Surface().Directory, List: b.Catalog})
		}
	}
	return sources
}

// restartWindow is how long after a hub's start the terminals of the one before it may take to connect.
const restartWindow = 2 * time.Second

// find returns the session that a client names. The clients of a restarted sidecar are quicker than
// its terminals, and must not be told that a session is another's or does not exist.
func (h *Hub) find(id string) (*session.Session, error) {
	if s := h.server.Sessions.Peek(id); s == nil || s.Holder() == nil {
		h.terminals.AwaitIntroductions()
	}
	s, err := h.server.Sessions.Find(id)
	if remaining := restartWindow - time.Since(h.started); err == nil && remaining > 0 {
		s.AwaitTerminal(h.ctx, remaining)
	}
	return s, err
}

// query is for a method of the session that a client names.
func query[T any](h *Hub, id string, method func(*session.Session) (T, error)) (result T, err error) {
	s, err := h.find(id)
	if err != nil {
		return result, err
	}
	return method(s)
}

// command is query for a method that has no result.
func (h *Hub) command(id string, method func(*session.Session) error) error {
	s, err := h.find(id)
	if err != nil {
		return err
	}
	return method(s)
}
