package webpage

import (
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
	"github.com/pi-easel/pi-easel/bridge/loopback"
)

// Frame is the page's own document or a frame in it, as it was at one moment.
type Frame struct {
	id, parent          cdp.FrameID
	url, unreachableURL string
	// These belong to the document's scripts. The context is empty between two documents.
	session   devtools.Session
	context   string
	contextID runtime.ExecutionContextID // unique only in its session
	origin    string
}

// URL is the address of the frame's document.
func (f Frame) URL() string { return f.url }

// IsMain reports whether it is the page's own document.
func (f Frame) IsMain() bool { return f.parent == "" }

// frameTree follows a page's frames, in whichever process each of them runs.
type frameTree struct {
	main cdp.FrameID

	mu     sync.Mutex
	frames []Frame // each after its parent
}

func (p *Page) watchFrames(s devtools.Session, handlers devtools.Handlers) {
	update := func(id cdp.FrameID, edit func(*Frame)) {
		p.frames.update(id, edit)
		if id == p.frames.main {
			p.listener.Changed(p)
		}
	}
	devtools.On(handlers, page.FrameAttached, func(e page.EventFrameAttached) {
		update(e.FrameID, func(f *Frame) { f.parent = e.ParentFrameID })
	})
	devtools.On(handlers, page.FrameNavigated, func(e page.EventFrameNavigated) {
		if e.Frame.ID == p.frames.main {
			p.requests.keepOnly(e.Frame.LoaderID)
		}
		update(e.Frame.ID, func(f *Frame) { f.url, f.unreachableURL = e.Frame.URL+e.Frame.URLFragment, e.Frame.UnreachableURL })
	})
	devtools.On(handlers, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		update(e.FrameID, func(f *Frame) { f.url = e.URL })
	})
	devtools.On(handlers, page.FrameDetached, func(e page.EventFrameDetached) {
		if e.Reason == page.FrameDetachedReasonRemove { // the other reason is a move to another process
			p.frames.remove(e.FrameID)
		}
	})
	devtools.On(handlers, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) {
		if about := gjson.ParseBytes(e.Context.AuxData); about.Get("isDefault").Bool() {
			update(cdp.FrameID(about.Get("frameId").Str), func(f *Frame) {
				f.session, f.context, f.contextID, f.origin = s, e.Context.UniqueID, e.Context.ID, e.Context.Origin
			})
		}
	})
	devtools.On(handlers, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		p.frames.clearWhere(func(f Frame) bool { return f.context == e.ExecutionContextUniqueID })
	})
	devtools.On(handlers, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) {
		p.frames.clearContexts(s)
		p.listener.Changed(p)
	})
}

func (t *frameTree) update(id cdp.FrameID, edit func(*Frame)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.frames, func(f Frame) bool { return f.id == id })
	if i < 0 {
		i, t.frames = len(t.frames), append(t.frames, Frame{id: id})
	}
	edit(&t.frames[i])
}

func (t *frameTree) remove(id cdp.FrameID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.frames = slices.DeleteFunc(t.frames, func(f Frame) bool { return f.id == id })
}

func (t *frameTree) clearContexts(s devtools.Session) {
	t.clearWhere(func(f Frame) bool { return f.session == s })
}

func (t *frameTree) clearWhere(hasEnded func(Frame) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, f := range t.frames {
		if hasEnded(f) {
			t.frames[i].context = ""
		}
	}
}

func (t *frameTree) all() []Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.frames)
}

// get returns the zero value for a frame that is not known.
func (t *frameTree) get(id cdp.FrameID) Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.frames, func(f Frame) bool { return f.id == id }); i >= 0 {
		return t.frames[i]
	}
	return Frame{}
}

// isLocal reports whether a frame and all those around it have a document from loopback. The browser says so, and not
// the document.
func (t *frameTree) isLocal(id cdp.FrameID) bool {
	f := t.get(id)
	// A sandboxed document has no origin. One with an "about:" address was written by its parent.
	hasNoOrigin := !strings.HasPrefix(f.origin, "http")
	isOwn := loopback.IsURL(f.origin) || hasNoOrigin && (loopback.IsURL(f.url) || id != t.main && strings.HasPrefix(f.url, "about:"))
	return f.context != "" && isOwn && (id == t.main || t.isLocal(f.parent))
}

// LocalFrames are the frames that show something from loopback, the page's own document first. There are none if that
// is from elsewhere.
func (p *Page) LocalFrames() []Frame {
	return slices.DeleteFunc(p.frames.all(), func(f Frame) bool { return !p.frames.isLocal(f.id) })
}
