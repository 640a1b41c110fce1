// Package packages lists, installs, updates and removes Pi's packages.
//
// Pi's own command line makes each change. A probe that has loaded no package finds out what is installed, so a
// package that keeps Pi from starting can still be removed.
package packages

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/rpc"
)

// Config says how Pi is reached, and whom to tell.
type Config struct {
	AgentDir string
	// BackupDir gets the user's files that a change would destroy.
	BackupDir string
	// Trusts reports whether the user has trusted a project.
	Trusts func(project string) bool
	// IsOffline reports whether Pi would skip an update.
	IsOffline func(project string) bool
	// Env is the environment of a project's workers, or nil for this process's own.
	Env func(project string) []string
	// Command is Pi's command line in a project.
	Command func(ctx context.Context, project string, args ...string) *exec.Cmd
	// WithBarePi starts a Pi that loads no package. A lasting one is kept for the length of a job.
	WithBarePi func(ctx context.Context, project string, lasting bool, use func(rpc.Caller) error) error
	// TryPi fails if a Pi with all its packages does not start.
	TryPi func(ctx context.Context, project string) error
	// OnJob is called when [Manager.Job] would answer differently.
	OnJob func()
	// OnPackages is called when a project's packages may have changed, or with no project the user's.
	OnPackages func(project string)
}

// Manager runs one job at a time.
type Manager struct {
	config  Config
	ctx     context.Context
	running sync.WaitGroup

	mu  sync.Mutex // guards job, and its marked fields
	job *job       // the latest, until it is dismissed
}

// New starts nothing. A job is cancelled when ctx ends.
func New(ctx context.Context, config Config) *Manager { return &Manager{config: config, ctx: ctx} }

// Wait returns once no job is running.
func (m *Manager) Wait() { m.running.Wait() }

// Package is an entry of Pi's settings, with what is installed for it.
type Package struct {
	rpc.InstalledPackage
	Kind Kind `json:"kind"`
	// Name is the one in its package.json, or else its folder's.
	Name string `json:"name"`
	// Version is the one in its package.json. A clone's has its commit too.
	Version   string `json:"version,omitempty"`
	Updatable bool   `json:"updatable"`
	IsEasel   bool   `json:"isEasel"`
}

// List has the user's packages, and those of the project if that is trusted.
func (m *Manager) List(ctx context.Context, project string) ([]Package, error) {
	var installed []rpc.InstalledPackage
	err := m.config.WithBarePi(ctx, project, false, func(pi rpc.Caller) error {
		return pi.Call(ctx, rpc.ListPackages, rpc.ListPackagesParams{Trusted: m.config.Trusts(project)}, &installed)
	})
	list := make([]Package, len(installed))
	for i, each := range installed {
		list[i] = describe(ctx, each)
	}
	return list, err
}

func describe(ctx context.Context, installed rpc.InstalledPackage) Package {
	p := Package{InstalledPackage: installed, Kind: kindOf(installed.Source), Name: installed.Source, Updatable: isUpdatable(installed.Source)}
	if p.Path == "" {
		return p
	}
	manifest, _ := os.ReadFile(filepath.Join(p.Path, "package.json")) // a package needs none
	name := gjson.GetBytes(manifest, "name").Str
	p.Name, p.Version, p.IsEasel = cmp.Or(name, filepath.Base(p.Path)), gjson.GetBytes(manifest, "version").Str, name == "pi-easel"
	if p.Kind != Git || !isClone(p.Path) {
		return p
	}
	const shortID = 7
	if commit, err := git.HeadOf(ctx, p.Path); err == nil && p.Version == "" {
		p.Version = commit[:shortID]
	} else if err == nil {
		p.Version += " (" + commit[:shortID] + ")"
	}
	return p
}

func isClone(path string) bool {
	root, _ := git.Root(path)
	return root == path
}
