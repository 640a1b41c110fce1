// Package bridge is everything between Pi and a browser. It knows no HTTP routes.
//
// Its packages do the work. This one only connects them, in a [Hub].
package bridge

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/attachments"
	"github.com/pi-easel/pi-easel/bridge/attention"
	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/internal/trash"
	"github.com/pi-easel/pi-easel/bridge/kernel"
	"github.com/pi-easel/pi-easel/bridge/notes"
	"github.com/pi-easel/pi-easel/bridge/pi/catalog"
	"github.com/pi-easel/pi-easel/bridge/pi/packages"
	"github.com/pi-easel/pi-easel/bridge/pi/peer"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/providers"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/bridge/rendering"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/filing"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/bridge/subagent"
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
	// WorkerExtension, which may be nil, replaces the extension that a worker is about to be started with.
	WorkerExtension func(path string) string

	// NoCheckpoints records no turn's changes.
	NoCheckpoints bool
	// Browser is the program that the host's own browser is, if the user has named one.
	Browser string

	// AskToRelease asks another sidecar to end its idle worker.
	AskToRelease func(ctx context.Context, owner registry.Instance, sessionID string) error
	// OnIdle, which may be nil, is called in a goroutine of its own when [Hub.Busy] may have become false.
	OnIdle func()
}

func (c Config) signalIdle() {
	if c.OnIdle != nil {
		go c.OnIdle()
	}
}

// Hub has the services of one sidecar.
type Hub struct {
	Sessions    *session.Map
	Pis         *peer.Server
	Catalog     *catalog.Cache
	Providers   *providers.Manager
	Packages    *packages.Manager
	Feed        *events.Feed
	Surfaces    *surface.Broker
	Documents   *documents.Store
	Attachments attachments.Store
	Checkpoints *changes.Store
	Kernels     *kernel.Manager
	Tasks       *task.Store
	Browser     *browser.Host
	Attention   *attention.Tracker

	disk   listing.Disk
	pool   *pool.Pool
	ctx    context.Context
	cancel context.CancelFunc
}

// New reads nothing.
func New(config Config) *Hub {
	return newHub(config, func(spec worker.Spec) (pool.Process, error) {
		if config.WorkerExtension != nil {
			spec.Extension = config.WorkerExtension(spec.Extension)
		}
		return pool.Exec(spec)
	})
}

func newHub(config Config, launch pool.Launcher) *Hub {
	h := &Hub{Feed: events.NewFeed(), Pis: &peer.Server{AgentDir: config.AgentDir}}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	folder := registry.Open(config.AgentDir)
	h.pool = pool.New(pool.Config{
		Launch: launch, Max: config.MaxWorkers, IdleTimeout: config.WorkerIdle, AgentDir: config.AgentDir, OnIdle: config.OnIdle,
		Defaults: pool.Settings{Command: config.Pi, Extension: config.Extension, SessionDir: config.SessionDir}, TaskEnv: h.envIn,
	})
	h.Checkpoints = changes.Open(changes.Config{
		AgentDir: config.AgentDir, Off: config.NoCheckpoints, TitleOf: h.titleOf, Env: h.envIn, BranchFor: h.branchFor,
		OnRecord: func(sessionID, directory string) {
			h.Feed.Publish(directory, events.ChangesRecorded{InSession: events.InSession{SessionID: sessionID}})
			own, _ := h.Tasks.Find(sessionID) // what it brings back is written in another folder
			if t := cmp.Or(own, h.Tasks.At(directory)); t != nil {
				t.Meter.MeasureSoon()
			}
		},
	})
	h.Tasks = task.Open(task.Config{
		AgentDir: config.AgentDir, Changes: h.Checkpoints, Env: h.pool.Env, Trusts: h.pool.Trusts, OnIdle: config.signalIdle,
		OnUpdate: func(t *task.Task) {
			h.Attention.Observe(t.ID(), events.TaskUpdated{ID: t.ID()})
			h.Feed.Publish(t.Project(), events.TaskUpdated{ID: t.ID()})
		},
		OnArchive: func(t *task.Task) { h.Sessions.PublishSessionsOf(t) },
	})
	h.disk = listing.Disk{
		History:   history.Open(history.Config{AgentDir: config.AgentDir, SessionDir: config.SessionDir, Cwd: config.Cwd}),
		Registry:  folder,
		Unsent:    unsent.Open(folder.Path("unsent")),
		Subagents: subagent.Open(folder.Path("subagents")),
		Tasks:     h.Tasks,
		Filing:    filing.Open(folder.Path("filing.json")),
	}
	h.Documents = documents.Open(documents.Config{
		AgentDir: config.AgentDir, Track: h.Checkpoints.Track,
		OnUpdate: func(file documents.Update) {
			h.Feed.Publish(file.Directory, events.FileUpdated{Path: file.Path, Revision: file.Revision})
		},
	})
	h.Attachments = attachments.Open(folder.Path("attachments"))
	h.Kernels = h.newKernels(config)
	h.Browser = browser.New(browser.Config{
		AgentDir: config.AgentDir, Program: config.Browser, ProjectOf: h.Tasks.ProjectOf,
		OnRun: func(sessionID string, app browser.App) {
			h.Feed.Publish(app.Directory, events.PreviewDriven{InSession: events.InSession{SessionID: sessionID}, Path: app.Path})
		},
	})
	sentNotes := notes.Open(folder.Path("notes"), h.Documents.Encodings)
	h.Surfaces = surface.NewBroker(surface.Config{
		Kernels: h.Kernels, Tabs: h.Browser.Tabs, Unseen: h.Browser.Unseen, Attempts: h.Documents.Attempts,
		WithCurrentLines: sentNotes.WithCurrentLines,
	})
	h.Catalog = catalog.New(catalog.Config{
		AgentDir: config.AgentDir,
		Running:  func() []catalog.Source { return h.Sessions.RunningPis() },
		Probe: func(directory string) (offered rpc.Catalog, err error) {
			err = h.Pis.Probe(h.ctx, directory, rpc.ListCatalog, struct{}{}, &offered)
			return offered, err
		},
	})
	h.Providers, h.Packages = h.newProviders(config), h.newPackages(config)
	h.Pis.Services = &session.Services{
		Disk: h.disk, Pool: h.pool, Feed: h.Feed, Surfaces: h.Surfaces, Catalog: h.Catalog, Checkpoints: h.Checkpoints, Attachments: h.Attachments,
		Trash:      &trash.Bin{Dir: folder.Path("trash"), Parts: h.storedFor},
		Notes:      sentNotes,
		Renderings: rendering.Open(folder.Path("renderings")),
		EndKernels: h.Kernels.EndIn, ServeWorker: h.Pis.ServeWorker, Probe: h.Pis.Probe, AskToRelease: config.AskToRelease,
	}
	h.Sessions = session.NewMap(h.ctx, h.Pis.Services)
	h.Pis.Sessions = h.Sessions
	h.Attention = attention.New(attention.Config{
		File: folder.Path("attention.json"), Source: h.Sessions.AttentionSource(), Feed: h.Feed, OnIdle: config.signalIdle,
	})
	h.Pis.Attention = h.Attention
	return h
}

