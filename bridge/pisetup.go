package bridge

import (
	"context"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/packages"
	"github.com/pi-easel/pi-easel/bridge/pi/peer"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/providers"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/pi/trust"
	"github.com/pi-easel/pi-easel/rpc"
)

// This file connects what changes Pi's own set-up, which is its logins, packages and trust, to the Pis that are running.

func (h *Hub) newProviders(config Config) *providers.Manager {
	return providers.New(h.ctx, providers.Config{
		Probe: h.Pis.Probe,
		WithPi: func(ctx context.Context, directory string, onStep func(rpc.LoginStep), use func(rpc.Caller) error) error {
			return h.Pis.WithProbe(ctx, directory, peer.ProbeOptions{ProbeOptions: pool.ProbeOptions{Lasting: true}, OnLoginStep: onStep}, use)
		},
		OnLogin: func() {
			h.Feed.Publish("", events.LoginUpdated{})
			config.signalIdle()
		},
		OnCredentials: func() {
			h.Catalog.Forget()
			h.Sessions.RefreshModels()
			h.Feed.Publish("", events.CatalogUpdated{})
		},
	})
}

func (h *Hub) newPackages(config Config) *packages.Manager {
	return packages.New(h.ctx, packages.Config{
		AgentDir: config.AgentDir, BackupDir: registry.Open(config.AgentDir).Path("package-backups"),
		Trusts: h.pool.TrustsResources, IsOffline: h.pool.IsOffline, Env: h.pool.Env, Command: h.pool.Command,
		WithBarePi: func(ctx context.Context, project string, lasting bool, use func(rpc.Caller) error) error {
			return h.Pis.WithProbe(ctx, project, peer.ProbeOptions{ProbeOptions: pool.ProbeOptions{Bare: true, Lasting: lasting}}, use)
		},
		TryPi: func(ctx context.Context, project string) error {
			return h.Pis.Probe(ctx, project, rpc.ListCatalog, struct{}{}, nil)
		},
		OnJob: func() {
			h.Feed.Publish("", events.PackageJobUpdated{})
			config.signalIdle()
		},
		OnPackages: h.outdate,
	})
}

// outdate has the next workers and catalogs load their resources anew, in a project, or with none in all.
func (h *Hub) outdate(project string) {
	h.pool.Outdate(project)
	h.Catalog.Forget()
	h.Feed.Publish("", events.CatalogUpdated{})
}

// Trust is whether Pi would load a project's own resources in a worker.
type Trust struct {
	Project string `json:"project"`
	Trusted bool   `json:"trusted"`
	// Resources are the paths of what Pi loads only with trust. Those in the project are relative.
	Resources []string `json:"resources"`
}

// Trust describes a project, which is named by its real path.
func (h *Hub) Trust(project string) Trust {
	return Trust{Project: project, Trusted: h.pool.TrustsResources(project), Resources: trust.Resources(project)}
}

// SetTrust saves the user's decision on a project, for Pi's terminal too.
func (h *Hub) SetTrust(ctx context.Context, project string, trusted bool) error {
	if err := trust.Save(ctx, h.Pis.AgentDir, project, trusted); err != nil {
		return err
	}
	h.pool.OverruleTerminals(project, trusted)
	h.outdate(project)
	return nil
}
