package bridge

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/rpc"
)

// report changes what Pi says of itself.
func (pi *simPi) report(change func(*rpc.State)) {
	pi.do(func() {
		change(&pi.state)
		pi.sync()
	})
	pi.world.wait(0)
}

var child = rpc.Subagent{ID: "child", Label: "Write the tests", State: rpc.SubagentRunning, Background: true}

func TestAWorkerSleepsOnlyOnceItsBackgroundWorkHasEnded(t *testing.T) {
	for name, test := range map[string]struct {
		start  func(*rpc.State)
		status string
	}{
		"a subagent":     {func(s *rpc.State) { s.Subagents = []rpc.Subagent{child} }, "busy"},
		"a busy package": {func(s *rpc.State) { s.BusyPackages = []string{"watcher"} }, "busy"},
		"a process":      {func(s *rpc.State) { s.Processes = 1 }, "idle"},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				id, pi := w.converse()
				pi.report(test.start)
				w.wait(3 * workerIdle)
				if status := w.state(id).Status.Type; !pi.alive() || status != test.status {
					w.Fatalf("alive %v, %s", pi.alive(), status)
				}
				pi.report(func(s *rpc.State) { s.Subagents, s.BusyPackages, s.Processes = nil, nil, 0 })
				if w.wait(2 * workerIdle); pi.alive() || w.state(id).Status.Type != "idle" {
					w.Errorf("after its work: alive %v, %s", pi.alive(), w.state(id).Status.Type)
				}
			})
		})
	}
}

func TestAFullPoolEndsNoBackgroundWorkUnasked(t *testing.T) {
	simulate(t, func(w *world) {
		_, working := w.converse()
		working.report(func(s *rpc.State) { s.Subagents = []rpc.Subagent{child} })
		_, idle := w.converse()
		_, serving := w.converse()
		if !working.alive() || idle.alive() {
			w.Fatalf("alive: the older one with a subagent %v, the idle one %v", working.alive(), idle.alive())
		}
		serving.report(func(s *rpc.State) { s.Processes = 1 })
		_, err := w.session(w.create()).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "no room"}})
		if !errors.Is(err, refusal.ErrTooMany) || !working.alive() || !serving.alive() {
			w.Errorf("the send gives %v; alive: %v, %v", err, working.alive(), serving.alive())
		}
	})
}

func TestASubagentOfAPiThatHasGoneIsNoLongerRunning(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		pi.report(func(s *rpc.State) { s.Subagents = []rpc.Subagent{child} })
		w.crashHub()
		w.wait(2 * exitTime)
		list := w.session(id).Subagents().List()
		if len(list) != 1 || list[0].Label != child.Label || list[0].State != rpc.SubagentUnknown || w.state(id).Status.Type != "idle" {
			w.Errorf("the subagents are %+v, and the state %+v", list, w.state(id))
		}
	})
}

func TestBackgroundWorkThatEndsWithItsPiIsNotTakenForALostTurn(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		pi.report(func(s *rpc.State) { s.Subagents = []rpc.Subagent{child} })
		pattern := filepath.Join(w.hub.Checkpoints.Dir(id), "*.json")
		during, _ := filepath.Glob(pattern)
		pi.kill()
		w.wait(2 * exitTime)
		if after, _ := filepath.Glob(pattern); len(during) != 1 || after != nil {
			w.Errorf("the stored turns are %q during the work, and %q after it", during, after)
		}
	})
}

func TestAWorkerSaysWhichSessionItHasLeft(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		const next = "00000000-0000-4000-8000-000000000002"
		pi.do(func() { pi.switchTo(next, "") })
		w.wait(0)
		moves := w.events("easel.worker")
		if len(moves) != 1 || moves[0].Get("previous").Str != id || moves[0].Get("sessionID").Str != next {
			w.Errorf("the moves are %s", moves)
		}
	})
}

func TestAtMostTwoProbesRunAtOnce(t *testing.T) {
	simulate(t, func(w *world) {
		ctx, cancel := context.WithCancel(w.Context())
		defer cancel()
		var results []func() error
		for range 5 {
			results = append(results, async(func() error { return w.hub.Pis.Probe(ctx, w.project, rpc.ListCatalog, struct{}{}, nil) }))
		}
		if w.wait(startTime / 2); len(w.workers()) != 2 {
			w.Errorf("%d probes have started", len(w.workers()))
		}
		if slices.ContainsFunc(results, func(result func() error) bool { return result() != nil }) {
			w.Error("a probe has failed")
		}
		w.wait(exitTime)
	})
}
