package browser

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/profile"
)

// maxTabs is far above the sessions that drive or show an app within minutes of each other.
const maxTabs = 32

// Tabs has a tab for each session and app, for as long as it is in use.
type Tabs struct {
	setup    *setup
	apps     *Apps
	profiles *profile.Pool

	mu   sync.Mutex // also guards each tab's usage
	open map[tabKey]*Tab
}

type tabKey struct {
	sessionID string
	app       App // the whole
}

// usage decides when a tab's pages are closed, and when the tab is forgotten.
type usage struct {
	// holders refer to the tab, which lets a hidden preview return to its address. Users also keep its pages open.
	holders, users int
	idle           *time.Timer // runs while it has pages that nobody uses
}

// hold returns the tab, which it makes if there is none. Call release afterwards.
func (ts *Tabs) hold(sessionID string, app App) (t *Tab, release func(), err error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	key := tabKey{sessionID, app.Whole()}
	if t = ts.open[key]; t == nil {
		if len(ts.open) >= maxTabs {
			return nil, nil, fmt.Errorf("%d tabs are in use in Easel's browser, which is the limit", maxTabs)
		}
		t = newTab(ts, key)
		ts.open[key] = t
	}
	t.usage.holders++
	return t, sync.OnceFunc(func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		t.usage.holders--
		ts.forgetIfUnused(t)
	}), nil
}

// use keeps the pages of a tab that is being held, until release is called and for the idle timeout after.
func (ts *Tabs) use(t *Tab) (release func()) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t.usage.users++
	if t.usage.idle != nil {
		t.usage.idle.Stop()
		t.usage.idle = nil
	}
	return sync.OnceFunc(func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		t.usage.users--
		if t.usage.users == 0 {
			ts.closeWhenIdle(t)
		}
	})
}

func (ts *Tabs) closeWhenIdle(t *Tab) {
	var timer *time.Timer
	timer = time.AfterFunc(ts.setup.IdleTimeout, func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		if t.usage.idle == timer {
			t.usage.idle = nil
			t.pages.closeFrom(0)
			ts.forgetIfUnused(t)
		}
	})
	t.usage.idle = timer
}

func (ts *Tabs) forgetIfUnused(t *Tab) {
	if t.usage == (usage{}) {
		delete(ts.open, t.key)
	}
}

// openPage gives a tab its first page, in its project's browser.
func (ts *Tabs) openPage(ctx context.Context, server Server, t *Tab) error {
	program, err := ts.setup.findProgram()
	if err != nil {
		return err
	}
	picker, err := server.Picker()
	if err != nil {
		return err
	}
	config := profile.Config{Program: program, Picker: picker, SidecarPorts: server.SidecarPorts}
	running, release, err := ts.profiles.Use(ctx, config, ts.setup.ProjectOf(t.key.app.Directory))
	if err != nil {
		return err
	}
	page, err := running.Open(ctx, pageOwner{t})
	if err != nil {
		release()
		return err
	}
	context.AfterFunc(page.Life(), release)
	return nil
}
