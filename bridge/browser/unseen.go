package browser

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

// UnseenPage is Easel's page in the host's browser.
type UnseenPage struct {
	setup    *setup
	profiles string

	mu      sync.Mutex // held while the browser starts or closes
	browser *devtools.Browser
	users   int
	idle    *time.Timer
	closed  bool
}

// Check says why there can be no such page, if there cannot. It starts nothing.
func (u *UnseenPage) Check() error {
	server, err := u.setup.serverIfListening()
	if err != nil {
		return err
	}
	if _, err := server.Picker(); err != nil {
		return err // the page that is served is not Easel's
	}
	_, err = u.setup.findProgram()
	return err
}

// Use loads the page unless it is loaded, and keeps it until release is called. The page begins to poll by itself. The
// returned context ends if it crashes.
func (u *UnseenPage) Use(ctx context.Context) (life context.Context, release func(), err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.closed {
		return nil, nil, errors.New("the sidecar is ending")
	}
	if u.browser == nil || u.browser.Ended().Err() != nil {
		u.stop()
		if u.browser, err = u.start(ctx); err != nil {
			return nil, nil, err
		}
	}
	u.users++
	return u.browser.Ended(), sync.OnceFunc(u.release), nil
}

func (u *UnseenPage) release() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.users--
	if u.idle != nil {
		u.idle.Stop()
	}
	u.idle = time.AfterFunc(u.setup.IdleTimeout, func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		if u.users == 0 {
			u.stop()
		}
	})
}

func (u *UnseenPage) start(ctx context.Context) (*devtools.Browser, error) {
	server, err := u.setup.serverIfListening()
	if err != nil {
		return nil, err
	}
	program, err := u.setup.findProgram()
	if err != nil {
		return nil, err
	}
	b, err := devtools.Start(ctx, program, u.profiles)
	if err != nil {
		return nil, err
	}
	if err := loadUnseen(ctx, b, server); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// loadUnseen opens the page in a private window, so that its key and its documents never reach the disk.
func loadUnseen(ctx context.Context, b *devtools.Browser, server Server) error {
	link, revoke := server.UnseenLink()
	context.AfterFunc(b.Ended(), revoke)
	handlers := devtools.Handlers{}
	devtools.On(handlers, target.TargetCrashed, func(target.EventTargetCrashed) { go b.Close() })
	b.Listen(handlers)
	devtools.Send(b.Session, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "page"}}})
	private, err := devtools.Call(ctx, b.Session, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return err
	}
	_, err = devtools.Call(ctx, b.Session, target.CreateTarget, target.CreateTargetParams{
		URL: link, BrowserContextID: private.BrowserContextID, NewWindow: new(true), Width: int64(defaultSize.Width), Height: int64(defaultSize.Height),
	})
	return err
}

func (u *UnseenPage) stop() {
	if u.browser != nil {
		u.browser.Close()
		u.browser = nil
	}
}

func (u *UnseenPage) close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.closed = true
	u.stop()
}
