package bridge

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

func TestAPromptWaitsForAWorkerThatLostItsSidecarWhileStarting(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		const orphan = 1 // any live process
		leases := w.hub.disk.Registry
		w.must(leases.Claim(registry.Lease{Process: registry.FindProcess(orphan), SessionID: id, Kind: registry.Worker, Directory: w.project}))
		time.AfterFunc(30*time.Second, func() { w.must(leases.Release(id, orphan)) })
		w.send(id, "hello")
		w.wait(time.Minute)
		if got := w.prompts(id); !slices.Equal(got, []string{"hello"}) {
			w.Errorf("the prompts are %q", got)
		}
	})
}

func TestAPromptStartsAWorkerAndReadingDoesNot(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		if w.state(id); len(w.prompts(id)) > 0 || len(w.workers()) > 0 {
			w.Fatal("reading started a worker")
		}
		sent := w.send(id, "hello")
		if lease := w.leases()[id]; lease.Kind != registry.Worker || lease.PID != w.workers()[0].PID() || !lease.Busy {
			w.Errorf("the lease is %+v", lease)
		}
		if !w.hub.Busy() || w.hub.Sessions.Statuses()[id].Type != "busy" {
			w.Error("a running worker does not count as busy")
		}
		reply, err := sent.Reply(w.Context())
		if w.must(err); textOf(reply) != "Re: hello" || reply.Info.ParentID != sent.MessageID(w.Context()) {
			w.Errorf("the reply is %+v", reply)
		}
		if w.hub.Busy() {
			w.Error("an idle worker counts as busy")
		}
	})
}

func TestPromptsSentAtOnceShareOneWorkerAndKeepTheirOrder(t *testing.T) {
	simulate(t, func(w *world) {
		id, want := w.create(), []string{"one", "two", "three"}
		for _, text := range want {
			async(func() session.SentPrompt { return w.send(id, text) })
		}
		w.wait(startTime + 3*runTime)
		if got := w.prompts(id); !slices.Equal(got, want) || len(w.workers()) != 1 {
			w.Errorf("%d workers ran %q", len(w.workers()), got)
		}
	})
}

func TestAWarmedWorkerTakesTheFirstPromptAtOnce(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		w.must(w.session(id).Lease.Prepare())
		w.must(w.session(id).Lease.Prepare())
		w.wait(startTime)
		began := time.Now()
		if w.send(id, "hello"); time.Since(began) != 0 || len(w.workers()) != 1 {
			w.Errorf("the send took %v, with %d workers", time.Since(began), len(w.workers()))
		}
	})
}

func TestAWarmedWorkerThatIsNeverUsedLeavesNothing(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		w.must(w.session(id).Lease.Prepare())
		w.wait(2 * workerIdle)
		stored, err := w.hub.disk.History.List(w.Context(), history.Query{})
		if w.must(err); w.workers()[0].alive() || len(stored) > 0 || len(w.leases()) > 0 || w.state(id).Slept != 0 {
			w.Errorf("files %v, leases %v, state %+v", stored, w.leases(), w.state(id))
		}
	})
}

func TestWarmingEndsNoOtherWorker(t *testing.T) {
	simulate(t, func(w *world) {
		for range maxWorkers {
			w.converse()
		}
		w.must(w.session(w.create()).Lease.Prepare())
		if w.wait(time.Minute); len(w.workers()) != maxWorkers || len(w.leases()) != maxWorkers {
			w.Errorf("%d workers, leases %v", len(w.workers()), w.leases())
		}
	})
}

func TestAFullPoolEndsTheLongestIdleWorkerOrRefuses(t *testing.T) {
	simulate(t, func(w *world) {
		first, oldest := w.converse()
		second, newer := w.converse()
		w.send(w.create(), "third")
		if oldest.alive() || !newer.alive() {
			w.Errorf("alive: the oldest %v, the newer %v", oldest.alive(), newer.alive())
		}
		w.send(second, "again")
		if _, err := w.session(first).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "no room"}}); !errors.Is(err, refusal.ErrTooMany) {
			w.Errorf("a send with every worker busy: %v", err)
		}
	})
}

func TestARaisedLimitOnWorkersAppliesAtOnce(t *testing.T) {
	simulate(t, func(w *world) {
		w.hub.Reconfigure(maxWorkers+1, false, "")
		for range maxWorkers + 1 {
			w.send(w.create(), "keep running")
		}
		if len(w.workers()) != maxWorkers+1 {
			w.Errorf("%d workers", len(w.workers()))
		}
	})
}

func TestAnIdleWorkerSleepsUnlessItsSessionIsOnScreen(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		onScreen, leave := context.WithCancel(w.Context())
		go func() {
			for onScreen.Err() == nil {
				w.hub.Surfaces.Queue.Poll(onScreen, surface.Poll{ClientID: "page", Sessions: []string{id}, Hold: surface.MaxHold})
			}
		}()
		if w.wait(3 * workerIdle); !pi.alive() {
			w.Fatal("the worker of the session on screen was ended")
		}
		leave()
		left := time.Now()
		w.wait(2 * workerIdle)
		if slept := time.UnixMilli(w.state(id).Slept); pi.alive() || slept.Before(left.Add(workerIdle/2)) || len(w.leases()) > 0 {
			w.Errorf("alive %v, slept at %v, leases %v", pi.alive(), slept, w.leases())
		}
		if states := w.events("easel.state"); !states[len(states)-1].Get("slept").Exists() {
			w.Errorf("the last state is %s", states[len(states)-1])
		}
		w.send(id, "wake up")
		if got := w.prompts(id); w.state(id).Slept != 0 || !slices.Equal(got, []string{"hello", "wake up"}) {
			w.Errorf("state %+v, prompts %q", w.state(id), got)
		}
	})
}

