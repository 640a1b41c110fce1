// Package providers lists Pi's model providers, and logs in and out of them. Pi does the work, in a probe, and stores the result.
//
// What the user answers during a login goes to that probe and nowhere else. It is kept in memory until the login ends,
// only so that it can be taken out of what the provider says.
package providers

import (
	"context"
	"sync"

	"github.com/pi-easel/pi-easel/rpc"
)

// Config says how Pi is reached, and whom to tell.
type Config struct {
	// Probe starts a Pi in a folder for one request.
	Probe func(ctx context.Context, directory, method string, params, result any) error
	// WithPi starts a Pi in a folder, and has ended it by the time it returns.
	WithPi func(ctx context.Context, directory string, onStep func(rpc.LoginStep), use func(rpc.Caller) error) error
	// OnLogin is called when [Manager.Login] would answer differently.
	OnLogin func()
	// OnCredentials is called when Pi's stored credentials may have changed.
	OnCredentials func()
}

// Manager runs one login at a time.
type Manager struct {
	config Config
	ctx    context.Context

	mu    sync.Mutex // guards login, and its marked fields
	login *login     // the latest, until it is dismissed
}

// New starts nothing. A login ends when ctx does.
func New(ctx context.Context, config Config) *Manager { return &Manager{config: config, ctx: ctx} }

// List has the providers that Pi knows in a folder, those of extensions too.
func (m *Manager) List(ctx context.Context, directory string) (list []rpc.Provider, err error) {
	err = m.config.Probe(ctx, directory, rpc.ListProviders, struct{}{}, &list)
	return list, err
}

// LogOut removes a provider's stored key or login. It goes on if the client leaves, so that running Pis are told.
func (m *Manager) LogOut(directory, provider string) error {
	defer m.config.OnCredentials()
	return m.config.Probe(m.ctx, directory, rpc.LogOut, rpc.LogoutParams{Provider: provider}, nil)
}
