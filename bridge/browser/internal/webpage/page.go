// Package webpage is one tab of the host's browser: where it is, its frames with the picker in them, its input, its
// picture and its errors. It decides nothing about who may use it.
package webpage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

// Why a page has ended.
var (
	ErrClosed  = errors.New("the tab was closed")
	ErrCrashed = errors.New("the browser crashed")
)

// Listener hears of what happens in a page. Its methods must not wait for the browser.
type Listener interface {
	// Changed is called when the page's [State] may differ.
	Changed(*Page)
	// Asked is called when the page shows a dialog, which stops it until [Page.Answer] is called.
	Asked(*Page, Dialog)
	// Reported gives an event of the picker's, as JSON. It is untrusted.
	Reported(*Page, []byte)
	// Painted gives a JPEG, while the page is being streamed.
	Painted(*Page, []byte)
	// Failed gives a console error or a failed request.
	Failed(p *Page, text string)
}

// Page is safe for concurrent use.
type Page struct {
	browser  devtools.Session
	session  devtools.Session
	id       target.ID
	picker   string
	listener Listener
	frames   frameTree
	requests requests
	life     context.Context
	end      context.CancelCauseFunc

	mu      sync.Mutex
	loading loading
	dialog  *Dialog
	size    Size
}

// New prepares a tab that is waiting to start, until [Page.Resume]. The picker is a script for each of its documents.
func New(b *devtools.Browser, attached target.EventAttachedToTarget, picker string, listener Listener) *Page {
	p := &Page{browser: b.Session, session: b.Attached(attached.SessionID), id: attached.TargetInfo.TargetID, picker: picker, listener: listener}
	p.frames.main = cdp.FrameID(p.id)
	p.life, p.end = context.WithCancelCause(context.Background())
	stopWatching := context.AfterFunc(b.Ended(), func() { p.end(ErrCrashed) })
	context.AfterFunc(p.life, func() {
		stopWatching()
		p.session.Listen(nil)
		devtools.Send(p.browser, target.CloseTarget, target.CloseTargetParams{TargetID: p.id})
	})
	if attached.TargetInfo.OpenerID != "" {
		p.expectNavigation()
	}

	handlers := p.frameHandlers(p.session)
	p.watchLoading(handlers)
	p.watchDialogs(handlers)
	p.watchPictures(handlers)
	devtools.On(handlers, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { p.end(ErrCrashed) })
	p.enable(p.session, handlers)
	devtools.Send(p.session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	devtools.Send(p.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true, Cancel: new(true)})
	return p
}

// frameHandlers are for the page's own session, and for that of each frame which runs in another process.
func (p *Page) frameHandlers(s devtools.Session) devtools.Handlers {
	handlers := devtools.Handlers{}
	p.watchFrames(s, handlers)
	p.watchPicker(s, handlers)
	failed := func(text string) { p.listener.Failed(p, text) }
	p.requests.watch(handlers, failed)
	watchConsole(handlers, failed)
	devtools.On(handlers, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		child := s.Attached(e.SessionID)
		if e.TargetInfo.Type == "iframe" {
			// A frame that needs no request may have its document already, which no event will then announce.
			p.frames.update(cdp.FrameID(e.TargetInfo.TargetID), func(f *Frame) {
				f.parent, f.url = cmp.Or(f.parent, e.TargetInfo.ParentFrameID), cmp.Or(e.TargetInfo.URL, f.url)
			})
			p.enable(child, p.frameHandlers(child))
		}
		devtools.Send(child, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
	devtools.On(handlers, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		s.Attached(e.SessionID).Listen(nil)
		p.frames.clearContexts(s.Attached(e.SessionID))
	})
	return handlers
}

func (p *Page) enable(s devtools.Session, handlers devtools.Handlers) {
	s.Listen(handlers)
	devtools.Send(s, page.Enable, page.EnableParams{})
	devtools.Send(s, runtime.Enable, cdp.Empty{})
	devtools.Send(s, log.Enable, cdp.Empty{})
	nothing := new(int64(0)) // no body is read, so none is kept
	devtools.Send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: nothing, MaxResourceBufferSize: nothing, MaxPostDataSize: new(int64(1))})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: reportBinding})
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: p.picker, RunImmediately: new(true)})
	devtools.Send(s, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
}