func TestAWorkerThatCannotStartSaysWhyAndFreesItsSlot(t *testing.T) {
	simulate(t, func(w *world) {
		w.onLaunch = func(pi *simPi) { pi.failsToStart = true }
		id := w.create()
		for range maxWorkers + 1 {
			if _, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "hello"}}); err == nil || !strings.Contains(err.Error(), "before it was ready (exit status 1)") {
				w.Fatalf("the send: %v", err)
			}
		}
		if w.wait(0); len(w.leases()) > 0 || w.hub.Busy() {
			w.Errorf("leases %v, busy %v", w.leases(), w.hub.Busy())
		}
	})
}

func TestACrashedWorkerIsReportedAndReplaced(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		w.send(id, "hello")
		w.workers()[0].kill()
		w.wait(time.Second)
		failures := w.events("session.error")
		if len(failures) != 1 || !strings.Contains(failures[0].Raw, "ended unexpectedly") || w.state(id).Status.Type != "idle" {
			w.Errorf("errors %v, state %+v", failures, w.state(id))
		}
		w.send(id, "again")
		if got := w.prompts(id); !slices.Equal(got, []string{"hello", "again"}) {
			w.Errorf("prompts %q", got)
		}
	})
}

func TestStopWithdrawsAPromptWhoseWorkerIsStarting(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		sent := async(func() error {
			_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "never"}})
			return err
		})
		began := time.Now()
		if w.stop(id); !errors.Is(sent(), refusal.ErrConflict) || time.Since(began) != 0 {
			w.Errorf("the send was not refused at once: %v", time.Since(began))
		}
		if w.wait(time.Minute); len(w.prompts(id)) > 0 || w.workers()[0].alive() {
			w.Errorf("prompts %q, alive %v", w.prompts(id), w.workers()[0].alive())
		}
	})
}

func TestWorkersKeepToTheirTerminalsToolLimits(t *testing.T) {
	simulate(t, func(w *world) {
		w.openTerminal(w.TempDir(), rpc.ToolLimits{Tools: []string{"read", "bash", "edit"}})
		w.openTerminal(w.TempDir(), rpc.ToolLimits{Tools: []string{"read", "edit", "write"}, ExcludeTools: []string{"edit"}})
		_, strict := w.converse()
		if strict.flag("--tools") != "read,edit" || strict.flag("--exclude-tools") != "edit" || strict.spec.Env != nil {
			w.Errorf("in a project without a terminal: %q with %q", strict.spec.Args, strict.spec.Env)
		}
		w.openTerminal(w.project, rpc.ToolLimits{Tools: []string{"bash"}})
		_, own := w.converse()
		if own.flag("--tools") != "bash" || own.flag("--exclude-tools") != "" || !slices.Equal(own.spec.Env, []string{"FROM=" + w.project}) {
			w.Errorf("in a terminal's project: %q with %q", own.spec.Args, own.spec.Env)
		}
	})
}

func TestTheCatalogIsProbedOnceAndThenAskedOfARunningPi(t *testing.T) {
	simulate(t, func(w *world) {
		list := func() rpc.Catalog {
			catalog, err := w.hub.Catalog.Get(w.Context(), w.project)
			w.must(err)
			return catalog
		}
		first, second := async(list), async(list)
		if len(first().Models) != 2 || len(second().Models) != 2 || len(w.workers()) != 1 {
			w.Errorf("%d probes", len(w.workers()))
		}
		if w.wait(time.Hour); w.workers()[0].alive() || len(w.leases()) > 0 {
			w.Errorf("the probe is still there: %v", w.leases())
		}
		w.openTerminal(w.project, rpc.ToolLimits{})
		if len(list().Models) != 2 || len(w.workers()) != 1 {
			w.Errorf("%d probes, with a terminal to ask", len(w.workers()))
		}
	})
}

func TestAStoredSessionShowsItsModelAndContext(t *testing.T) {
	simulate(t, func(w *world) {
		id, _ := w.converse()
		_, err := w.hub.Catalog.Get(w.Context(), w.project)
		w.must(errors.Join(err, w.hub.Sessions.EndWorker(w.Context(), id)))
		if state := w.state(id); *state.Model != small || *state.Context.Percent != 10 {
			w.Errorf("the state is %+v", state)
		}
	})
}

func TestOnlyAnIdleSessionCanBeDeleted(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		w.send(id, "again")
		if err := w.session(id).Delete(w.Context()); !errors.Is(err, refusal.ErrConflict) {
			w.Errorf("deleting a running session: %v", err)
		}
		w.wait(runTime)
		w.must(w.session(id).Delete(w.Context()))
		if _, err := w.session(id).Summary(); !errors.Is(err, refusal.ErrNotFound) || pi.alive() || len(w.events("session.deleted")) != 1 {
			w.Errorf("after deleting: %v, alive %v", err, pi.alive())
		}
	})
}

func TestATitleGivenAtCreationReachesPi(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		_, err := w.session(id).Rename(w.Context(), "  The   plan ")
		if w.must(err); len(w.workers()) > 0 {
			w.Error("naming a blank session started a worker")
		}
		w.send(id, "hello")
		w.wait(2 * workerIdle)
		info, err := w.session(id).Summary()
		if w.must(err); info.Title != "The plan" {
			w.Errorf("the title is %q", info.Title)
		}
	})
}
