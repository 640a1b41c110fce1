package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

// maxWait is long enough for the user to log in meanwhile.
const maxWait = 2 * time.Minute

type action func(context.Context, *Runner) error

// actions turn a step's target and value into what it does, or refuse them.
var actions = map[string]parser{
	"goto": anyValue(gotoAction), "click": anyValue(clickAction), "hover": anyValue(hoverAction), "fill": anyValue(fillAction), "select": anyValue(selectAction),
	"press": parsePress, "scroll": parseScroll, "wait": parseWait, "resize": parseResize,
}

type parser func(target, value string) (action, error)

func anyValue(build func(target, value string) action) parser {
	return func(target, value string) (action, error) { return build(target, value), nil }
}

func gotoAction(target, value string) action {
	return func(ctx context.Context, r *Runner) error {
		r.awaitRequests(ctx) // leaving the page would cancel what the step before has sent
		return r.tab.Goto(ctx, strings.TrimSpace(cmp.Or(value, target)))
	}
}

// onTarget is an action that waits until its target is ready for a use.
func onTarget(target string, use use, act func(context.Context, *Runner, element) error) action {
	return func(ctx context.Context, r *Runner) error {
		e, err := r.locate(ctx, target, use, targetTimeout)
		if err != nil {
			return err
		}
		return act(ctx, r, e)
	}
}

func clickAction(target, _ string) action {
	return onTarget(target, toClick, func(ctx context.Context, _ *Runner, e element) error {
		e.page.SendMouse(webpage.Mouse{Type: input.DispatchMouseEventTypeMouseMoved, Point: e.point})
		click := webpage.Mouse{Type: input.DispatchMouseEventTypeMousePressed, Point: e.point, Button: input.MouseButtonLeft, Buttons: 1, Clicks: 1}
		e.page.SendMouse(click)
		click.Type, click.Buttons = input.DispatchMouseEventTypeMouseReleased, 0
		return e.page.Mouse(ctx, click)
	})
}

func hoverAction(target, _ string) action {
	return onTarget(target, toHover, func(ctx context.Context, _ *Runner, e element) error {
		return e.page.Mouse(ctx, webpage.Mouse{Type: input.DispatchMouseEventTypeMouseMoved, Point: e.point})
	})
}

func fillAction(target, value string) action {
	return onTarget(target, toEdit, func(ctx context.Context, r *Runner, e element) error {
		var needsTyping bool // a field such as a date's takes its value at once
		if err := r.ask(ctx, e.page, e.frame, "beginFill", value, &needsTyping); err != nil || !needsTyping {
			return err
		}
		if value == "" {
			deletion, _ := parseKeys("Delete") // that is a key
			return press(ctx, e.page, deletion)
		}
		return e.page.Type(ctx, webpage.Text{Text: value})
	})
}

func selectAction(target, value string) action {
	return onTarget(target, toEdit, func(ctx context.Context, r *Runner, e element) error {
		return r.ask(ctx, e.page, e.frame, "choose", value, nil)
	})
}

func parsePress(target, value string) (action, error) {
	keys, err := parseKeys(value)
	if target == "" {
		return func(ctx context.Context, r *Runner) error { return r.pressInLocalFrame(ctx, keys) }, err
	}
	return onTarget(target, toEdit, func(ctx context.Context, r *Runner, e element) error {
		if err := r.ask(ctx, e.page, e.frame, "takeKeyboard", nil, nil); err != nil {
			return err
		}
		return r.pressInLocalFrame(ctx, keys)
	}), err
}

// endOfPage is further than any page scrolls.
const endOfPage = 10_000_000

func parseScroll(target, value string) (action, error) {
	named := map[string]string{"top": strconv.Itoa(-endOfPage), "bottom": strconv.Itoa(endOfPage), "up": "-600", "down": "600"}
	distance := cmp.Or(named[value], value, "0")
	right, down, hasBoth := strings.Cut(distance, ",")
	if !hasBoth {
		right, down = "0", distance
	}
	x, xErr := strconv.Atoi(strings.TrimSpace(right))
	y, yErr := strconv.Atoi(strings.TrimSpace(down))
	if xErr != nil || yErr != nil || target == "" && value == "" {
		return nil, errors.New(`scroll needs a target to bring into view, or as its value pixels down, "right,down", "top" or "bottom"`)
	}
	return onTarget(cmp.Or(target, ":root"), toScroll, func(ctx context.Context, r *Runner, e element) error {
		if x == 0 && y == 0 {
			return nil
		}
		wheel := webpage.Mouse{Type: input.DispatchMouseEventTypeMouseWheel, Point: e.point, Delta: webpage.Point{X: float64(x), Y: float64(y)}}
		if err := e.page.Mouse(ctx, wheel); err != nil {
			return err
		}
		return r.ask(ctx, e.page, e.frame, "rest", nil, nil)
	}), nil
}

func parseWait(target, value string) (action, error) {
	if target != "" && value == "gone" {
		return func(ctx context.Context, r *Runner) error { return r.awaitGone(ctx, target) }, nil
	}
	milliseconds, err := strconv.Atoi(cmp.Or(value, strconv.FormatInt(waitTimeout.Milliseconds(), 10)))
	if err != nil || milliseconds < 0 || int64(milliseconds) > maxWait.Milliseconds() || target == "" && value == "" {
		return nil, fmt.Errorf(`wait needs a target, or up to %d milliseconds as its value; with a target, the value is the timeout or "gone"`, maxWait.Milliseconds())
	}
	duration := time.Duration(milliseconds) * time.Millisecond
	return func(ctx context.Context, r *Runner) error {
		if target == "" {
			return webpage.Pause(ctx, duration)
		}
		_, err := r.locate(ctx, target, toSee, duration)
		return err
	}, nil
}

var sizePattern = regexp.MustCompile(`^\s*(\d{1,5})\s*(?:[xX×,]\s*(\d{1,5}))?\s*$`)

func parseResize(target, value string) (action, error) {
	sides := append(sizePattern.FindStringSubmatch(cmp.Or(value, target)), "", "", "")
	width, _ := strconv.Atoi(sides[1]) // zero if it is missing
	height, _ := strconv.Atoi(cmp.Or(sides[2], "800"))
	if min(width, height) < webpage.MinSide || max(width, height) > webpage.MaxSide {
		return nil, fmt.Errorf(`resize needs a value such as "390x844", with sides of %d to %d`, webpage.MinSide, webpage.MaxSide)
	}
	return func(_ context.Context, r *Runner) error {
		r.tab.Resize(width, height)
		return nil
	}, nil
}
