package main

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/httpfront"
)

// credential is one token that the server admits. It keeps the server, and the file from which
// other programs learn the token, up to date.
type credential struct {
	app *app
	id  string // its terminal's id, if it has one
	// keptIn is the file named by --token-file, if any.
	keptIn string

	mu       sync.Mutex // guards the fields below, and orders the writes of the file
	instance registry.Instance
	file     *tokenFile // nil if the token is in none, or no longer
	// onRenew, if any, passes a new token to whoever keeps it.
	onRenew func(context.Context, registry.Instance)
}

// tokenFile is an instance file or the host file.
type tokenFile struct {
	write  func(registry.Instance) error
	remove func() error
}

func (a *app) instanceFile(pid int) *tokenFile {
	return &tokenFile{a.registry.Announce, func() error { return a.registry.Withdraw(pid) }}
}

// admit makes the server accept a token. The app is listening. Requests have waited for the first
// call, so that no client of a restarted sidecar is refused for being quick.
func (c *credential) admit(token string) {
	c.register(token)
	c.app.startServing()
}

func (c *credential) register(token string) {
	c.update(func(i *registry.Instance) { i.URL, i.Token = c.app.url(), token })
	c.app.mu.Lock()
	defer c.app.mu.Unlock()
	c.app.credentials = append(c.app.credentials, c)
}

func (c *credential) current() registry.Instance {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.instance
}

func (c *credential) setSession(id string) { c.update(func(i *registry.Instance) { i.SessionID = id }) }

func (c *credential) update(edit func(*registry.Instance)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit(&c.instance)
	if c.instance.Token == "" {
		return
	}
	c.app.front.SetTerminal(httpfront.Terminal{ID: c.id, Token: c.instance.Token, Cwd: c.instance.Cwd, SessionID: c.instance.SessionID})
	if c.file == nil {
		return
	}
	if err := c.file.write(c.instance); err != nil {
		slog.Warn("cannot write an instance file", "error", err)
	}
}

// unpublish removes the token's file. The token itself stays good, since links and scripts still have it.
func (c *credential) unpublish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file != nil {
		_ = c.file.remove() // it may never have been written
	}
	c.file, c.onRenew = nil, nil // a terminal that has left can now be freed
}

// renew replaces the token. One that is in no file is withdrawn instead, because nobody could learn the new one.
func (c *credential) renew(ctx context.Context) error {
	var renewed registry.Instance
	var onRenew func(context.Context, registry.Instance)
	c.update(func(i *registry.Instance) {
		if i.Token = ""; c.file != nil {
			i.Token = rand.Text()
		}
		renewed, onRenew = *i, c.onRenew
	})
	if renewed.Token == "" {
		c.app.front.RemoveTerminal(c.id)
		return nil
	}
	if onRenew != nil {
		onRenew(ctx, renewed)
	}
	if c.keptIn == "" {
		return nil
	}
	return keepToken(c.keptIn, renewed.Token)
}

// renewTokens serves "Sign out everywhere".
func (a *app) renewTokens(ctx context.Context) error {
	a.renewed.Store(true)
	var recorded error
	if a.isHost {
		recorded = a.registry.RecordSignOut()
	}
	return errors.Join(append(inParallel(a.allCredentials(), func(c *credential) error { return c.renew(ctx) }), recorded)...)
}

func (a *app) allCredentials() []*credential {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.credentials)
}

// isOutdated reports whether the token of a returning terminal may date from before a renewal, by this sidecar or by
// an earlier host.
func (a *app) isOutdated(token string, since time.Time) bool {
	renewed := a.renewed.Load() || a.isHost && a.registry.SignedOutSince(since)
	return renewed && !slices.ContainsFunc(a.allCredentials(), func(c *credential) bool { return c.current().Token == token })
}

// inParallel calls do for every item at once, so that one suspended Pi delays no other.
func inParallel[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	var calls sync.WaitGroup
	for i, item := range items {
		calls.Go(func() { results[i] = do(item) })
	}
	calls.Wait()
	return results
}
