// Package profile runs the browser in which a project's app is opened. It keeps that project's logins, and lets no
// page reach a sidecar.
package profile

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
	"github.com/pi-easel/pi-easel/bridge/loopback"
)

// Config is what all of a sidecar's profiles have in common.
type Config struct {
	Program string
	// Picker is the script that every document gets.
	Picker string
	// SidecarPorts gives the ports that no page may reach.
	SidecarPorts func() []int
}

// Owner has a page, and those that it opens. Its methods must not wait for the browser.
type Owner interface {
	webpage.Listener
	// Adopt gives it a page before that starts.
	Adopt(*webpage.Page)
	// MayLeave is asked before one of its pages goes to an address that is not on loopback.
	MayLeave(p *webpage.Page, address string) bool
}

// Profile is one running browser.
type Profile struct {
	config  Config
	browser *devtools.Browser
	cookies *cookieFile

	mu    sync.Mutex
	pages map[target.ID]ownedPage
	// unowned are the tabs that no page has opened. They wait until Open takes them.
	unowned map[target.ID]target.EventAttachedToTarget
}

type ownedPage struct {
	*webpage.Page
	session target.SessionID
	owner   Owner
}

func start(ctx context.Context, config Config, dir string) (*Profile, error) {
	b, err := devtools.Start(ctx, config.Program, dir,
		fmt.Sprint("--force-device-scale-factor=", webpage.MaxDensity),
		"--allow-insecure-localhost",   // a dev server signs its own certificate
		"--disable-smooth-scrolling",   // a viewer's wheel is smooth already
		"--disable-back-forward-cache", // a page that returned from it would not announce its scripts again
	)
	if err != nil {
		return nil, err
	}
	p := &Profile{
		config: config, browser: b, cookies: &cookieFile{browser: b, path: filepath.Join(b.Dir, "easel-cookies.json")},
		pages: map[target.ID]ownedPage{}, unowned: map[target.ID]target.EventAttachedToTarget{},
	}
	handlers := devtools.Handlers{}
	devtools.On(handlers, target.AttachedToTarget, p.attached)
	devtools.On(handlers, target.DetachedFromTarget, p.detached)
	devtools.On(handlers, fetch.RequestPaused, p.guard)
	b.Listen(handlers)
	_, downloadErr := devtools.Call(ctx, b.Session, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDeny})
	_, attachErr := devtools.Call(ctx, b.Session, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
	})
	if err := errors.Join(downloadErr, attachErr, p.cookies.restore(ctx)); err != nil {
		b.Close()
		return nil, fmt.Errorf("%s cannot be driven: %w", config.Program, err)
	}
	go p.cookies.keepSaved()
	return p, nil
}

func (p *Profile) close() {
	p.cookies.save()
	p.browser.Close()
}

// Open makes a blank tab, which the owner adopts.
func (p *Profile) Open(ctx context.Context, owner Owner) (*webpage.Page, error) {
	// Every document is looked at, and any request to a sidecar, of which there may be a new one since the last tab.
	patterns := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
	for _, port := range p.config.SidecarPorts() {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: fmt.Sprintf("*://*:%d/*", port)})
	}
	if _, err := devtools.Call(ctx, p.browser.Session, fetch.Enable, fetch.EnableParams{Patterns: patterns}); err != nil {
		return nil, err
	}
	created, err := devtools.Call(ctx, p.browser.Session, target.CreateTarget, target.CreateTargetParams{URL: webpage.Blank, NewWindow: new(true)})
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	attached, announced := p.unowned[created.TargetID]
	delete(p.unowned, created.TargetID)
	p.mu.Unlock()
	if !announced {
		return nil, errors.New("the browser did not announce its new tab")
	}
	page := p.give(attached, owner)
	if err := page.AwaitReady(ctx); err != nil {
		page.Close()
		return nil, err
	}
	return page, nil
}

func (p *Profile) give(attached target.EventAttachedToTarget, owner Owner) *webpage.Page {
	page := webpage.New(p.browser, attached, p.config.Picker, owner)
	p.mu.Lock()
	p.pages[attached.TargetInfo.TargetID] = ownedPage{page, attached.SessionID, owner}
	p.mu.Unlock()
	owner.Adopt(page)
	page.Resume()
	return page
}

func (p *Profile) attached(e target.EventAttachedToTarget) {
	p.mu.Lock()
	opener, isPopup := p.pages[e.TargetInfo.OpenerID]
	if !isPopup {
		p.unowned[e.TargetInfo.TargetID] = e
	}
	p.mu.Unlock()
	if isPopup {
		p.give(e, opener.owner)
	}
}

func (p *Profile) detached(e target.EventDetachedFromTarget) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, page := range p.pages {
		if page.session == e.SessionID {
			delete(p.pages, id)
			page.Close()
		}
	}
}

// guard decides on a request before it is sent, and again at each redirect.
func (p *Profile) guard(e fetch.EventRequestPaused) {
	if p.admits(e) {
		devtools.Send(p.browser.Session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	}
	// With this reason a tab stays where it is, and shows no error page.
	devtools.Send(p.browser.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
}

func (p *Profile) admits(e fetch.EventRequestPaused) bool {
	address, err := url.Parse(e.Request.URL)
	// Any name may lead to loopback, so a sidecar's port is refused under all of them.
	if err != nil || slices.Contains(p.config.SidecarPorts(), loopback.Port(address)) {
		return false
	}
	p.mu.Lock()
	page, isTab := p.pages[tabOf(e.FrameID)]
	_, isUnowned := p.unowned[tabOf(e.FrameID)]
	p.mu.Unlock()
	leaves := isTab && e.ResourceType == network.ResourceTypeDocument && !loopback.IsURL(e.Request.URL)
	return !isUnowned && (!leaves || page.owner.MayLeave(page.Page, e.Request.URL))
}

// tabOf is the tab whose own document is in this frame, if there is one. The two have the same id.
func tabOf(frame cdp.FrameID) target.ID { return target.ID(frame) }
