package webpage

import (
	"context"
	"strings"
	"unicode/utf16"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

const maxTouches = 5

// Modifiers are the keys that are held, as a sum.
type Modifiers int64

// The values of [Modifiers].
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// Point is a place in the viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Mouse is one event of the mouse or its wheel.
type Mouse struct {
	Type input.DispatchMouseEventType `json:"type" ts:"'mouseMoved' | 'mousePressed' | 'mouseReleased' | 'mouseWheel'"`
	Point
	Button input.MouseButton `json:"button,omitempty" ts:"string"`
	// Buttons are those that are held, as in the DOM.
	Buttons   int64     `json:"buttons,omitempty"`
	Clicks    int64     `json:"clicks,omitempty"`
	Delta     Point     `json:"delta,omitzero"`
	Modifiers Modifiers `json:"modifiers,omitempty"`
}

// Mouse returns once the page has handled the event.
func (p *Page) Mouse(ctx context.Context, m Mouse) error {
	_, err := call(ctx, p, p.session, dispatchMouse, m.params())
	return err
}

// SendMouse does not wait, so that the browser can merge a series of moves.
func (p *Page) SendMouse(m Mouse) { devtools.Send(p.session, dispatchMouse, m.params()) }

// mouseParams has the distances also when they are zero. The browser requires both of a wheel, and cdproto omits them.
type mouseParams struct {
	input.DispatchMouseEventParams
	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
}

var dispatchMouse = cdp.Command[mouseParams, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

func (m Mouse) params() mouseParams {
	return mouseParams{
		input.DispatchMouseEventParams{Type: m.Type, X: m.X, Y: m.Y, Button: m.Button, Buttons: m.Buttons, ClickCount: m.Clicks, Modifiers: int64(m.Modifiers)},
		m.Delta.X, m.Delta.Y,
	}
}

// Key is a key going down or up, with the DOM's names for it.
type Key struct {
	Down    bool   `json:"down"`
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int64  `json:"keyCode"`
	// Text is what the key types, if anything.
	Text      string    `json:"text,omitempty"`
	Modifiers Modifiers `json:"modifiers,omitempty"`
}

// editingCommands go with Control or Command, since the user's keyboard need not be that of the host's system.
var editingCommands = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "z": "undo", "y": "redo", "Z": "redo"}

// Key returns once the page has handled the event.
func (p *Page) Key(ctx context.Context, k Key) error {
	params := input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeKeyUp, Key: k.Key, Code: k.Code, WindowsVirtualKeyCode: k.KeyCode, Modifiers: int64(k.Modifiers),
	}
	if k.Down {
		params.Type, params.Text = input.DispatchKeyEventTypeKeyDown, k.Text
		letter := strings.ToLower(k.Key)
		if k.Modifiers&Shift != 0 {
			letter = strings.ToUpper(letter)
		}
		if command := editingCommands[letter]; command != "" && k.Modifiers&(Control|Meta) != 0 && k.Modifiers&Alt == 0 {
			params.Commands = []string{command}
		}
	}
	_, err := call(ctx, p, p.session, input.DispatchKeyEvent, params)
	return err
}

// Text is typed without keys, as by a paste or an input method.
type Text struct {
	Text string `json:"text"`
	// Composing means that an input method has yet to settle on it. The next text replaces it.
	Composing bool `json:"composing,omitempty"`
}

// Type returns once the page has the text.
func (p *Page) Type(ctx context.Context, t Text) (err error) {
	if t.Composing {
		end := int64(len(utf16.Encode([]rune(t.Text))))
		_, err = call(ctx, p, p.session, input.ImeSetComposition, input.ImeSetCompositionParams{Text: t.Text, SelectionStart: end, SelectionEnd: end})
	} else {
		_, err = call(ctx, p, p.session, input.InsertText, input.InsertTextParams{Text: t.Text})
	}
	return err
}

// Touch has the fingers that are on the screen. It has none as the last is lifted.
type Touch struct {
	Type    input.DispatchTouchEventType `json:"type" ts:"'touchStart' | 'touchMove' | 'touchEnd' | 'touchCancel'"`
	Fingers []Point                      `json:"fingers"`
}

// SendTouch does not wait.
func (p *Page) SendTouch(t Touch) {
	params := input.DispatchTouchEventParams{Type: t.Type}
	for i, finger := range t.Fingers[:min(len(t.Fingers), maxTouches)] {
		params.TouchPoints = append(params.TouchPoints, &input.TouchPoint{X: finger.X, Y: finger.Y, ID: new(float64(i))})
	}
	devtools.Send(p.session, input.DispatchTouchEvent, params)
}
