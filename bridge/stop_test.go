package bridge

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"

	"github.com/pi-easel/pi-easel/rpc"
)

func TestASlowSendIsUnconfirmedAndRunsOnce(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		pi.do(func() { pi.hookTime = 12 * time.Second })
		began := time.Now()
		for range 2 {
			_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "slow"}, MessageID: "m"})
			w.must(err)
		}
		if state := w.state(id); time.Since(began) != 10*time.Second || len(state.Unconfirmed) != 1 || state.Unconfirmed[0].Text != "slow" {
			w.Errorf("after %v the state is %+v", time.Since(began), state)
		}
		reply, err := w.send(id, "slow too").Reply(w.Context())
		if w.must(err); textOf(reply) != "Re: slow too" || len(w.state(id).Unconfirmed) > 0 {
			w.Errorf("reply %q, state %+v", textOf(reply), w.state(id))
		}
		if got := w.prompts(id); !slices.Equal(got, []string{"hello", "slow", "slow too"}) {
			w.Errorf("the prompts are %q", got)
		}
	})
}

func TestASwallowedPromptBlocksNothingAndCanBeTakenBack(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		pi.do(func() { pi.hookTime = 2 * time.Minute })
		began := time.Now()
		if _, err := w.send(id, "held").Reply(w.Context()); err == nil || !strings.Contains(err.Error(), "30 s") || time.Since(began) != 30*time.Second {
			w.Errorf("after %v the wait for a reply ends with %v", time.Since(began), err)
		}
		pi.do(func() { pi.hookTime = 0 })
		w.send(id, "later")
		held := w.state(id).Unconfirmed[0].ID
		w.must(w.session(id).Composer().Withdraw(w.Context(), held))
		if err := w.session(id).Composer().Withdraw(w.Context(), held); !errors.Is(err, refusal.ErrConflict) {
			w.Errorf("withdrawing twice: %v", err)
		}
		if w.wait(3 * time.Minute); w.draft(id).Text != "held" || !slices.Equal(w.prompts(id), []string{"hello", "later"}) {
			w.Errorf("draft %+v, prompts %q", w.draft(id), w.prompts(id))
		}
	})
}

func TestStopOvertakesAHookThatHoldsAPrompt(t *testing.T) {
	for name, busy := range map[string]bool{"idle": false, "busy": true} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				id, pi := w.converse()
				if busy {
					w.send(id, "running")
				}
				pi.do(func() { pi.hookTime = 5 * time.Second })
				sent, began := async(func() session.SentPrompt { return w.send(id, "held") }), time.Now()
				if queued := w.stop(id); !slices.Equal(queued, []string{"held"}) || time.Since(began) != 0 {
					w.Errorf("after %v Stop handed back %q", time.Since(began), queued)
				}
				sent()
				if w.wait(time.Minute); slices.Contains(w.prompts(id), "held") || w.draft(id).Text != "held" {
					w.Errorf("prompts %q, draft %+v", w.prompts(id), w.draft(id))
				}
			})
		})
	}
}

func TestAbortHandsBackToOnePlace(t *testing.T) {
	simulate(t, func(w *world) {
		terminal, inWorker := w.openTerminal(w.project, rpc.ToolLimits{}), w.create()
		for _, id := range []string{terminal.id(), inWorker} {
			w.send(id, "running")
			_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "queued"}})
			w.must(errors.Join(err, w.session(id).Abort(w.Context())))
			if notices := w.events("easel.notice"); len(notices) != 1 || notices[0].Get("code").Str != "not-sent" {
				w.Errorf("the notices are %v", notices)
			}
		}
		if draft := w.draft(terminal.id()); draft.Text != "" || !slices.Equal(terminal.editor, []string{"queued"}) {
			w.Errorf("the terminal's draft is %+v, and its editor %q", draft, terminal.editor)
		}
		if draft := w.draft(inWorker); draft.Text != "queued" {
			w.Errorf("the worker's draft is %+v", draft)
		}
	})
}

func TestASecondStopKillsAStuckWorker(t *testing.T) {
	for name, jam := range map[string]func(*simPi){
		"its tool ignores the abort": func(pi *simPi) { pi.do(func() { pi.ignoresAbort = true }) },
		"its event loop is blocked":  func(pi *simPi) { pi.loop <- struct{}{} },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				id, pi := w.converse()
				w.send(id, "stuck")
				w.send(id, "queued")
				jam(pi)
				for range 3 {
					w.must(w.session(id).Abort(w.Context()))
				}
				began := time.Now()
				if w.stop(id); time.Since(began) >= 2*time.Second || w.state(id).Stuck != "worker" || !pi.alive() {
					w.Fatalf("after %v the state is %+v", time.Since(began), w.state(id))
				}
				if w.stop(id); time.Since(began).Truncate(time.Second) != 2*time.Second || pi.alive() || w.state(id).Status.Type != "idle" {
					w.Fatalf("after %v: alive %v, state %+v", time.Since(began), pi.alive(), w.state(id))
				}
				w.send(id, "next")
				if got := w.prompts(id); !slices.Equal(got, []string{"hello", "stuck", "next"}) || w.draft(id).Text != "queued" {
					w.Errorf("prompts %q, draft %+v", got, w.draft(id))
				}
			})
		})
	}
}

func TestASecondStopSparesARunThatEndsInTimeAndTheNextRun(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		pi.do(func() { pi.ignoresAbort = true })
		w.send(id, "slow to stop")
		w.wait(runTime - 1800*time.Millisecond)
		w.stop(id)
		w.stop(id)
		w.send(id, "another run")
		if w.stop(id); !pi.alive() {
			w.Error("the worker was killed")
		}
	})
}

func TestASuspendedTerminalIsNeverKilled(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		id := pi.id()
		w.send(id, "running")
		w.send(id, "queued")
		pi.loop <- struct{}{}
		for range 3 {
			began := time.Now()
			if w.stop(id); time.Since(began) >= 2*time.Second || w.state(id).Stuck != "terminal" || !pi.alive() {
				w.Fatalf("after %v the state is %+v", time.Since(began), w.state(id))
			}
		}
		w.send(id, "after Stop")
		<-pi.loop
		w.wait(time.Second)
		if got := w.prompts(id); w.state(id).Stuck != "" || !slices.Equal(got, []string{"running", "after Stop"}) || w.draft(id).Text != "queued" {
			w.Errorf("state %+v, prompts %q, draft %+v", w.state(id), got, w.draft(id))
		}
	})
}
