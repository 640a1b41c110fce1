package bridge

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/attention"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/rpc"
)

// alertTime is long enough for an alert to be raised, if no tab has said that it shows the session.
const alertTime = time.Second

// needs waits for alerts, and checks the list. An entry is "REASON: TEXT".
func (w *world) needs(want ...string) {
	w.Helper()
	w.wait(alertTime)
	_, err := w.hub.Attention.List(w.Context())
	w.must(err)
	w.wait(0) // for the outcomes of the sessions that ended earlier
	list, err := w.hub.Attention.List(w.Context())
	w.must(err)
	var got []string
	for _, entry := range list {
		got = append(got, fmt.Sprint(entry.Reason, ": ", entry.Text))
	}
	if !slices.Equal(got, want) {
		w.Errorf("the sessions need %q, not %q", got, want)
	}
}

// alerted checks the English bodies of the alerts since its last call.
func (w *world) alerted(want ...string) {
	w.Helper()
	var got []string
	for _, alert := range w.events("easel.alert") {
		got = append(got, alert.Get("words.en.body").Str)
	}
	if !slices.Equal(got, want) {
		w.Errorf("the alerts are %q, not %q", got, want)
	}
}

func (w *world) view(tab string, sequence int64, id string) {
	w.Helper()
	viewing := attention.Viewing{Tab: tab, Sequence: sequence, SessionID: id}
	if id != "" {
		summary, err := w.session(id).Summary()
		w.must(err)
		viewing.Updated = summary.Time.Updated
	}
	w.must(w.hub.Attention.View(viewing))
}

// runningTerminal is a terminal in the middle of its first run.
func (w *world) runningTerminal() *simPi {
	pi := w.openTerminal(w.project, rpc.ToolLimits{})
	w.wait(time.Second)
	pi.enter("hello")
	w.needs("running: ")
	return pi
}

func TestAReplyIsUnreadAcrossRestartsUntilAnyTabShowsIt(t *testing.T) {
	simulate(t, func(w *world) {
		id, _ := w.converse()
		w.needs("unread: Re: hello")
		w.alerted("Finished: Re: hello")
		w.crashHub()
		w.needs("unread: Re: hello")
		w.alerted()

		w.view("phone", 1, id)
		if told := w.events("easel.attention"); len(told) != 1 || told[0].Raw != `{"sessionID":"`+id+`"}` {
			w.Errorf("the other browsers hear %s", told)
		}
		w.crashHub()
		w.needs()
	})
}

func TestAWorkerThatDiedHasFailedUntilItRunsAgain(t *testing.T) {
	const crash = "Pi ended unexpectedly (exit status 1). Send again to go on."
	simulate(t, func(w *world) {
		id := w.create()
		w.send(id, "hello")
		w.needs("running: ")
		w.workers()[0].kill()
		w.needs("error: " + crash)
		w.alerted("Failed: " + crash)
		w.crashHub()
		w.needs("error: " + crash)
		w.send(id, "again")
		w.wait(runTime)
		w.needs("unread: Re: again")
	})
}

func TestHowATerminalsRunEnds(t *testing.T) {
	const crash = "Pi ended unexpectedly (in its terminal). Send again to go on."
	for name, test := range map[string]struct {
		end           func(*simPi)
		needs, alerts []string
	}{
		"an error": {
			func(pi *simPi) { pi.do(func() { pi.endTurn("error", "") }) },
			[]string{"error: The model call failed"}, []string{"Failed: The model call failed"},
		},
		"a crash": {func(pi *simPi) { pi.kill() }, []string{"error: " + crash}, []string{"Failed: " + crash}},
		"Escape":  {end: func(pi *simPi) { pi.do(pi.abort) }},
		"Stop":    {end: func(pi *simPi) { pi.world.stop(pi.id()) }},
		"Stop, which Pi stores as an error": {end: func(pi *simPi) {
			pi.do(func() { pi.ignoresAbort = true })
			pi.world.stop(pi.id())
			pi.do(func() { pi.endTurn("error", "") })
		}},
		"another session": {end: func(pi *simPi) { pi.do(func() { pi.switchTo("00000000-0000-4000-8000-000000000002", "") }) }},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				test.end(w.runningTerminal())
				w.needs(test.needs...)
				w.alerted(test.alerts...)
			})
		})
	}
}

func TestTheRunAfterAStopAlertsAgain(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.runningTerminal().id()
		w.stop(id)
		w.send(id, "again")
		w.wait(runTime + alertTime)
		w.alerted("Finished: Re: again")
	})
}

