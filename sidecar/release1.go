package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/process"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

// release1Version is the only release whose host names no build and cannot hand over. This file replaces
// such a host by the means that it has.
const release1Version = "0.1.0"

func isRelease1(host registry.Host) bool { return host.Build.Version == "" }

// release1Host is a running host of that release.
type release1Host struct {
	registry.Host
	registry  registry.Registry
	pagesTold bool
	keys      []byte // its key file, which it removes as it ends
}

// askToEnd returns nothing while the host is busy, and then has its pages say that the update is waiting.
func (old *release1Host) askToEnd(ctx context.Context) (*handover, error) {
	state, err := old.endIfIdle(ctx)
	if state == nil && err == nil && !old.pagesTold {
		old.pagesTold = old.tellPages(ctx) == nil // a failure is no reason to give up the update
	}
	return state, err
}

// endIfIdle ends the host, and returns what a later release would have handed over. It returns nothing
// while the host is busy.
func (old *release1Host) endIfIdle(ctx context.Context) (*handover, error) {
	if now, running := old.registry.Host(); running && now.Process == old.Process {
		old.Host = now // it may have opened its port, or renewed its token
	}
	state := &handover{Cwd: old.Cwd, Tokens: map[string]string{}}
	if address, err := url.Parse(old.URL); err == nil && old.URL != "" {
		if running, err := old.hasRun(ctx); running || err != nil {
			return nil, err
		}
		state.Port, _ = strconv.Atoi(address.Port()) // a host's address always has one
	}
	for _, instance := range append(old.registry.Instances(), old.Instance) {
		if instance.URL == old.URL && instance.Token != "" {
			state.Tokens[instance.Token] = instance.Cwd
		}
	}
	old.keys, _ = os.ReadFile(hostKeyFile(old.registry)) // without it, no browser is signed in
	if !old.end(ctx) {
		return nil, nil
	}
	return state, nil
}

func (old *release1Host) hasRun(ctx context.Context) (bool, error) {
	answer, err := call(ctx, old.Instance, http.MethodGet, "/session/status", nil)
	if err != nil {
		return false, err
	}
	var statuses map[string]json.RawMessage
	if err := json.Unmarshal(answer, &statuses); err != nil {
		return false, err
	}
	return anyServedBy(old.registry, old.PID, maps.Keys(statuses)), nil
}

// end prefers a signal, after which the host's terminals connect again by themselves. But only the stop
// command finds out whether a kernel is busy. After that command, those terminals wait for /easel, and say so.
func (old *release1Host) end(ctx context.Context) (ending bool) {
	if old.mayHaveKernel(ctx) {
		_, err := askHost(ctx, old.registry, hello{Purpose: purposeStop})
		return err == nil
	}
	host, err := os.FindProcess(old.PID)
	return err == nil && old.Alive() && host.Signal(syscall.SIGTERM) == nil
}

// mayHaveKernel looks for the watchdog that the host starts beside each kernel.
func (old *release1Host) mayHaveKernel(ctx context.Context) bool {
	if runtime.GOOS == "windows" { // which has neither ps nor the signal
		return true
	}
	processes, err := process.Command(ctx, "ps", "-A", "-ww", "-o", "ppid=", "-o", "args=").Output()
	for line := range strings.Lines(string(processes)) {
		parent, args, _ := strings.Cut(strings.TrimSpace(line), " ")
		if parent == strconv.Itoa(old.PID) && strings.Contains(args, "easel-watchdog") {
			return true
		}
	}
	return err != nil
}

// restoreKeys keeps the browsers signed in. The caller holds the host's lock.
func (old *release1Host) restoreKeys() {
	if old.keys == nil {
		return
	}
	if err := workspace.WriteAtomic(hostKeyFile(old.registry), old.keys, 0o600); err != nil {
		slog.Warn("cannot keep the browsers signed in", "error", err)
	}
}

// release1PageModule tells that release's pages of the update, and reloads them. They load a surface module
// when it is registered, and whenever they connect to a new host.
//
//go:embed release1-page.js
var release1PageModule []byte

func writeRelease1PageModule(r registry.Registry) (rpc.RegisterParams, error) {
	module := rpc.RegisterParams{ID: "easel-update", ModulePath: r.Path("release1-page.js")}
	return module, workspace.WriteAtomic(module.ModulePath, release1PageModule, 0o600)
}

// tellPages registers the module with the old host, as an extension would.
func (old *release1Host) tellPages(ctx context.Context) error {
	module, err := writeRelease1PageModule(old.registry)
	if err != nil {
		return err
	}
	conn, _, err := dialHost(ctx, old.registry, hello{Purpose: purposeRelay, PID: os.Getpid()})
	if err != nil {
		return err
	}
	defer conn.Close()
	return writeLine(conn, map[string]any{"jsonrpc": "2.0", "method": rpc.SurfaceRegister, "params": module})
}

// reloadRelease1Pages registers the module with the new host, for the pages that have not got it from the old one.
func (a *app) reloadRelease1Pages() {
	module, err := writeRelease1PageModule(a.registry)
	if err == nil {
		_, err = a.hub.Surfaces.Modules.Register(module.ID, module.ModulePath)
	}
	if err != nil {
		slog.Warn("cannot make the open pages reload", "error", err)
	}
}

// noticeRelease1Pages registers the module once a page of that release asks for its modules. Such a page was left
// open while Easel was stopped and updated, so no successor knows of it. Later pages say that they reload by themselves.
func (a *app) noticeRelease1Pages(next http.Handler) http.Handler {
	if a.UIDir != "" {
		return next
	}
	register := sync.OnceFunc(a.reloadRelease1Pages)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/easel/surfaces" && r.Header.Get("Sec-Fetch-Site") == "same-origin" && !r.URL.Query().Has("selfUpdating") {
			register()
		}
		next.ServeHTTP(w, r)
	})
}
