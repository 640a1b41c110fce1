package bridge

import (
	"slices"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/rpc"
)

func TestAWorkerIsReplacedAfterAChangeOfTrustOnceItIsIdle(t *testing.T) {
	simulate(t, func(w *world) {
		_, idle := w.converse()
		id := w.create()
		w.send(id, "work")
		busy := w.workers()[1]

		w.must(w.hub.SetTrust(w.Context(), w.TempDir(), true))
		if w.wait(time.Second); !idle.alive() {
			w.Error("another project's trust has ended a worker")
		}
		w.must(w.hub.SetTrust(w.Context(), w.project, true))
		if w.wait(time.Second); idle.alive() || !busy.alive() {
			w.Errorf("the idle one is alive: %v, and the busy one: %v", idle.alive(), busy.alive())
		}
		w.stop(id)
		if w.wait(time.Second); busy.alive() {
			w.Error("the worker goes on with the old trust")
		}
	})
}

func TestASavedDecisionOverrulesAnOpenTerminal(t *testing.T) {
	simulate(t, func(w *world) {
		terminal := w.openTerminal(w.project, rpc.ToolLimits{})
		announceTrusted := func() {
			terminal.do(func() {
				terminal.tell(rpc.SessionStarted, rpc.Started{State: terminal.state, Cwd: w.project, Trusted: new(true)})
			})
			w.wait(time.Second)
		}
		if announceTrusted(); !w.hub.Trust(w.project).Trusted {
			w.Error("the terminal's own decision does not count")
		}
		w.must(w.hub.SetTrust(w.Context(), w.project, false))
		announceTrusted() // as at /reload

		_, err := w.hub.Catalog.Get(w.Context(), w.project)
		probes := w.workers()
		if err != nil || len(probes) != 1 || slices.Contains(probes[0].spec.Args, "--approve") || w.hub.Trust(w.project).Trusted {
			w.Errorf("%d probes, %+v: %v", len(probes), w.hub.Trust(w.project), err)
		}
	})
}

func TestABlankSessionKeepsItsChosenModelWhenItsWorkerIsReplaced(t *testing.T) {
	simulate(t, func(w *world) {
		id, large := w.create(), rpc.ModelRef{ProviderID: "acme", ModelID: "large"}
		w.must(w.session(id).Configure(w.Context(), &large, ""))
		w.must(w.hub.SetTrust(w.Context(), w.project, true))
		w.wait(time.Second)
		if next := w.state(id).NextModel; w.workers()[0].alive() || next == nil || *next.Model != large {
			w.Errorf("the next model is %+v", next)
		}
	})
}
