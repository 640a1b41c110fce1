package profile

import (
	"context"
	"log/slog"
	"reflect"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// saveInterval is how much of a login a crash can lose.
const saveInterval = time.Second

// cookieFile keeps a profile's cookies for its next browser. A browser itself drops those without an expiry when it
// ends, and most logins are such cookies.
type cookieFile struct {
	browser *devtools.Browser
	path    string

	mu    sync.Mutex // held during a save
	saved []*network.CookieParam
}

type storedCookies struct {
	Version int                    `json:"version"`
	Cookies []*network.CookieParam `json:"cookies"`
}

// restore leaves the browser's own cookies if the file is missing or damaged.
func (f *cookieFile) restore(ctx context.Context) error {
	var stored storedCookies
	_ = jsonfile.Read(f.path, &stored)
	if stored.Version != 1 {
		return nil
	}
	// The browser may have kept one that a logout has removed since.
	if _, err := devtools.Call(ctx, f.browser.Session, storage.ClearCookies, storage.ClearCookiesParams{}); err != nil {
		return err
	}
	// One at a time, so that a cookie which the browser no longer takes does not cost the others.
	for _, cookie := range stored.Cookies {
		_, _ = devtools.Call(ctx, f.browser.Session, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}})
	}
	f.saved = stored.Cookies
	return ctx.Err()
}

func (f *cookieFile) keepSaved() {
	for tick := time.Tick(saveInterval); ; {
		select {
		case <-f.browser.Ended().Done():
			return
		case <-tick:
			f.save()
		}
	}
}

func (f *cookieFile) save() {
	f.mu.Lock()
	defer f.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 2*saveInterval)
	defer cancel()
	now, err := devtools.Call(ctx, f.browser.Session, storage.GetCookies, storage.GetCookiesParams{})
	if err != nil {
		return // the browser has ended or is stuck, and the last save stands
	}
	cookies := make([]*network.CookieParam, len(now.Cookies))
	for i, c := range now.Cookies {
		cookies[i] = &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite,
			Expires: cdp.TimeSinceEpoch(max(c.Expires, 0)), SourceScheme: c.SourceScheme, SourcePort: c.SourcePort, PartitionKey: c.PartitionKey,
		}
	}
	if reflect.DeepEqual(cookies, f.saved) {
		return
	}
	if err := jsonfile.Write(f.path, storedCookies{Version: 1, Cookies: cookies}); err != nil {
		slog.Warn("cannot keep the app's cookies", "error", err)
	}
	f.saved = cookies
}
