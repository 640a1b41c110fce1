package bridge

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

func (w *world) fileOf(id string) string {
	w.Helper()
	summary, err := w.hub.disk.History.Find(id)
	w.must(err)
	return filepath.Join(w.agentDir, "sessions", "project", filepath.Base(summary.Path))
}

func TestResumeTakesOverFromAnIdleWorkerOnly(t *testing.T) {
	simulate(t, func(w *world) {
		id, worker := w.converse()
		terminal := w.openTerminal(w.project, rpc.ToolLimits{})
		w.send(id, "again")
		if err := terminal.resume(w.fileOf(id)); err == nil || !worker.alive() {
			w.Fatalf("resuming a running session: %v", err)
		}
		w.wait(runTime)
		w.must(terminal.resume(w.fileOf(id)))
		w.wait(time.Minute)
		if leases := w.leases(); worker.alive() || len(leases) != 1 || leases[id].PID != terminal.PID() || w.hub.Pis.LatestSession() != id {
			w.Errorf("alive %v, leases %v", worker.alive(), leases)
		}
	})
}

func TestANewSessionDuringATakeoverLeavesNoLeaseBehind(t *testing.T) {
	simulate(t, func(w *world) {
		id, _ := w.converse()
		terminal, next := w.openTerminal(w.project, rpc.ToolLimits{}), uuid.NewString()
		terminal.do(func() { terminal.switchTo("", w.fileOf(id)) }) // as with pi -c, which cannot ask first
		w.wait(exitTime / 2)
		terminal.do(func() { terminal.switchTo(next, "") })
		w.wait(time.Second)
		if held := slices.Collect(maps.Keys(w.leases())); !slices.Equal(held, []string{next}) {
			w.Errorf("the leases are on %q, want only %q", held, next)
		}
	})
}

func TestATerminalIsMovedOffAnotherTerminalsSession(t *testing.T) {
	simulate(t, func(w *world) {
		first, second := w.openTerminal(w.project, rpc.ToolLimits{}), w.openTerminal(w.project, rpc.ToolLimits{})
		id := first.id()
		w.send(id, "hello")
		second.do(func() { second.switchTo("", w.fileOf(id)) })
		if w.wait(time.Second); second.id() == id || w.leases()[id].PID != first.PID() {
			w.Errorf("leases %v", w.leases())
		}
	})
}

func TestClosingATerminalStopsNobodyElse(t *testing.T) {
	simulate(t, func(w *world) {
		closed, open := w.openTerminal(w.project, rpc.ToolLimits{}), w.openTerminal(w.TempDir(), rpc.ToolLimits{})
		id := closed.id()
		w.send(id, "hello")
		w.send(open.id(), "other")
		closed.kill()
		w.wait(0)
		w.send(id, "continued")
		w.wait(runTime)
		if got := w.prompts(id); !slices.Equal(got, []string{"hello", "continued"}) || w.leases()[id].Kind != registry.Worker {
			w.Errorf("prompts %q, lease %+v", got, w.leases()[id])
		}
		if got := w.prompts(open.id()); !slices.Equal(got, []string{"other"}) {
			w.Errorf("the other terminal has %q", got)
		}
	})
}

func TestASuspendedTerminalDelaysNoOtherSession(t *testing.T) {
	simulate(t, func(w *world) {
		suspended, other := w.openTerminal(w.project, rpc.ToolLimits{}), w.openTerminal(w.project, rpc.ToolLimits{})
		id, began := suspended.id(), time.Now()
		suspended.loop <- struct{}{}
		renamed := async(func() error {
			_, err := w.session(id).Rename(w.Context(), "later")
			return err
		})
		w.send(other.id(), "hello")
		sessions, err := w.hub.Sessions.List(w.Context(), history.Query{})
		if w.must(err); len(sessions) != 2 || w.state(id).Status.Type != "idle" || time.Since(began) != 0 {
			w.Errorf("%d sessions after %v", len(sessions), time.Since(began))
		}
		<-suspended.loop
		w.must(renamed())
	})
}

func TestAResumedStreamGetsTheUpdatesThatItMissed(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.openTerminal(w.project, rpc.ToolLimits{}).id()
		lastID := w.hub.Feed.LastID()
		w.reader.Close()
		_, err := w.session(id).Rename(w.Context(), "While nobody listened")
		w.must(err)
		updates := readEvents(w.hub.Feed.Follow(lastID), "session.updated")
		if len(updates) == 0 || updates[len(updates)-1].Get("info.title").Str != "While nobody listened" {
			w.Errorf("the updates are %v", updates)
		}
	})
}

func TestLiveSessionsKeepTheirIndexes(t *testing.T) {
	simulate(t, func(w *world) {
		indexes := map[string]*history.Transcript{}
		for range 12 {
			id := w.openTerminal(w.project, rpc.ToolLimits{}).id()
			w.send(id, "hello")
			index, err := w.hub.disk.History.Transcript(w.fileOf(id))
			w.must(err)
			indexes[w.fileOf(id)] = index
		}
		w.wait(runTime)
		for file, before := range indexes {
			if after, err := w.hub.disk.History.Transcript(file); err != nil || after != before {
				w.Errorf("%s was indexed again (%v)", file, err)
			}
		}
	})
}

func TestATerminalsSessionCannotBeDeleted(t *testing.T) {
	simulate(t, func(w *world) {
		if err := w.session(w.openTerminal(w.project, rpc.ToolLimits{}).id()).Delete(w.Context()); !errors.Is(err, refusal.ErrConflict) {
			w.Errorf("deleting: %v", err)
		}
	})
}
