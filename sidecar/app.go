package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/live"
	"github.com/pi-easel/pi-easel/bridge/live/registry"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/httpfront"
	"github.com/pi-easel/pi-easel/httpfront/web"
	"github.com/pi-easel/pi-easel/rpc"
)

// app is one running sidecar: a hub, the server in front of it, and the file that announces them.
type app struct {
	options
	hub      *live.Hub
	registry registry.Registry
	recorder *rpc.Recorder

	mu       sync.Mutex
	server   *http.Server
	instance registry.Instance
}

func newApp(opts options) *app {
	a := &app{options: opts, registry: registry.Open(opts.agentDir)}
	a.hub = live.New(live.Config{
		AgentDir: opts.agentDir, SessionDir: opts.sessionDir, Cwd: opts.cwd,
		Pi: []string{opts.pi}, Extension: opts.extension, MaxWorkers: opts.maxWorkers, WorkerIdle: opts.workerIdle,
		Initialize: a.initialize, OpenPage: a.openPage, OnTerminal: a.announce, AskToRelease: askToRelease,
	})
	return a
}

func (a *app) initialize(params rpc.InitializeParams) (rpc.InitializeResult, error) {
	if a.byPi {
		if err := a.listen(cmp.Or(params.Port, a.port), params.Token); err != nil {
			return rpc.InitializeResult{}, err
		}
	}
	return rpc.InitializeResult{Version: rpc.Version, URL: a.self().URL, Recording: a.recorder != nil}, nil
}

// listen starts serving. Without a token it uses the options', or makes one.
func (a *app) listen(port int, token string) (err error) {
	if token = cmp.Or(token, a.token); token == "" {
		if token, err = keptToken(a.tokenFile); err != nil {
			return err
		}
	}
	page, err := a.page()
	if err != nil {
		return err
	}
	listener, err := listenFrom(port)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: httpfront.New(a.hub, httpfront.Config{
			Version: version, Token: token, Cwd: a.cwd, AgentDir: a.agentDir,
			AllowOrigins: a.allowOrigins, App: page, Foreign: a.uiDir != "", Recorder: a.recorder,
		}),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	go func() { _ = server.Serve(listener) }() // it returns when closed

	a.mu.Lock()
	a.server = server
	a.instance = registry.Instance{Process: registry.FindProcess(os.Getpid()), URL: "http://" + listener.Addr().String(), Token: token, Cwd: a.cwd}
	a.mu.Unlock()
	a.registry.Instances() // sweeps stale ones
	a.announce("")
	slog.Debug("listening", "url", a.self().URL, "swept", a.registry.SweepLeases())
	return nil
}

func (a *app) page() (fs.FS, error) {
	if a.uiDir == "" {
		return web.App(), nil
	}
	root, err := os.OpenRoot(a.uiDir)
	if err == nil {
		_, err = root.Stat("index.html")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a front end's build: %w", a.uiDir, err)
	}
	return root.FS(), nil
}

const (
	maxPort    = 65535
	portsToTry = 100
)

// listenFrom takes the first free loopback port from port on.
func listenFrom(port int) (listener net.Listener, err error) {
	for try := port; try <= min(port+portsToTry, maxPort); try++ {
		if listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(try))); err == nil || port == 0 {
			break
		}
	}
	return listener, err
}

// keptToken reads the secret from a file, writing a new one there first if need be.
func keptToken(path string) (string, error) {
	if path == "" {
		return rand.Text(), nil
	}
	data, err := os.ReadFile(path)
	if token := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text()
	return token, workspace.WriteAtomic(path, []byte(token+"\n"), 0o600)
}

func (a *app) self() registry.Instance {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.instance
}

// announce writes the instance file, naming the terminal's session.
func (a *app) announce(sessionID string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.instance.SessionID = sessionID
	if err := a.registry.Announce(a.instance); err != nil {
		slog.Warn("cannot write the instance file", "error", err)
	}
}

// close frees the port first, and withdraws the instance, so that a successor can start while the workers save.
func (a *app) close() {
	a.mu.Lock()
	server := a.server
	a.mu.Unlock()
	if server != nil {
		_ = server.Close()
	}
	_ = a.registry.Withdraw(os.Getpid()) // it may never have been written
	_ = os.Remove(a.redirectPath())
	a.hub.Close()
}

// askToRelease asks another of the user's sidecars to end an idle worker.
func askToRelease(ctx context.Context, owner registry.Instance, sessionID string) error {
	ctx, cancel := context.WithTimeout(ctx, 8*time.Second)
	defer cancel()
	_, err := call(ctx, owner, http.MethodPost, httpfront.ReleasePath(sessionID), nil)
	return err
}