func (h *Hub) newKernels(config Config) *kernel.Manager {
	return kernel.NewManager(kernel.Config{
		AgentDir:  config.AgentDir,
		Env:       h.envIn,
		ProjectOf: h.Tasks.ProjectOf,
		OnUpdate:  func(at kernel.Location) { h.Feed.Publish(at.Directory, events.KernelUpdated{Path: at.Path}) },
		OnUnsaved: func(at kernel.Location) {
			if err := h.Surfaces.Queue.SaveOutputs(h.ctx, at); err != nil {
				slog.Debug("a notebook's outputs wait for a page", "error", err)
			}
		},
		OnIdle: config.signalIdle,
	})
}

// envIn is the environment of the terminal that works in a folder's project, with what a task adds to it.
func (h *Hub) envIn(directory string) []string {
	if t := h.Tasks.At(directory); t != nil {
		return t.Env()
	}
	return h.pool.Env(directory)
}

func (h *Hub) branchFor(directory string) string {
	if t := h.Tasks.At(directory); t != nil {
		return t.BranchName(h.titleOf(t.ID()))
	}
	return ""
}

// titleOf is empty for a session that has been deleted.
func (h *Hub) titleOf(sessionID string) string {
	s, err := h.Sessions.Find(sessionID)
	if err != nil {
		return ""
	}
	summary, _ := s.Summary()
	return summary.Title
}

// storedFor gives all that Easel keeps for a session, by its name in the trash.
func (h *Hub) storedFor(id string) map[string]string {
	record, images, selections := h.disk.Unsent.Paths(id)
	return map[string]string{
		"checkpoints": h.Checkpoints.Dir(id), "seen": h.Documents.ReadValues.Dir(id), "unsent.json": record, "images": images,
		"selections": selections, "renderings": h.Pis.Renderings.Dir(id), "subagents": h.disk.Subagents.Dir(id), "notes": h.Pis.Notes.Dir(id),
		session.AttachmentsPart: h.Attachments.Dir(id),
	}
}

// Reconfigure replaces these three fields of the [Config], for the workers, turns and browsers that start from now on.
func (h *Hub) Reconfigure(maxWorkers int, noCheckpoints bool, browser string) {
	h.pool.SetMax(maxWorkers)
	h.Checkpoints.SetOff(noCheckpoints)
	h.Browser.SetProgram(browser)
}

// Recover deals with what an earlier sidecar left. It returns once an interrupted undo is finished, and does the rest later.
func (h *Hub) Recover() {
	h.Checkpoints.Recover(h.ctx)
	go h.Documents.Writer.RemoveLeftovers()
	go h.Sessions.Sweep()
}

// Close ends the workers, the kernels and the browser, and waits until the workers have saved their replies.
func (h *Hub) Close() {
	h.Attention.Close()
	h.cancel()
	var closing sync.WaitGroup
	closing.Go(h.Kernels.Close)
	closing.Go(h.Tasks.Close)
	closing.Go(h.Browser.Close)
	closing.Go(h.Packages.Wait)
	h.pool.Close()
	closing.Wait()
	h.Checkpoints.Close()
	h.disk.History.Close()
	h.disk.Unsent.Close()
}

// Busy reports whether ending the hub would interrupt a worker, a notebook's cell, a task's set-up, a login or a change of packages.
func (h *Hub) Busy() bool {
	return h.pool.Busy() || h.Kernels.Busy() || h.Tasks.Busy() || h.Providers.Busy() || h.Packages.Busy()
}
