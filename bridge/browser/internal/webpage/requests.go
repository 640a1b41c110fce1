package webpage

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

// Request is one that the page has made.
type Request struct {
	Method, URL string
	Began       time.Time

	kind   network.ResourceType
	loader cdp.LoaderID
}

func (r Request) String() string { return fmt.Sprintf("%s %.300s", r.Method, r.URL) }

// awaitedKinds are those whose answer changes what the page shows, and that are meant to end.
var awaitedKinds = []network.ResourceType{
	network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypeScript, network.ResourceTypeStylesheet,
}

// requests follows those that are under way.
type requests struct {
	mu       sync.Mutex
	open     map[network.RequestID]Request
	lastCode time.Time // when a document, a script or a style was last asked for
}

func (rs *requests) watch(handlers devtools.Handlers, failed func(string)) {
	report := func(r Request, outcome any) {
		// The browser asks for an icon by itself.
		if r.URL != "" && !strings.HasSuffix(r.URL, "/favicon.ico") {
			failed(fmt.Sprintf("failed request: %v %v", r, outcome))
		}
	}
	devtools.On(handlers, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		if strings.HasPrefix(e.Request.URL, "http") {
			rs.add(e.RequestID, Request{Method: e.Request.Method, URL: e.Request.URL, Began: time.Now(), kind: e.Type, loader: e.LoaderID})
		}
	})
	devtools.On(handlers, network.ResponseReceived, func(e network.EventResponseReceived) {
		if e.Response.Status >= 400 {
			report(rs.remove(e.RequestID), e.Response.Status)
		} else if e.Response.MimeType == "text/event-stream" {
			rs.remove(e.RequestID)
		}
	})
	devtools.On(handlers, network.LoadingFinished, func(e network.EventLoadingFinished) { rs.remove(e.RequestID) })
	devtools.On(handlers, network.LoadingFailed, func(e network.EventLoadingFailed) {
		request := rs.remove(e.RequestID)
		if !e.Canceled {
			report(request, e.ErrorText)
		}
	})
}

func (rs *requests) add(id network.RequestID, r Request) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.open == nil {
		rs.open = map[network.RequestID]Request{}
	}
	// A worker's script is asked for by the page, and its end is reported only to the worker.
	if r.loader != "" {
		rs.open[id] = r
	}
	if r.kind == network.ResourceTypeDocument || r.kind == network.ResourceTypeScript || r.kind == network.ResourceTypeStylesheet {
		rs.lastCode = r.Began
	}
}

func (rs *requests) remove(id network.RequestID) Request {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r := rs.open[id]
	delete(rs.open, id)
	return r
}

// keepOnly forgets the requests of earlier documents, whose end the browser does not report.
func (rs *requests) keepOnly(loader cdp.LoaderID) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	maps.DeleteFunc(rs.open, func(_ network.RequestID, r Request) bool { return r.loader != loader })
}

// Awaited are the requests that have begun since a time, and whose answer the page still waits for. The oldest is first.
func (p *Page) Awaited(since time.Time) (awaited []Request) {
	p.requests.mu.Lock()
	defer p.requests.mu.Unlock()
	for _, r := range p.requests.open {
		if r.Began.After(since) && slices.Contains(awaitedKinds, r.kind) {
			awaited = append(awaited, r)
		}
	}
	slices.SortFunc(awaited, func(a, b Request) int { return a.Began.Compare(b.Began) })
	return awaited
}

// CodeLoadedAt is when the page last asked for a document, a script or a style.
func (p *Page) CodeLoadedAt() time.Time {
	p.requests.mu.Lock()
	defer p.requests.mu.Unlock()
	return p.requests.lastCode
}
