package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

const (
	// inputTimeout is how long the next input waits for a page to handle the last. A dialog keeps the page from doing so.
	inputTimeout = 250 * time.Millisecond
	// maxOpenRequests bounds those of one viewer that wait for the page.
	maxOpenRequests = 256
)

type (
	// Size is a viewport, and the screen that it is for.
	Size = webpage.Size
	// Mouse is one event of the mouse or its wheel.
	Mouse = webpage.Mouse
	// Key is a key going down or up.
	Key = webpage.Key
	// Text is typed without keys.
	Text = webpage.Text
	// Touch has the fingers that are on the screen.
	Touch = webpage.Touch
	// Dialog is an app's alert, confirm or prompt.
	Dialog = webpage.Dialog
	// Answer closes a dialog.
	Answer = webpage.Answer
)

// Request is one message from a viewer. Beside its id it has one field.
type Request struct {
	// ID is repeated in the [Reply] to Open, Go and Call. Nothing else is answered.
	ID int `json:"id,omitempty"`
	// Open loads the app unless the tab has it, and loads it again if it has changed.
	Open *Opening    `json:"open,omitempty"`
	Go   *Move       `json:"go,omitempty"`
	Call *PickerCall `json:"call,omitempty"`

	// Size is the room that the viewer has. With a width of zero, it is not watching.
	Size *Size `json:"size,omitempty"`
	// Shown acknowledges a picture.
	Shown  bool    `json:"shown,omitempty"`
	Mouse  *Mouse  `json:"mouse,omitempty"`
	Key    *Key    `json:"key,omitempty"`
	Text   *Text   `json:"text,omitempty"`
	Touch  *Touch  `json:"touch,omitempty"`
	Answer *Answer `json:"answer,omitempty"`
}

// Opening may name where a preview was before it turned live.
type Opening struct {
	Address string `json:"address,omitempty"`
}

// Move is the user's own navigation. With "blocked" they go on to the site that the app was kept from.
type Move struct {
	To      string `json:"to" ts:"'back' | 'reload' | 'blocked' | 'address'"`
	Address string `json:"address,omitempty"`
}

// PickerCall is for the picker in the tab's own document.
type PickerCall struct {
	Method   string          `json:"method"`
	Argument json.RawMessage `json:"argument,omitempty"`
}

// Viewer is one preview's connection to a tab. One goroutine may call Handle and at last Close, and another Next.
type Viewer struct {
	tab     *Tab
	path    string
	outbox  outbox
	open    semaphore
	size    Size
	release func()
	unwatch func() // set while it is watching
}

// View connects to a session's tab of an app. It starts no browser until the viewer asks to open the app.
func (ts *Tabs) View(sessionID string, app App) (*Viewer, error) {
	t, release, err := ts.hold(sessionID, app)
	if err != nil {
		return nil, err
	}
	v := &Viewer{tab: t, path: app.Path, outbox: outbox{wake: make(chan struct{}, 1)}, open: make(semaphore, maxOpenRequests), release: release}
	t.audience.set(v, Size{})
	t.publish()
	return v, nil
}

// Next waits for what the viewer is to be sent.
func (v *Viewer) Next(ctx context.Context) (Update, error) { return v.outbox.next(ctx) }

// Close leaves the tab, which stays for the idle timeout.
func (v *Viewer) Close() {
	v.setSize(Size{})
	v.tab.audience.remove(v)
	v.release()
}

// Handle passes input on in order, and begins what has to wait for the page.
func (v *Viewer) Handle(ctx context.Context, r Request) {
	switch {
	case r.Open != nil:
		v.answer(ctx, r.ID, func() (json.RawMessage, error) { return nil, v.openApp(ctx, r.Open.Address) })
	case r.Go != nil:
		blocked := v.tab.control.blockedAddress()
		v.takeOver()
		v.answer(ctx, r.ID, func() (json.RawMessage, error) { return nil, v.move(ctx, *r.Go, blocked) })
	case r.Call != nil:
		v.answer(ctx, r.ID, func() (json.RawMessage, error) { return v.callPicker(ctx, *r.Call) })
	case r.Size != nil:
		v.setSize(*r.Size)
	case r.Shown:
		v.outbox.acknowledge()
	default:
		v.passInput(ctx, r)
	}
}

