package browser

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/steps"
	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

// leadWindow is how long after the user's input a navigation counts as theirs.
const leadWindow = 30 * time.Second

var errTakenOver = errors.New("the user has taken over the tab; leave it to them until they say that they are done")

// control knows whether a tab is in the agent's hands or in the user's.
type control struct {
	mu     sync.Mutex
	stop   context.CancelCauseFunc // set while the agent has a run
	began  time.Time               // of its first step
	step   steps.Step              // the run's current one
	userAt time.Time               // of the user's last press, unless the agent has acted since
	// onDetour means that the user has taken the tab to another site, where a login may take its time.
	onDetour bool
	// blocked is the other site that the tab was last kept from going to.
	blocked string
	// wanted is the size that a viewer has asked for during the run.
	wanted *webpage.Size
}

func (c *control) beginRun(stop context.CancelCauseFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stop, c.step, c.userAt, c.blocked = stop, steps.Step{}, time.Time{}, ""
}

// firstStepAt is when the run's steps began, or now if none has.
func (c *control) firstStepAt() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cmp.Or(c.began, time.Now())
}

func (c *control) beginStep(step steps.Step) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.step, c.userAt, c.began = step, time.Time{}, cmp.Or(c.began, time.Now())
	if step.Action == "resize" {
		c.wanted = nil
	}
}

func (c *control) endRun() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stop, c.began = nil, time.Time{}
}

// takeWanted returns the size that has been postponed, if any.
func (c *control) takeWanted() (wanted *webpage.Size) {
	c.mu.Lock()
	defer c.mu.Unlock()
	wanted, c.wanted = c.wanted, nil
	return wanted
}

// postpone keeps a viewer's size while there is a run, since it would move the agent's targets. It reports whether
// there is one.
func (c *control) postpone(size webpage.Size) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stop != nil {
		c.wanted = &size
	}
	return c.stop != nil
}

// userPressed gives the tab to the user. That ends a run, unless it only waits for what the user may be doing.
func (c *control) userPressed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.userAt, c.blocked = time.Now(), ""
	if c.stop != nil && !c.step.AwaitsPage() {
		c.stop(errTakenOver)
	}
}

// disown keeps the user's last press from vouching for a navigation that somebody else starts.
func (c *control) disown() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.userAt, c.onDetour = time.Time{}, false
}

// askToLeave reports whether the tab may go to another site. If not, it remembers the address for the user.
func (c *control) askToLeave(address string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.onDetour = c.onDetour || time.Since(c.userAt) < leadWindow
	if !c.onDetour {
		c.blocked = address
	}
	return c.onDetour
}

// returned ends a detour.
func (c *control) returned() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.onDetour = false
}

func (c *control) userPressedWithin(d time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.userAt) < d
}

// agentStep is the step that the agent is at, if the tab is in its hands.
func (c *control) agentStep() (steps.Step, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.step, c.stop != nil && c.userAt.IsZero()
}

func (c *control) unblock() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.blocked = ""
}

func (c *control) blockedAddress() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.blocked
}
