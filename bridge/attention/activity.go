package attention

import (
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/rpc"
)

// waitingDelay is how long a terminal must have waited before that counts. Pi is waiting from a moment before a
// question is reported until a moment after it is answered.
const waitingDelay = 300 * time.Millisecond

// activity is what the events of a session tell of the Pi that holds it here.
type activity struct {
	running        bool
	onlyBackground bool
	runStart       int64
	// stopped lasts from the user's Stop until the run has ended.
	stopped bool
	// ended says that a run has ended or something has failed, since the session was last looked at.
	ended bool

	waiting      *rpc.Dialog
	waitingSince time.Time
}

// apply takes an event. It reports whether that may change what the session needs, and how it changes the marks, if it does.
func (a *activity) apply(id string, event events.Event) (matters bool, change func(*marks)) {
	forgetEnding := func(m *marks) { delete(m.Endings, id) }
	switch event := event.(type) {
	case events.State:
		return true, a.follow(id, event)
	case *events.SessionFailed:
		return true, a.fail(id, event)
	case *events.MessageUpdated:
		if event.Info.Role != chat.RoleUser || event.Info.Kind != "" || !a.running {
			return false, nil
		}
		a.stopped = false // a prompt may follow a Stop or a failure while the session stays busy
		return true, forgetEnding
	case *events.QuestionReplied, *events.QuestionRejected:
		a.waitingSince = time.Now()
		return true, nil
	case *events.SessionDeleted:
		return true, forgetEnding
	case events.Question, events.TaskUpdated, *events.SessionCreated, *events.SessionUpdated:
		return true, nil
	}
	return false, nil
}

func (a *activity) follow(id string, state events.State) (change func(*marks)) {
	was, now := *a, time.Now()
	if a.waiting = state.Waiting; was.waiting == nil {
		a.waitingSince = now
	}
	a.running, a.onlyBackground = state.Status != events.Idle, state.OnlyBackground
	a.stopped = a.stopped && a.isWorking()
	switch {
	case a.running && !was.running:
		a.runStart = now.UnixMilli()
		return func(m *marks) { delete(m.Endings, id) }
	case was.stopped && !a.stopped: // the user knows how this run has ended
		return func(m *marks) { m.markRead(id, now.UnixMilli()) }
	case was.running && !a.running:
		a.ended = true
		if was.onlyBackground {
			return func(m *marks) { m.setEnding(id, m.Endings[id]) } // a failure meanwhile stays one
		}
	}
	return nil
}

func (a *activity) fail(id string, failure *events.SessionFailed) (change func(*marks)) {
	if failure.Error.Name == chat.AbortedError { // as by Escape in the terminal
		a.stop()
		return nil
	}
	if a.stopped {
		return nil
	}
	a.ended = true
	e := ending{Failed: true, Text: errorExcerpt(failure.Error.Data.Message), Code: failure.Code}
	return func(m *marks) { m.setEnding(id, e) }
}

func (a *activity) stop() { a.stopped = a.isWorking() }

func (a *activity) isWorking() bool { return a.running && !a.onlyBackground }

// dialog is the one that the terminal is waiting on. If that does not count yet, it is nil, and countsIn says when it will.
func (a *activity) dialog() (dialog *rpc.Dialog, countsIn time.Duration) {
	if remaining := waitingDelay - time.Since(a.waitingSince); a.waiting != nil && remaining > 0 {
		return nil, remaining
	}
	return a.waiting, 0
}
