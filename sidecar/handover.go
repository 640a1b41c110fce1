package main

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// This file is a host's side of an update. See "Updates" in docs/reference/architecture.md.

// handover is what a host passes to its successor. It holds tokens, so it is never logged or stored.
// Other builds read it: a field may be added, but none may be renamed or given another meaning.
type handover struct {
	// Port is zero if the host has not opened one.
	Port int    `json:"port"`
	Cwd  string `json:"cwd"`
	// Tokens has the default folder of each token that the host admits.
	Tokens  map[string]string `json:"tokens"`
	Renewed bool              `json:"renewed"`
	// Pi is the command that runs workers in a project without a terminal, if a terminal has named it.
	Pi []string `json:"pi,omitempty"`
}

const (
	// installCheckInterval is how often a host looks whether another build has been installed in its place.
	installCheckInterval = 2 * time.Second
	// maxSuccessorRetry bounds the growing pause between two starts of a build that fails to take over.
	maxSuccessorRetry = 5 * time.Minute
)

// watchInstallation starts the build that has been installed over this one, and keeps the pages told
// of whether a successor is waiting.
func (h *host) watchInstallation() {
	ticker := time.NewTicker(installCheckInterval)
	defer ticker.Stop()
	var previous registry.Build
	var nextStart time.Time
	var pause time.Duration
	for {
		select {
		case <-h.ctx.Done():
			return
		case <-ticker.C:
		}
		if _, running := h.registry.Successor(); running {
			continue
		}
		if front := h.frontIfListening(); front != nil {
			front.Update.SetWaiting(false)
		}
		switch found := installed().build(); {
		case found.ID == "" || installed().isOwnBuild():
		case found != previous: // a package manager may still be unpacking it
			previous, nextStart, pause = found, time.Time{}, installCheckInterval
		case time.Now().After(nextStart):
			pause = min(2*pause, maxSuccessorRetry)
			nextStart = time.Now().Add(pause)
			startSuccessor(&h.options)
		}
	}
}

// handOver answers a successor. It returns nothing while the host is busy; otherwise the host must end.
func (h *host) handOver(to registry.Build) (*handover, error) {
	// A build that has been installed in this one's place is the user's choice, even if it is older.
	replacesInstallation := to.ID != "" && to.ID != buildID && to.ID == installed().build().ID
	if !to.NewerThan(ownBuild()) && !replacesInstallation {
		return nil, fmt.Errorf("the host is pi-easel %v, and %v is not newer", ownBuild(), to)
	}
	state := &handover{Cwd: h.cwd, Tokens: map[string]string{}}
	if front := h.frontIfListening(); front != nil {
		if !front.Update.RefuseWritesIfIdle(h.isWorking) {
			front.Update.SetWaiting(true)
			return nil, nil
		}
		state.Port = h.address.Port
	}
	slog.Info("handing over", "to", to)
	h.keepKeys.Store(true)
	state.Renewed = h.renewed.Load()
	for _, c := range h.allCredentials() {
		if instance := c.current(); instance.Token != "" {
			state.Tokens[instance.Token] = instance.Cwd
		}
	}
	if command := h.defaultPi.Load(); command != nil {
		state.Pi = *command
	}
	return state, nil
}

// endForSuccessor ends a host that has handed over.
func (h *host) endForSuccessor() {
	h.tellTerminals(rpc.SidecarRestart)
	h.end()
}

// isWorking reports whether a handover would disturb anything. Unlike an ordinary exit, it also waits for
// the terminals' runs, whose tools and checkpoints need the host.
func (h *host) isWorking() bool {
	return h.hub.Busy() || h.hub.Attention.Busy() || anyServedBy(h.registry, os.Getpid(), maps.Keys(h.hub.Sessions.Statuses()))
}

// inherit opens the old host's port, and admits its tokens there.
func (h *host) inherit(state handover) error {
	if len(state.Pi) > 0 {
		h.setDefaultPi(state.Pi, h.extension)
	}
	if state.Port == 0 {
		return nil // the first terminal opens it, as for any host
	}
	if err := h.listen(state.Port, ""); err != nil {
		return err
	}
	h.renewed.Store(state.Renewed)
	if h.address.Port == state.Port { // or else clients are sending these tokens to another program
		for token, cwd := range state.Tokens {
			c := &credential{app: h.app, id: "inherited-" + rand.Text(), instance: registry.Instance{Cwd: cwd}}
			c.register(token)
		}
	}
	h.startServing()
	return nil
}
