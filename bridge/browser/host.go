package browser

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
	"github.com/pi-easel/pi-easel/bridge/browser/internal/profile"
)

// defaultIdleTimeout outlasts a model's longest pause between two calls.
const defaultIdleTimeout = 5 * time.Minute

// ErrNoBrowser means that the user has no browser that the host can drive.
var ErrNoBrowser = devtools.ErrNoBrowser

// Config is what the browser needs from the program around it.
type Config struct {
	AgentDir string
	// Program is the browser that the user has named. Without one, the usual ones are looked for.
	Program string
	// IdleTimeout, unless it is zero, replaces the time after which what nobody uses is closed.
	IdleTimeout time.Duration
	// ProjectOf gives the project of a session's folder. Its sessions share their logins.
	ProjectOf func(directory string) string
	// OnRun is told when the agent begins to drive an app.
	OnRun func(sessionID string, app App)
}

// Server is what the browser needs from the sidecar's HTTP side.
type Server interface {
	// Picker is the script that each of an app's documents gets. It fails if the page that is served is not Easel's own.
	Picker() (string, error)
	// Site says where an app is served, or why it cannot be previewed.
	Site(App) (Site, error)
	// SidecarPorts are those of this sidecar and of the user's others.
	SidecarPorts() []int
	// UnseenLink opens Easel's page as the unseen one, until revoke is called.
	UnseenLink() (link string, revoke func())
}

// Host is a sidecar's browser. Each of its parts has its own state and its own lock.
type Host struct {
	Apps   *Apps
	Tabs   *Tabs
	Unseen *UnseenPage

	setup *setup
}

// setup is what the parts have in common.
type setup struct {
	Config
	server  atomic.Pointer[Server]
	program atomic.Pointer[string]
}

func (s *setup) findProgram() (string, error) { return devtools.FindProgram(*s.program.Load()) }

// New starts nothing, and does no I/O.
func New(config Config) *Host {
	config.IdleTimeout = cmp.Or(config.IdleTimeout, defaultIdleTimeout)
	s, dir := &setup{Config: config}, filepath.Join(config.AgentDir, "easel")
	s.program.Store(&config.Program)
	apps := &Apps{dir: filepath.Join(dir, "apps")}
	return &Host{
		Apps:   apps,
		Tabs:   &Tabs{setup: s, apps: apps, profiles: profile.NewPool(filepath.Join(dir, "browser", "projects")), open: map[tabKey]*Tab{}},
		Unseen: &UnseenPage{setup: s, profiles: filepath.Join(dir, "browser", "page")},
		setup:  s,
	}
}

// SetServer must be called before the browser can be used.
func (h *Host) SetServer(server Server) { h.setup.server.Store(&server) }

// SetProgram replaces [Config.Program] for the browsers that start from now on.
func (h *Host) SetProgram(program string) { h.setup.program.Store(&program) }

// Try starts the browser once, and gives its path and version.
func (h *Host) Try(ctx context.Context) (string, error) {
	program, err := h.setup.findProgram()
	if err != nil {
		return "", err
	}
	b, err := devtools.Start(ctx, program, h.Unseen.profiles)
	if err != nil {
		return "", err
	}
	defer b.Close()
	return program + ", " + b.Version, nil
}

// Close returns once every browser has exited.
func (h *Host) Close() {
	var closing sync.WaitGroup
	closing.Go(h.Unseen.close)
	closing.Go(h.Tabs.profiles.Close)
	closing.Wait()
}

func (s *setup) serverIfListening() (Server, error) {
	if server := s.server.Load(); server != nil {
		return *server, nil
	}
	return nil, errors.New("this sidecar serves no page yet; ask the user to type /easel")
}
