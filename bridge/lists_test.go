package bridge

import (
	"path/filepath"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

func TestASessionThatWaitsOnALockHoldsUpNoList(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		id := pi.id()
		pi.enter("running")
		pi.openDialog("q", "Go on?")
		draft := w.write(id, "typed")
		lock := flock.New(filepath.Join(w.agentDir, "easel", "unsent", "locks", id[len(id)-2:]))
		w.must(lock.Lock())
		saved := async(func() error {
			_, err := w.session(id).Composer().SetDraft(w.Context(), unsent.Draft{Text: "typed more", Revision: draft.Revision})
			return err
		})

		began := time.Now()
		listed, err := w.hub.Sessions.List(w.Context(), history.Query{})
		w.must(err)
		status, questions := w.hub.Sessions.Statuses()[id], w.hub.Sessions.Questions()
		if waited := time.Since(began); waited > 0 || len(listed) != 1 || status != events.Busy || len(questions) != 1 {
			w.Errorf("after %v: the sessions %v, the status %v and the questions %v", waited, listed, status, questions)
		}
		w.must(lock.Close())
		w.must(saved())
	})
}

func TestASessionIsForgottenOnceTheDiskTellsAllAboutIt(t *testing.T) {
	simulate(t, func(w *world) {
		id, _ := w.converse()
		blank, session := w.create(), weak.Make(w.session(id))
		if runtime.GC(); session.Value() == nil {
			w.Fatal("it was forgotten while it had a worker")
		}
		w.wait(2 * workerIdle)
		if runtime.GC(); w.state(id).Slept == 0 {
			w.Fatal("it has forgotten that it was put to sleep")
		}
		w.wait(7 * 24 * time.Hour)
		if runtime.GC(); session.Value() != nil {
			w.Error("it is still in memory")
		}
		if listed, _ := w.hub.Sessions.List(w.Context(), history.Query{}); len(listed) != 2 || w.state(blank).Status != events.Idle {
			w.Errorf("the list is %v", listed)
		}
		if w.send(id, "again"); len(w.prompts(id)) != 2 {
			w.Errorf("the prompts are %q", w.prompts(id))
		}
	})
}
