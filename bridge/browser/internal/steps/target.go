package steps

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

const (
	targetTimeout = 5 * time.Second
	waitTimeout   = 10 * time.Second
	// ambiguityTimeout is short, since copies seldom go by themselves. One may be fading out.
	ambiguityTimeout = 500 * time.Millisecond
	retryInterval    = 40 * time.Millisecond
	maxCandidates    = 10
)

// use is what a target must be ready for. The picker's driver/ready.ts says what each requires.
type use string

const (
	toSee    use = "see"
	toScroll use = "scroll"
	toEdit   use = "edit"
	toHover  use = "hover"
	toClick  use = "click"
)

// element is a target that is ready. Its frame's picker remembers it until the next search.
type element struct {
	page  *webpage.Page
	frame webpage.Frame
	point webpage.Point // in the page's viewport
}

// obstacle is why a target cannot be used now.
type obstacle struct {
	reason string
	// candidates introduces the elements that may have been meant. It is empty if there is no doubt about that.
	candidates  string
	isAmbiguous bool
}

func (o obstacle) Error() string { return o.reason }

// locate tries again until the target is ready, and otherwise says why it is not.
func (r *Runner) locate(ctx context.Context, target string, use use, timeout time.Duration) (element, error) {
	for began := time.Now(); ; {
		e, err := r.locateOnce(ctx, target, use)
		o, isObstacle := errors.AsType[obstacle](err)
		if !isObstacle && !isPassing(err) {
			return e, err
		}
		if waited := time.Since(began); waited > timeout || o.isAmbiguous && waited > ambiguityTimeout {
			return e, fmt.Errorf("%w%s", err, r.listCandidates(ctx, target, o.candidates))
		}
		if err := webpage.Pause(ctx, retryInterval); err != nil {
			return e, err
		}
	}
}

// matches counts the elements that a target names.
type matches struct{ Visible, Hidden int }

// search looks in every frame. The element has the last frame that shows a match.
func (r *Runner) search(ctx context.Context, target string) (e element, all matches, err error) {
	page, frames, err := r.localFrames()
	if err != nil {
		return e, all, err
	}
	for _, frame := range frames {
		var found matches
		if err := r.askFrame(ctx, page, frame, "find", target, &found); err != nil {
			return e, all, err
		}
		if found.Visible > 0 {
			e = element{page: page, frame: frame}
		}
		all = matches{all.Visible + max(found.Visible, 0), all.Hidden + found.Hidden}
	}
	return e, all, nil
}

var outlineID = regexp.MustCompile(`^e\d+$`)

func (r *Runner) locateOnce(ctx context.Context, target string, use use) (element, error) {
	e, found, err := r.search(ctx, target)
	switch {
	case err != nil:
		return e, err
	case found.Visible == 0 && found.Hidden > 0:
		return e, obstacle{reason: "it is hidden"}
	case found.Visible == 0 && outlineID.MatchString(target):
		return e, obstacle{reason: "it is missing: that element has gone, and an id lasts only until its page is loaded anew"}
	case found.Visible == 0:
		return e, obstacle{reason: "it is missing: nothing matches", candidates: "The nearest are"}
	case use == toSee:
		return e, nil
	case found.Visible > 1:
		return e, obstacle{fmt.Sprintf("it is ambiguous: %d elements match", found.Visible), "Use the id of one", true}
	}
	return r.aim(ctx, e, use)
}

// aim has the element's frame, and then each frame around it, say where the element is or what is in its way.
func (r *Runner) aim(ctx context.Context, e element, use use) (element, error) {
	var place struct {
		webpage.Point
		Obstacle string
	}
	err := r.ask(ctx, e.page, e.frame, "prepare", use, &place)
	isFramed := true
	for frame := e.frame; err == nil && place.Obstacle == "" && isFramed && use != toEdit; {
		frame, isFramed, err = e.page.AskParent(ctx, frame, "throughFrame", place.Point, &place)
	}
	if err == nil && place.Obstacle != "" {
		err = obstacle{reason: fmt.Sprintf("%.300s", place.Obstacle)}
	}
	e.point = place.Point
	return e, err
}

// listCandidates is empty if there is no introduction, or nothing to list.
func (r *Runner) listCandidates(ctx context.Context, target, introduction string) string {
	page, frames, err := r.localFrames()
	if err != nil || introduction == "" {
		return ""
	}
	var exact, near []string
	for _, frame := range frames {
		var own struct{ Exact, Near []string }
		_ = r.ask(ctx, page, frame, "candidates", target, &own) // the failure stands without them
		exact, near = append(exact, own.Exact...), append(near, own.Near...)
	}
	if len(exact) == 0 {
		exact = near
	}
	if len(exact) == 0 {
		return ""
	}
	return fmt.Sprintf(". %s:\n%.4000s", introduction, strings.Join(exact[:min(len(exact), maxCandidates)], "\n"))
}

func (r *Runner) awaitGone(ctx context.Context, target string) error {
	for began := time.Now(); ; {
		_, found, err := r.search(ctx, target)
		switch {
		case err == nil && found.Visible == 0, err != nil && !isPassing(err):
			return err
		case time.Since(began) > waitTimeout:
			return errors.Join(fmt.Errorf("it has not gone within %v", waitTimeout), err)
		}
		if err := webpage.Pause(ctx, retryInterval); err != nil {
			return err
		}
	}
}
