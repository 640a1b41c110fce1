package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

var modifiers = map[string]webpage.Modifiers{"Alt": webpage.Alt, "Control": webpage.Control, "Meta": webpage.Meta, "Shift": webpage.Shift}

// keysByName has each key of a US keyboard under its name in the DOM, in lower case, and under its usual short names.
var keysByName = sync.OnceValue(func() map[string]*kb.Key {
	keys := map[string]*kb.Key{}
	for _, character := range slices.Sorted(maps.Keys(kb.Keys)) {
		key := kb.Keys[character]
		name := strings.ToLower(key.Key)
		keys[name] = cmp.Or(keys[name], key)
	}
	for short, name := range map[string]string{
		"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt", "esc": "escape", "return": "enter", "space": " ",
		"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	} {
		keys[short] = keys[name]
	}
	return keys
})

// parseKeys reads a key with those that are held for it, such as "Control+a". They are in the order of their pressing.
func parseKeys(text string) (keys []webpage.Key, err error) {
	names := strings.Split(text, "+")
	if strings.HasSuffix(text, "+") { // the last key is the plus sign
		names = append(names[:len(names)-2], "+")
	}
	var held webpage.Modifiers
	for _, name := range names {
		key := keyNamed(name)
		if key == nil {
			return nil, fmt.Errorf(`press needs a key as its value, such as "Enter", "ArrowDown" or "Control+a", and not %.40q; fill types text`, text)
		}
		held |= modifiers[key.Key]
		pressed := webpage.Key{Down: true, Key: key.Key, Code: key.Code, KeyCode: key.Windows, Modifiers: held}
		if held&^webpage.Shift != 0 { // a shortcut types nothing, and its letter is the same in either case
			pressed.Key = cmp.Or(strings.TrimSpace(key.Unmodified), key.Key)
		} else {
			pressed.Text = key.Text
		}
		keys = append(keys, pressed)
	}
	return keys, nil
}

func keyNamed(name string) *kb.Key {
	if utf8.RuneCountInString(name) != 1 {
		return keysByName()[strings.ToLower(name)]
	}
	character, _ := utf8.DecodeRuneInString(name)
	if key := kb.Keys[character]; key != nil && key.Print {
		return key
	}
	return &kb.Key{Key: name, Text: name}
}

// press lets go of what it has pressed even after a failure, so that no key stays down for the user.
func press(ctx context.Context, page *webpage.Page, keys []webpage.Key) (err error) {
	for _, key := range keys {
		err = cmp.Or(err, page.Key(ctx, key))
	}
	for _, key := range slices.Backward(keys) {
		key.Down, key.Modifiers = false, key.Modifiers&^modifiers[key.Key]
		err = cmp.Or(err, page.Key(ctx, key))
	}
	return err
}

// pressInLocalFrame refuses to press keys in a frame from another site, which Tab can give the keyboard to.
func (r *Runner) pressInLocalFrame(ctx context.Context, keys []webpage.Key) error {
	page, frames, err := r.localFrames()
	if err != nil {
		return err
	}
	for _, frame := range frames {
		var hasKeyboard bool
		if err := r.askFrame(ctx, page, frame, "hasKeyboard", nil, &hasKeyboard); err != nil {
			return err
		}
		if hasKeyboard {
			return press(ctx, page, keys)
		}
	}
	return errors.New("a frame from another site has the keyboard; give a target")
}