func TestEachQuestionAlertsOnceAndStaysUntilItIsAnswered(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.runningTerminal()
		pi.report(func(s *rpc.State) { s.Waiting = &rpc.Dialog{Kind: worker.Confirm, Title: "Delete it?"} })
		pi.openDialog("first", "\x1b[1mDelete\x1b[0m\nit?")
		w.needs("asking: Delete it?")
		w.must(w.hub.Attention.MarkRead(map[string]int64{pi.id(): time.Now().UnixMilli()}))
		pi.report(func(s *rpc.State) { s.Thinking = "high" })
		w.needs("asking: Delete it?")
		w.alerted("Waiting for you: Delete it?")

		w.must(w.hub.Sessions.Answer("first", new("Yes")))
		w.wait(100 * time.Millisecond) // Pi counts as waiting for a moment longer
		if list, _ := w.hub.Attention.List(w.Context()); list[0].Reason != "running" {
			w.Errorf("after the answer, the list is %+v", list)
		}
		pi.report(func(s *rpc.State) { s.Waiting = nil })
		pi.openDialog("second", "Delete it?")
		w.needs("asking: Delete it?")
		w.alerted("Waiting for you: Delete it?")
	})
}

func TestADialogThatOnlyTheTerminalShowsAlerts(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.runningTerminal()
		pi.report(func(s *rpc.State) { s.Waiting = &rpc.Dialog{Kind: "editor", Title: "Edit the plan"} })
		w.needs("asking: Edit the plan")
		w.alerted("Waiting for you: Edit the plan")
		pi.report(func(s *rpc.State) { s.Waiting = nil })
		w.needs("running: ")
	})
}

func TestAWorkersPermissionPromptAlerts(t *testing.T) {
	simulate(t, func(w *world) {
		w.send(w.create(), "hello")
		w.workers()[0].spec.OnUI(worker.UIRequest{ID: "gate", Method: worker.Confirm, Title: "Allow?", Message: "rm -r build"})
		w.needs("asking: Allow? rm -r build")
		w.alerted("Waiting for you: Allow? rm -r build")
	})
}

func TestBackgroundWorkNeedsTheUserOnlyWhenItEnds(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.runningTerminal()
		pi.report(func(s *rpc.State) { s.Subagents = []rpc.Subagent{child} })
		w.wait(runTime)
		w.needs("running: ")
		w.view("desk", 1, pi.id())
		w.view("desk", 2, "")
		w.alerted()
		pi.report(func(s *rpc.State) { s.Subagents = nil })
		w.needs("unread: Re: hello")
		w.alerted("Finished: Re: hello")
	})
}

func TestOnlyATabThatAnswersIsLooking(t *testing.T) {
	asked := []string{"Waiting for you: Deploy?"}
	for name, test := range map[string]struct {
		before, after func(w *world, id string)
		alerts        []string
	}{
		"it answers":              {after: func(w *world, id string) { w.wait(3 * time.Second); w.view("desk", 2, id) }},
		"another device answers":  {after: func(w *world, id string) { w.view("phone", 1, id) }},
		"its connection is dead":  {after: func(w *world, _ string) { w.wait(4 * time.Second) }, alerts: asked},
		"it has been hidden":      {before: func(w *world, _ string) { w.view("desk", 2, "") }, alerts: asked},
		"it shows another":        {before: func(w *world, _ string) { w.view("desk", 2, w.create()) }, alerts: asked},
		"an older report is late": {before: func(w *world, id string) { w.view("desk", 3, ""); w.view("desk", 2, id) }, alerts: asked},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				pi := w.runningTerminal()
				if w.view("desk", 1, pi.id()); test.before != nil {
					test.before(w, pi.id())
				}
				pi.openDialog("gate", "Deploy?")
				if w.wait(0); test.after != nil {
					test.after(w, pi.id())
				}
				w.wait(alertTime)
				w.alerted(test.alerts...)
				w.wait(10 * time.Second)
				w.alerted()
			})
		})
	}
}

func TestTheHostIsBusyUntilTheAlertOfItsLastWorkerIsRaised(t *testing.T) {
	simulate(t, func(w *world) {
		w.converse()
		if w.hub.Busy() || !w.hub.Attention.Busy() {
			w.Errorf("as the run ends, the hub is busy: %v; the tracker: %v", w.hub.Busy(), w.hub.Attention.Busy())
		}
		if w.wait(alertTime); w.hub.Attention.Busy() {
			w.Error("the tracker is still busy")
		}
		w.alerted("Finished: Re: hello")
	})
}
