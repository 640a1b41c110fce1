// Package catalog finds out which models, tools and commands Pi has in a folder.
package catalog

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/rpc"
)

const (
	// probeMaxAge is how long a probe's answer is used. Clients ask for several lists at once, and often.
	probeMaxAge = time.Minute
	// detailTimeout is short because what it waits for is only a detail of a session's state.
	detailTimeout = time.Second
)

// Source is a running Pi.
type Source struct {
	Directory string
	List      func(context.Context) (rpc.Catalog, error)
}

// Config says whom to ask.
type Config struct {
	AgentDir string
	// Running lists the Pis that are connected.
	Running func() []Source
	// Probe starts a Pi in a folder only to ask it.
	Probe func(directory string) (rpc.Catalog, error)
}

// Cache asks a running Pi if there is one, and remembers what probes have answered.
type Cache struct {
	config Config

	mu     sync.Mutex
	probes map[string]*probe          // the latest in each folder
	models map[rpc.ModelRef]rpc.Model // all that were ever listed
}

type probe struct {
	revision revision // as it started

	done    chan struct{} // closed once the fields below are set
	catalog rpc.Catalog
	err     error
	at      time.Time
}

func (p *probe) finished() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// usable reports whether the probe is still running, or has a recent answer from files that are unchanged.
func (p *probe) usable(now revision) bool {
	return !p.finished() || p.err == nil && p.revision == now && time.Since(p.at) < probeMaxAge
}

// revision is when each of the files that decide Pi's models was last written.
type revision [4]int64

func (c *Cache) revision(directory string) (r revision) {
	for i, path := range [len(r)]string{
		filepath.Join(c.config.AgentDir, "models.json"),
		filepath.Join(c.config.AgentDir, "auth.json"),
		filepath.Join(c.config.AgentDir, "settings.json"),
		filepath.Join(directory, ".pi", "settings.json"),
	} {
		if info, err := os.Stat(path); err == nil {
			r[i] = info.ModTime().UnixNano()
		}
	}
	return r
}

// New asks nobody yet.
func New(config Config) *Cache {
	return &Cache{
		config: config,
		probes: map[string]*probe{}, models: map[rpc.ModelRef]rpc.Model{},
	}
}

// Get returns a folder's catalog.
func (c *Cache) Get(ctx context.Context, directory string) (rpc.Catalog, error) {
	if catalog, ok := c.askRunning(ctx, directory); ok {
		return catalog, nil
	}
	return c.Probed(ctx, directory)
}

// Probed returns the catalog of a Pi that has just started in a folder.
func (c *Cache) Probed(ctx context.Context, directory string) (rpc.Catalog, error) {
	p := c.findOrStartProbe(directory)
	select {
	case <-p.done:
		return p.catalog, p.err
	case <-ctx.Done():
		return rpc.Catalog{}, ctx.Err()
	}
}

// Forget drops what probes have answered or are about to, since Pi's logins, packages or trust have changed.
func (c *Cache) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.probes)
}

func (c *Cache) askRunning(ctx context.Context, directory string) (rpc.Catalog, bool) {
	for _, pi := range c.config.Running() {
		if pi.Directory != directory {
			continue
		}
		if catalog, err := pi.List(ctx); err == nil {
			c.learn(catalog)
			return catalog, true
		}
	}
	return rpc.Catalog{}, false
}

func (c *Cache) findOrStartProbe(directory string) *probe {
	now := c.revision(directory)
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.probes[directory]; p != nil && p.usable(now) {
		return p
	}
	p := &probe{revision: now, done: make(chan struct{})}
	c.probes[directory] = p
	go func() {
		p.catalog, p.err = c.config.Probe(directory)
		p.at = time.Now()
		c.learn(p.catalog)
		close(p.done)
	}()
	return p
}

func (c *Cache) learn(catalog rpc.Catalog) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, model := range catalog.Models {
		c.models[model.Ref()] = model
	}
}

// DefaultModel is the model of a new session in a folder. It starts no Pi, and is nil if only that would tell.
func (c *Cache) DefaultModel(directory string) *rpc.ModelRef {
	ctx, cancel := context.WithTimeout(context.Background(), detailTimeout)
	defer cancel()
	if catalog, ok := c.askRunning(ctx, directory); ok {
		return catalog.NewSessionModel()
	}
	c.mu.Lock()
	p := c.probes[directory]
	c.mu.Unlock()
	if p == nil || !p.finished() || !p.usable(c.revision(directory)) {
		return nil
	}
	return p.catalog.NewSessionModel()
}

// Model finds a model that any Pi has listed. It starts no Pi, but asks a running one if none has listed any.
func (c *Cache) Model(ref rpc.ModelRef) (rpc.Model, bool) {
	c.mu.Lock()
	anyListed := len(c.models) > 0
	c.mu.Unlock()
	if !anyListed {
		if running := c.config.Running(); len(running) > 0 {
			ctx, cancel := context.WithTimeout(context.Background(), detailTimeout)
			defer cancel()
			c.askRunning(ctx, running[0].Directory)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	model, listed := c.models[ref]
	return model, listed
}
