package browser

import (
	"context"
	"errors"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

// Tab is one session's place in one app. It outlasts its pages, which close when they are idle or crash.
type Tab struct {
	tabs     *Tabs
	key      tabKey
	usage    usage
	pages    pageStack
	control  control
	audience audience
	// The agent's next report has what has happened, and what has gone wrong.
	happenings, errors journal

	running semaphore // held by a run
	lastID  int       // belongs to the holder of running

	opening semaphore // held while the tab is brought to a path
	paths   paths     // belongs to the holder of opening

	mu           sync.Mutex
	site         Site // as it was last looked up
	lastDocument string
	lastURL      string // of the first page, on loopback
}

// A semaphore is a mutex for which one can give up waiting.
type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s semaphore) release() { <-s }

func newTab(tabs *Tabs, key tabKey) *Tab {
	return &Tab{tabs: tabs, key: key, pages: pageStack{size: defaultSize}, running: make(semaphore, 1), opening: make(semaphore, 1), paths: paths{known: map[string]bool{}}}
}

// open sees to it that the tab has a page of the app, as that is now. It goes to the address, if there is one, or to
// the path if goesTo says so. Otherwise it stays where it is, or returns there.
func (t *Tab) open(ctx context.Context, path, address string, goesTo func(string, Site) bool) error {
	if err := t.opening.acquire(ctx); err != nil {
		return err
	}
	defer t.opening.release()
	server, err := t.tabs.setup.serverIfListening()
	if err != nil {
		return err
	}
	site, err := server.Site(App{t.key.app.Directory, path})
	if err != nil {
		return err
	}
	before, lastURL := t.setSite(site)
	page, ended := t.pages.front()
	if ended != nil {
		if err := t.tabs.openPage(ctx, server, t); err != nil {
			return err
		}
		if errors.Is(ended, webpage.ErrCrashed) {
			t.happenings.add("The browser had crashed, so the page was loaded anew.")
		}
	}

	isNewPath := goesTo(path, site) && site.URL != lastURL
	switch {
	case address != "" || isNewPath || site.Root != before.Root:
		t.control.disown()
		return t.load(ctx, address)
	case ended != nil || page.State().URL == webpage.Blank && t.control.blockedAddress() == "":
		t.control.disown()
		return t.load(ctx, lastURL)
	case site.Version != before.Version || page.State().Unreachable:
		return page.Reload(ctx)
	}
	return nil
}

func (t *Tab) setSite(site Site) (before Site, lastURL string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before, t.site = t.site, site
	return before, t.lastURL
}

func (t *Tab) currentSite() Site {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.site
}

// load takes the first page to an address on loopback, which may be relative, and closes those above it. An empty
// address is the site's own.
func (t *Tab) load(ctx context.Context, address string) error {
	server, err := t.tabs.setup.serverIfListening()
	if err != nil {
		return err
	}
	t.pages.closeFrom(1)
	page, err := t.pages.front()
	if err != nil {
		return err
	}
	whole, err := t.currentSite().resolve(address, page.State().URL, server.SidecarPorts())
	if err != nil {
		return err
	}
	t.control.unblock()
	return page.Navigate(ctx, whole)
}

// fit gives the pages a viewer's size, unless that has to wait for the agent.
func (t *Tab) fit(size webpage.Size) {
	if !t.control.postpone(size) {
		t.resize(func(s *webpage.Size) { *s = size })
	}
}

func (t *Tab) fitPostponed() {
	if size := t.control.takeWanted(); size != nil {
		t.resize(func(s *webpage.Size) { *s = *size })
	}
}

func (t *Tab) resize(edit func(*webpage.Size)) {
	if t.pages.resize(edit) {
		t.showFront()
	}
}

// showFront gives the viewers the page that is in front now, in its present size.
func (t *Tab) showFront() {
	t.publish()
	page, _ := t.pages.front() // nil if there is none
	t.audience.stream(page)
}

// TabState is what a viewer shows around the picture.
type TabState struct {
	// Address is a path, query and fragment, or the whole URL of a page that is not the app's.
	Address string `json:"address"`
	// Document changes with each page that is loaded. It is absent while there is none that has the picker.
	Document string       `json:"document,omitempty"`
	Size     webpage.Size `json:"size"`
	// Unreachable means that the browser shows its own error page.
	Unreachable bool `json:"unreachable,omitempty"`
	// Driven means that the tab is in the agent's hands.
	Driven bool            `json:"driven,omitempty"`
	Dialog *webpage.Dialog `json:"dialog,omitempty"`
	// Blocked is the other site that the app was kept from going to. The user may go on there.
	Blocked string `json:"blocked,omitempty"`
	Crashed bool   `json:"crashed,omitempty"`
}

func (t *Tab) publish() {
	t.audience.publish(func() TabState {
		_, driven := t.control.agentStep()
		state := TabState{Driven: driven, Blocked: t.control.blockedAddress()}
		page, ended := t.pages.front()
		if ended != nil {
			state.Crashed = errors.Is(ended, webpage.ErrCrashed)
			return state
		}
		now := page.State()
		state.Document, state.Size, state.Unreachable, state.Dialog = now.Document, now.Size, now.Unreachable, now.Dialog
		if now.URL != webpage.Blank {
			state.Address = t.currentSite().addressOf(now.URL)
		}
		return state
	})
}
