package webpage

import (
	"context"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

// MaxDensity is the density that the browser must be started with. A stream has no more pixels than that gives it.
const MaxDensity = 2

// The limits of a viewport's sides, in CSS pixels.
const (
	MinSide = 100
	MaxSide = 4000
)

// streamQuality is that of each JPEG. On a dense screen, where its flaws are half the size, less will do.
const streamQuality, denseStreamQuality = 85, 70

// Size is a viewport, in CSS pixels, and the screen that it is for.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Density is how many pixels the screen has for each of those.
	Density float64 `json:"density"`
	Touch   bool    `json:"touch,omitempty"`
}

// Resize does not wait. A size beyond the limits becomes the nearest within them.
func (p *Page) Resize(size Size) {
	size.Width, size.Height = min(max(size.Width, MinSide), MaxSide), min(max(size.Height, MinSide), MaxSide)
	size.Density = min(max(size.Density, 1), MaxDensity)
	p.mu.Lock()
	defer p.mu.Unlock()
	if size == p.size {
		return
	}
	p.size = size
	devtools.Send(p.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(size.Width), Height: int64(size.Height), DeviceScaleFactor: size.Density,
	})
	devtools.Send(p.session, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: size.Touch, MaxTouchPoints: maxTouches})
}

func (p *Page) watchPictures(handlers devtools.Handlers) {
	devtools.On(handlers, page.ScreencastFrame, func(e page.EventScreencastFrame) {
		devtools.Send(p.session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
		p.listener.Painted(p, e.Data)
	})
}

// StartStream has the page painted for its listener, now and at each change. It ends with [Page.StopStream].
func (p *Page) StartStream(density float64) {
	size, density := p.State().Size, min(max(density, 1), MaxDensity)
	pixels := func(side int) int64 { return int64(math.Ceil(float64(side) * density)) }
	quality := int64(streamQuality)
	if density == MaxDensity {
		quality = denseStreamQuality
	}
	devtools.Send(p.session, page.StartScreencast, page.StartScreencastParams{
		Format: page.StartScreencastFormatJpeg, Quality: &quality, MaxWidth: pixels(size.Width), MaxHeight: pixels(size.Height),
	})
}

// StopStream does not wait.
func (p *Page) StopStream() { devtools.Send(p.session, page.StopScreencast, cdp.Empty{}) }

// Screenshot is a PNG of the viewport, with one pixel for each CSS pixel.
func (p *Page) Screenshot(ctx context.Context) ([]byte, error) {
	metrics, err := call(ctx, p, p.session, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	size, scrolled := p.State().Size, metrics.CSSVisualViewport
	shot, err := call(ctx, p, p.session, page.CaptureScreenshot, page.CaptureScreenshotParams{
		Clip: &page.Viewport{X: scrolled.PageX, Y: scrolled.PageY, Width: float64(size.Width), Height: float64(size.Height), Scale: 1 / size.Density},
	})
	return shot.Data, err
}
