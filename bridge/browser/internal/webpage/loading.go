package webpage

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

const (
	// startWindow is how long a navigation that was asked for may take to begin. The page may have cancelled it.
	startWindow = time.Second
	// assetWindow is how long a document that has been read may go on loading its images and frames.
	assetWindow = 3 * time.Second
	// PollInterval is how often to look at what a page has reported, which asks the browser nothing.
	PollInterval = 5 * time.Millisecond
)

// Pause waits for a while, unless the context ends first.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// loading is how far the page's latest navigation has come.
type loading struct {
	askedAt  time.Time // zero once it has begun
	beganAt  time.Time
	underWay bool
	parsedAt time.Time // zero until the document has been read
}

func (p *Page) watchLoading(handlers devtools.Handlers) {
	devtools.On(handlers, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		if e.FrameID == p.frames.main && e.Disposition == page.ClientNavigationDispositionCurrentTab {
			p.expectNavigation()
		}
	})
	devtools.On(handlers, page.WindowOpen, func(page.EventWindowOpen) { p.expectNavigation() })
	devtools.On(handlers, page.FrameStartedLoading, func(e page.EventFrameStartedLoading) {
		if e.FrameID == p.frames.main {
			p.updateLoading(func(l *loading) {
				if !l.underWay { // the browser and the page's process may each announce it
					l.beganAt = time.Now()
				}
				*l = loading{beganAt: l.beganAt, underWay: true}
			})
		}
	})
	devtools.On(handlers, page.DomContentEventFired, func(page.EventDomContentEventFired) {
		p.updateLoading(func(l *loading) { l.parsedAt = time.Now() })
	})
	devtools.On(handlers, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) {
		if e.FrameID == p.frames.main {
			p.updateLoading(func(l *loading) { l.underWay = false })
		}
	})
}

func (p *Page) updateLoading(edit func(*loading)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit(&p.loading)
}

func (p *Page) expectNavigation() {
	p.updateLoading(func(l *loading) { l.askedAt = time.Now() })
}

// IsLoading reports whether another document or another tab is on its way, or the document has yet to arrive whole.
func (p *Page) IsLoading() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.loading
	isParsing := l.parsedAt.IsZero() || time.Since(l.parsedAt) < assetWindow
	return p.life.Err() == nil && (time.Since(l.askedAt) < startWindow || l.underWay && isParsing)
}
