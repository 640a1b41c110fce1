package main

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/settings"
	"github.com/pi-easel/pi-easel/httpfront"
	"github.com/pi-easel/pi-easel/rpc"
)

// app is what a host and a sidecar that stands alone have in common: a hub, the server in front of
// it, and the tokens that the server admits.
type app struct {
	options
	hub      *bridge.Hub
	registry registry.Registry
	recorder *rpc.Recorder
	files    *ownFiles
	lifetime *lifetime // only a host waits for it
	// keyFile keeps the browsers' keys for the next sidecar. It may be set until the first listen.
	keyFile string
	// isHost is false for a sidecar that stands alone. It may be set until the first listen.
	isHost bool
	// keepKeys leaves all keys at exit, because a successor is waiting or a flag has fixed the token.
	keepKeys atomic.Bool

	listenMu     sync.Mutex // held while the fields below are set, which happens once
	server       *http.Server
	front        *httpfront.Server
	address      *net.TCPAddr
	settings     *settings.Store
	startServing func()

	mu          sync.Mutex // guards credentials
	credentials []*credential
	// renewed is set once tokens have been replaced. A terminal that was away then may bring back an old one.
	renewed atomic.Bool
}

func newApp(opts options) *app {
	a := &app{options: opts, registry: registry.Open(opts.agentDir), lifetime: newLifetime()}
	a.files = newOwnFiles(a.registry)
	config := bridge.Config{
		AgentDir: opts.agentDir, SessionDir: opts.sessionDir, Cwd: opts.cwd,
		Pi: piCommand(opts.pi), Extension: opts.extension, MaxWorkers: opts.MaxWorkers, WorkerIdle: opts.workerIdle,
		AskToRelease: askToRelease, OnIdle: a.lifetime.recheck, NoCheckpoints: !opts.Checkpoints, Browser: opts.Browser,
	}
	if !opts.given["extension"] {
		config.WorkerExtension = a.files.extension
	}
	a.hub = bridge.New(config)
	return a
}

// listen opens the first free port from port on, unless the app has one already.
func (a *app) listen(port int) error {
	a.listenMu.Lock()
	defer a.listenMu.Unlock()
	if a.server != nil {
		return nil
	}
	page, err := a.page()
	if err != nil {
		return err
	}
	listener, err := listenFrom(port)
	if err != nil {
		return err
	}
	a.files.keep()
	a.hub.Recover()
	a.address = listener.Addr().(*net.TCPAddr)
	a.settings = a.openSettings()
	a.front = httpfront.New(a.hub, httpfront.Config{
		Version: version, BuildID: buildID, Port: a.address.Port, Cwd: a.cwd, AgentDir: a.agentDir, KeyFile: a.keyFile,
		Settings: a.settings, App: page, Foreign: a.UIDir != "", Recorder: a.recorder,
		OnPages: a.lifetime.setPages, RenewTokens: a.renewTokens,
		OnPush: func() { a.lifetime.holdFor(pushGrace) },
	})
	if port != 0 && port != a.address.Port {
		warnOfKeys(a.front.DropBrowserKeys()) // the program that has the port can serve a page there which reads them
	}
	warnOfKeys(a.front.SignOutPhonesNotAt(a.address.String()))
	a.server = &http.Server{
		Handler:           a.noticeRelease1Pages(a.front),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	a.startServing = sync.OnceFunc(func() {
		go func() { _ = a.server.Serve(listener) }() // it returns when closed
	})

	a.registry.Instances() // sweeps stale ones
	slog.Debug("listening", "url", a.url(), "swept", a.registry.SweepLeases())
	return nil
}

func (a *app) frontIfListening() *httpfront.Server {
	a.listenMu.Lock()
	defer a.listenMu.Unlock()
	return a.front
}

// url is valid once listen has succeeded.
func (a *app) url() string { return "http://" + a.address.String() }

// dropKeysAtExit ends the keys that are not meant to outlast this sidecar.
func (a *app) dropKeysAtExit() {
	switch {
	case a.keepKeys.Load():
	case !a.isHost: // its key file is named for its token, which ends now
		warnOfKeys(a.front.DropKeys())
	case !a.settings.Running().Remember:
		warnOfKeys(a.front.DropBrowserKeys())
	}
}

func warnOfKeys(err error) {
	if err != nil {
		slog.Warn("cannot remove the browsers' keys", "error", err)
	}
}

func (a *app) page() (fs.FS, error) {
	if a.UIDir == "" {
		return a.files, nil
	}
	return foreignPage(a.UIDir)
}

// foreignPage opens the build of another front end.
func foreignPage(dir string) (fs.FS, error) {
	root, err := os.OpenRoot(dir)
	if err == nil {
		_, err = root.Stat("index.html")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a front end's build: %w", dir, err)
	}
	return root.FS(), nil
}

const portsToTry = 100

// listenFrom takes the first free loopback port from port on.
func listenFrom(port int) (listener net.Listener, err error) {
	for try := port; try <= min(port+portsToTry, settings.MaxPort); try++ {
		if listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(try))); err == nil || port == 0 {
			break
		}
	}
	return listener, err
}

// stopServing frees the port and removes the app's files, so that a successor can start while the workers save.
func (a *app) stopServing() {
	a.listenMu.Lock()
	defer a.listenMu.Unlock()
	if a.server == nil {
		return
	}
	_ = a.server.Close()
	a.dropKeysAtExit()
	a.front.Close()
	for _, c := range a.allCredentials() {
		c.unpublish()
	}
	_ = os.Remove(a.redirectPath()) // it may never have been written
}

func (a *app) close() {
	a.stopServing()
	a.hub.Close()
	a.files.remove()
}

// askToRelease asks another of the user's sidecars to end an idle worker.
func askToRelease(ctx context.Context, owner registry.Instance, sessionID string) error {
	ctx, cancel := context.WithTimeout(ctx, 8*time.Second)
	defer cancel()
	_, err := call(ctx, owner, http.MethodPost, httpfront.ReleasePath(sessionID), nil)
	return err
}