func (v *Viewer) answer(ctx context.Context, id int, work func() (json.RawMessage, error)) {
	if v.open.acquire(ctx) != nil {
		return
	}
	done := v.tab.tabs.use(v.tab)
	go func() {
		defer v.open.release()
		defer done()
		result, err := work()
		reply := Reply{ID: id, Result: result}
		if err != nil {
			reply.Error = v.tab.currentSite().ForModel(err.Error())
		}
		if errors.Is(err, webpage.ErrLeft) {
			reply.Code = "left"
		} else if errors.Is(err, ErrNoBrowser) {
			reply.Code = "no-browser"
		}
		v.outbox.add(Update{Reply: &reply})
	}()
}

// openApp leaves a tab that the agent is driving as it is.
func (v *Viewer) openApp(ctx context.Context, address string) error {
	if _, isDriven := v.tab.control.agentStep(); isDriven {
		return nil
	}
	return v.tab.open(ctx, v.path, address, v.tab.paths.askForViewer)
}

func (v *Viewer) move(ctx context.Context, m Move, blocked string) error {
	page, err := v.tab.pages.front()
	switch {
	case err != nil:
		return v.tab.open(ctx, v.path, m.Address, v.tab.paths.askForViewer)
	case m.To == "reload":
		if err := page.Reload(ctx); !errors.Is(err, webpage.ErrStuck) {
			return err
		}
		v.tab.pages.closeFrom(0) // only that ends an endless loop
		return v.tab.open(ctx, v.path, "", v.tab.paths.askForViewer)
	case m.To == "back":
		if !page.Back(ctx) && v.tab.pages.isPopup(page) {
			page.Close()
		}
		return nil
	case m.To == "blocked" && blocked != "":
		return page.Navigate(ctx, blocked)
	case m.To == "address":
		return v.tab.load(ctx, m.Address)
	}
	return nil
}

func (v *Viewer) callPicker(ctx context.Context, call PickerCall) (result json.RawMessage, err error) {
	page, err := v.tab.pages.front()
	if err != nil {
		return nil, err
	}
	if dialog := page.State().Dialog; dialog != nil {
		return nil, fmt.Errorf("the page waits for the user to answer its dialog (%s)", dialog.Kind)
	}
	frames := page.LocalFrames()
	if len(frames) == 0 {
		return nil, webpage.ErrLeft
	}
	err = page.Ask(ctx, frames[0], call.Method, call.Argument, &result)
	return result, err
}

func (v *Viewer) setSize(size Size) {
	v.size = size
	v.tab.audience.set(v, size)
	switch isWatching := size.Width > 0; {
	case isWatching && v.unwatch == nil:
		v.unwatch = v.tab.tabs.use(v.tab)
	case !isWatching && v.unwatch != nil:
		v.unwatch()
		v.unwatch = nil
	}
	if size.Width > 0 {
		v.tab.fit(size)
	}
	v.tab.showFront()
}

func (v *Viewer) takeOver() {
	v.tab.control.userPressed()
	v.tab.publish()
}

// passInput drops what is no press while the agent drives, so that a pointer which crosses the picture disturbs nothing.
func (v *Viewer) passInput(ctx context.Context, r Request) {
	page, err := v.tab.pages.front()
	if err != nil {
		return
	}
	isPress := r.Mouse != nil && r.Mouse.Type == input.DispatchMouseEventTypeMousePressed || r.Key != nil && r.Key.Down ||
		r.Touch != nil && r.Touch.Type == input.DispatchTouchEventTypeTouchStart || r.Text != nil || r.Answer != nil
	if isPress {
		v.takeOver()
	} else if _, isDriven := v.tab.control.agentStep(); isDriven {
		return
	}
	// Input has no answer. If the page has ended, the viewer learns that from the tab's state.
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	switch {
	case r.Mouse != nil && r.Mouse.Type == input.DispatchMouseEventTypeMouseReleased:
		_ = page.Mouse(ctx, *r.Mouse) // the click must have moved the focus before a key follows
	case r.Mouse != nil:
		page.SendMouse(*r.Mouse)
	case r.Key != nil:
		_ = page.Key(ctx, *r.Key)
	case r.Text != nil:
		_ = page.Type(ctx, *r.Text)
	case r.Touch != nil:
		page.SendTouch(*r.Touch)
	case r.Answer != nil:
		page.Answer(*r.Answer)
	}
}