// Resume lets the tab start.
func (p *Page) Resume() { devtools.Send(p.session, runtime.RunIfWaitingForDebugger, cdp.Empty{}) }

// AwaitReady returns once a blank tab has been prepared. A navigation before that would overtake the preparation.
func (p *Page) AwaitReady(ctx context.Context) error {
	_, err := call(ctx, p, p.session, page.GetFrameTree, cdp.Empty{})
	return err
}

// Life ends with the page. Its cause is [ErrClosed] or [ErrCrashed].
func (p *Page) Life() context.Context { return p.life }

// Close closes the tab, whatever it has unsaved.
func (p *Page) Close() { p.end(ErrClosed) }

// State is where a page is.
type State struct {
	URL string
	// Unreachable means that the browser shows its own error page in place of the URL.
	Unreachable bool
	// Document names the document that has the picker. It is empty on another site, and while there is none.
	Document string
	// Requested is when the latest navigation began.
	Requested time.Time
	Dialog    *Dialog
	Size      Size
}

// State does not ask the browser.
func (p *Page) State() State {
	main := p.frames.get(p.frames.main)
	state := State{URL: cmp.Or(main.unreachableURL, main.url), Unreachable: main.unreachableURL != ""}
	if p.frames.isLocal(main.id) {
		state.Document = main.context
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	state.Requested, state.Dialog, state.Size = p.loading.beganAt, p.dialog, p.size
	return state
}

const (
	// answerTimeout is for a page in an endless loop, which answers nothing.
	answerTimeout = 12 * time.Second
	// navigationTimeout allows for a dev server that compiles a page when it is first asked for.
	navigationTimeout = time.Minute
)

// ErrStuck means that a page did not answer in time.
var ErrStuck = errors.New("the page does not answer; a script may be stuck")

// call runs a command in one of the page's sessions. It fails with the cause of the page's end, or with [ErrStuck].
func call[P, R any](ctx context.Context, p *Page, s devtools.Session, cmd cdp.Command[P, R], params P) (R, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, ErrStuck)
	defer cancel()
	return callUnbounded(ctx, p, s, cmd, params)
}

func callUnbounded[P, R any](ctx context.Context, p *Page, s devtools.Session, cmd cdp.Command[P, R], params P) (R, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.life, func() { cancel(context.Cause(p.life)) })()
	result, err := devtools.Call(ctx, s, cmd, params)
	if errors.Is(err, devtools.ErrEnded) {
		p.end(ErrCrashed)
	}
	if err != nil && p.life.Err() != nil {
		err = context.Cause(p.life)
	}
	return result, err
}

// Navigate returns once the server has answered, and the page has begun to load. A navigation that leaves the page
// where it is, such as a download, is no error.
func (p *Page) Navigate(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, navigationTimeout, fmt.Errorf("the server did not answer within %v", navigationTimeout))
	defer cancel()
	result, err := callUnbounded(ctx, p, p.session, page.Navigate, page.NavigateParams{URL: url})
	switch {
	case err != nil:
		devtools.Send(p.session, page.StopLoading, cdp.Empty{})
		return err
	case result.ErrorText == "", result.ErrorText == "net::ERR_ABORTED":
		return nil
	case result.ErrorText == "net::ERR_CONNECTION_REFUSED":
		return errors.New("nothing answers there; start the server first")
	}
	return fmt.Errorf("the page did not load (%s)", result.ErrorText)
}

// Reload returns once the old document has gone.
func (p *Page) Reload(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, navigationTimeout)
	defer cancel()
	old := p.frames.get(p.frames.main).context
	p.expectNavigation()
	_, err := call(ctx, p, p.session, page.Reload, page.ReloadParams{})
	for err == nil && p.IsLoading() && p.frames.get(p.frames.main).context == old {
		err = Pause(ctx, PollInterval)
	}
	return err
}

// Back goes to the page before this one, and reports whether there is one.
func (p *Page) Back(ctx context.Context) bool {
	history, err := call(ctx, p, p.session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil || history.CurrentIndex < 1 || history.Entries[history.CurrentIndex-1].URL == Blank {
		return false
	}
	devtools.Send(p.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID})
	return true
}

// Blank is where a tab is until it has loaded something.
const Blank = "about:blank"
