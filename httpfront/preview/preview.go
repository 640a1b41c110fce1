// Package preview serves the user's web app, or an HTML file of their project, for the page to show in a frame.
//
// The app is untrusted, so each preview has a loopback port of its own, and with it an origin that is not Easel's. A
// port reaches its one target and nothing else. Every HTML page gets the picker, a script that lets the user point at
// elements, and only Easel's page may frame it.
package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser"
)

const (
	// maxPreviews is far above any real number of tabs. Beyond it, the one that was opened longest ago is closed.
	maxPreviews = 32
	// maxPaths is how many of one server's addresses are told of its changes. They are those opened last.
	maxPaths = 100
	// checkInterval is how often a page's files, or a server that is down, are looked at.
	checkInterval = 200 * time.Millisecond
)

// ErrTarget means that something cannot be previewed.
var ErrTarget = errors.New("cannot be previewed")

// Config is what previews need from the server around them.
type Config struct {
	// Picker opens the script that is added to each page.
	Picker func() (fs.File, error)
	Apps   *browser.Apps
	// SidecarPorts gives the ports that no preview reaches or comes near.
	SidecarPorts func() []int
	// OnStatus is told when a preview's [Status] has changed, once for each path under which it has been opened.
	OnStatus func(browser.App)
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
	// Live means that the app is to be shown from the host's browser, and not in a frame.
	Live bool `json:"live,omitempty"`
	// Withheld are the data files that an HTML file has asked for, and that the user has yet to allow.
	Withheld []string `json:"withheld,omitempty"`
}

// Choice is a decision about an app.
type Choice struct {
	Live *bool `json:"live,omitempty"`
	// RefusedBy is a URL that the framed app has failed to reach. If a server listens there, it has refused the frame's
	// origin, and the app is shown live from now on.
	RefusedBy string `json:"refusedBy,omitempty"`
	// Allow names withheld files, which the page may read from now on.
	Allow []string `json:"allow,omitempty"`
}

// content is a dev server, or the files of a project.
type content interface {
	http.Handler
	// status looks at the target now. It leaves out what the manager knows: Port, Live, and a server's Start.
	status() Status
	// needsWatching reports whether the status may change without a request.
	needsWatching() bool
}

type preview struct {
	browser.App // the whole
	apps        *browser.Apps
	content     content
	port        int
	close       func()

	mu       sync.Mutex
	parents  []string // the origins of Easel's pages, which may frame it
	paths    []string // those under which it has been opened
	reported Status
}

// Manager is a sidecar's previews.
type Manager struct {
	config   Config
	watching chan struct{} // a semaphore, held by the one Watch that looks
	starting sync.Mutex    // keeps two requests from competing for one app's port

	mu       sync.Mutex
	previews []*preview // the one opened last is last
}

// NewManager opens no port.
func NewManager(config Config) *Manager {
	return &Manager{config: config, watching: make(chan struct{}, 1)}
}

// Open serves an app unless that is being served, and lets pages of the parent origin frame it.
func (m *Manager) Open(app browser.App, parent string) (Status, error) {
	p, err := m.findOrStart(app.Whole())
	if err != nil {
		return Status{}, err
	}
	p.mu.Lock()
	if parent != "" && !slices.Contains(p.parents, parent) {
		p.parents = append(p.parents, parent)
	}
	if !slices.Contains(p.paths, app.Path) {
		p.paths = append(p.paths[max(len(p.paths)-maxPaths+1, 0):], app.Path)
	}
	p.mu.Unlock()
	status := m.check(p)
	status.Live = m.config.Apps.Get(app).Live
	if u := app.URL(); u != nil {
		status.Start = (&url.URL{Path: cmp.Or(u.Path, "/"), RawPath: u.RawPath, RawQuery: u.RawQuery, Fragment: u.Fragment}).String()
	}
	return status, nil
}

// Site says where the host's browser finds an app: a server at its own address, and a file at its preview's.
func (m *Manager) Site(app browser.App) (browser.Site, error) {
	status, err := m.Open(app, "")
	if err != nil {
		return browser.Site{}, err
	}
	if app.URL() != nil {
		return browser.Site{URL: app.Path, Version: status.Version, Paths: m.pathsOf(app.Whole())}, nil
	}
	origin := fmt.Sprint("http://127.0.0.1:", status.Port)
	return browser.Site{URL: origin + status.Start, Root: origin + status.Root, Version: status.Version, Withheld: status.Withheld}, nil
}

// Choose remembers a decision, and announces it.
func (m *Manager) Choose(app browser.App, choice Choice) error {
	p, err := m.findOrStart(app.Whole())
	if err != nil {
		return err
	}
	if isListening(choice.RefusedBy) {
		choice.Live = new(true)
	}
	err = m.config.Apps.Update(app, func(preferences *browser.Preferences) {
		preferences.Live = *cmp.Or(choice.Live, &preferences.Live)
		preferences.DataFiles = slices.Compact(slices.Sorted(slices.Values(append(preferences.DataFiles, choice.Allow...))))
	})
	if page, isFile := p.content.(*files); isFile && len(choice.Allow) > 0 {
		page.loadAgain()
	}
	m.announce(p)
	return err
}

func (m *Manager) findOrStart(app browser.App) (*preview, error) {
	m.starting.Lock()
	defer m.starting.Unlock()
	if p := m.touch(app, nil); p != nil {
		return p, nil
	}
	p, err := m.start(app)
	if err != nil {
		return nil, err
	}
	return m.touch(app, p), nil
}

// touch makes an app's preview the latest, and returns it. If there is none, it adds the one given, which may be nil.
func (m *Manager) touch(app browser.App, p *preview) *preview {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.previews, func(other *preview) bool { return other.App == app }); i >= 0 {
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

func (m *Manager) start(app browser.App) (p *preview, err error) {
	p = &preview{App: app, apps: m.config.Apps}
	if app.URL() != nil {
		p.content, err = newProxy(p, m.config.SidecarPorts())
	} else {
		p.content, err = newFiles(p)
	}
	if err != nil {
		return nil, err
	}
	listener, err := m.listen(app)
	if err != nil {
		return nil, err
	}
	p.port = portOf(listener)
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

// check looks at a preview's target, and announces a change.
func (m *Manager) check(p *preview) Status {
	status := p.content.status()
	status.Port = p.port
	p.mu.Lock()
	changed := !reflect.DeepEqual(status, p.reported) && p.reported.Port != 0
	p.reported = status
	p.mu.Unlock()
	if changed {
		m.announce(p)
	}
	return status
}

func (m *Manager) announce(p *preview) {
	for _, path := range m.pathsOf(p.App) {
		m.config.OnStatus(browser.App{Directory: p.Directory, Path: path})
	}
}

func (m *Manager) pathsOf(app browser.App) []string {
	for _, p := range m.all() {
		if p.App == app {
			p.mu.Lock()
			defer p.mu.Unlock()
			return slices.Clone(p.paths)
		}
	}
	return nil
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

func refuse(path, reason string) error { return fmt.Errorf("%.200s %w: %s", path, ErrTarget, reason) }

func (p *preview) reportedVersion() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.reported.Version
}
