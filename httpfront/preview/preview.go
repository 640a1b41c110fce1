// Package preview serves the user's web app, or an HTML file of their project, for the page to show in a frame.
//
// The app is untrusted, so each preview has a loopback port of its own, and with it an origin that is not Easel's. A
// port reaches its one target and nothing else. Every HTML page gets the picker, a script that lets the user point at
// elements, and only Easel's page may frame it.
package preview

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	// maxPreviews is far above any real number of tabs. Beyond it, the one that was opened longest ago is closed.
	maxPreviews = 32
	// checkInterval is how often a page's files, or a server that is down, are looked at.
	checkInterval = 200 * time.Millisecond
)

// ErrTarget means that something cannot be previewed.
var ErrTarget = errors.New("cannot be previewed")

// Config is what previews need from the server around them.
type Config struct {
	// Picker opens the script that is added to each page.
	Picker func() (fs.File, error)
	// OnStatus is told when a preview's [Status] has changed.
	OnStatus func(Target)
}

// Target is what a preview shows.
type Target struct {
	Directory string
	// Path is a loopback URL, or the absolute path of an HTML file in the project.
	Path string
}

// Status says where a preview is served, and how its target is.
type Status struct {
	Port int `json:"port"`
	// Start is the path, query and fragment of the first page.
	Start string `json:"start"`
	// Root is the start of every path of a file's preview. It is a credential for the project's web assets.
	Root string `json:"root,omitempty"`
	// Down means that the server does not answer.
	Down bool `json:"down,omitempty"`
	// Version rises when the page should be loaded again: its files have changed, or its server is back.
	Version int `json:"version"`
}

// content is a dev server, or the files of a project.
type content interface {
	http.Handler
	// status looks at the target now. Its Port is not set.
	status() Status
	// needsWatching reports whether the status may change without a request.
	needsWatching() bool
}

type preview struct {
	Target
	content content
	port    int
	close   func()

	mu       sync.Mutex
	parents  []string // the origins of Easel's pages, which may frame it
	reported Status
}

// Manager is a sidecar's previews.
type Manager struct {
	config   Config
	watching chan struct{} // a semaphore, held by the one Watch that looks

	mu       sync.Mutex
	previews []*preview // the one opened last is last
}

// NewManager opens no port.
func NewManager(config Config) *Manager {
	return &Manager{config: config, watching: make(chan struct{}, 1)}
}

// Open serves a target unless that is being served, and lets pages of the parent origin frame it. No preview reaches
// or comes near the sidecars' ports.
func (m *Manager) Open(target Target, parent string, sidecarPorts []int) (Status, error) {
	p := m.touch(target, nil)
	if p == nil {
		started, err := m.start(target, sidecarPorts)
		if err != nil {
			return Status{}, err
		}
		if p = m.touch(target, started); p != started {
			started.close() // another request was quicker
		}
	}
	p.mu.Lock()
	if parent != "" && !slices.Contains(p.parents, parent) {
		p.parents = append(p.parents, parent)
	}
	p.mu.Unlock()
	return m.check(p), nil
}

// touch makes a target's preview the latest, and returns it. If there is none, it adds the one given, which may be nil.
func (m *Manager) touch(target Target, p *preview) *preview {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.previews, func(other *preview) bool { return other.Target == target }); i >= 0 {
		p = m.previews[i]
		m.previews = slices.Delete(m.previews, i, i+1)
	}
	if p != nil {
		m.previews = append(m.previews, p)
	}
	if len(m.previews) > maxPreviews {
		go m.previews[0].close()
		m.previews = m.previews[1:]
	}
	return p
}

func (m *Manager) start(target Target, sidecarPorts []int) (p *preview, err error) {
	p = &preview{Target: target}
	if IsURL(target.Path) {
		p.content, err = newProxy(p, sidecarPorts)
	} else {
		p.content, err = newFiles(p)
	}
	if err != nil {
		return nil, err
	}
	listener, err := listenAwayFrom(sidecarPorts)
	if err != nil {
		return nil, err
	}
	p.port = listener.Addr().(*net.TCPAddr).Port
	ctx, cancel := context.WithCancel(context.Background()) // it also ends WebSockets, which the server lets go of
	server := &http.Server{
		Handler:           guarded(p, m.config.Picker),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	p.close = func() {
		cancel()
		_, _ = server.Close(), listener.Close()
	}
	go func() { _ = server.Serve(listener) }() // it returns when closed
	return p, nil
}

// listenAwayFrom takes a random port on which no sidecar would ever listen. An app can leave a service worker at its
// origin, which must not come to control Easel's page.
func listenAwayFrom(sidecarPorts []int) (listener net.Listener, err error) {
	const lowest, highest, fallbackRange, attempts = 20_000, 32_000, 200, 50
	for range attempts {
		port := lowest + rand.IntN(highest-lowest)
		if slices.ContainsFunc(sidecarPorts, func(taken int) bool { return max(taken-port, port-taken) <= fallbackRange }) {
			continue
		}
		if listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			return listener, nil
		}
	}
	return nil, errors.Join(errors.New("found no free port for the preview"), err)
}

// check looks at a preview's target, and announces a change.
func (m *Manager) check(p *preview) Status {
	status := p.content.status()
	status.Port = p.port
	p.mu.Lock()
	changed := status != p.reported && p.reported.Port != 0
	p.reported = status
	p.mu.Unlock()
	if changed {
		m.config.OnStatus(p.Target)
	}
	return status
}

// Watch announces changes until ctx ends. Call it for each listener: only one call looks at a time.
func (m *Manager) Watch(ctx context.Context) {
	select {
	case m.watching <- struct{}{}:
		defer func() { <-m.watching }()
	case <-ctx.Done():
		return
	}
	for tick := time.Tick(checkInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		for _, p := range m.all() {
			if p.content.needsWatching() {
				m.check(p)
			}
		}
	}
}

// Close closes every port.
func (m *Manager) Close() {
	for _, p := range m.all() {
		p.close()
	}
}

func (m *Manager) all() []*preview {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.previews)
}

// IsURL tells a server's address from a file's path.
func IsURL(path string) bool {
	u, err := url.Parse(path)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https")
}

func refuse(path, reason string) error { return fmt.Errorf("%.200s %w: %s", path, ErrTarget, reason) }

func (p *preview) reportedVersion() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.reported.Version
}
