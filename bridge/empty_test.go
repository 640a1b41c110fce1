package bridge

import (
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/session/shell"
	"github.com/pi-easel/pi-easel/rpc"
)

func (w *world) reuseOrCreate() string {
	w.Helper()
	info, err := w.hub.Sessions.ReuseOrCreate(w.project)
	if w.must(err); !info.Empty {
		w.Errorf("a new session is not empty: %+v", info)
	}
	return info.ID
}

func TestNewSessionsDoNotPileUp(t *testing.T) {
	simulate(t, func(w *world) {
		anotherClients, first := w.create(), w.reuseOrCreate()
		for range 3 {
			id := w.reuseOrCreate()
			w.must(w.session(id).Warm())
			w.wait(time.Second)
			if id != first || id == anotherClients {
				w.Errorf("got %s, want %s", id, first)
			}
		}
		if len(w.workers()) != 1 {
			w.Errorf("%d workers were started", len(w.workers()))
		}
	})
}

func TestASessionWithAnythingInItIsNeitherEmptyNorReused(t *testing.T) {
	for name, fill := range map[string]func(w *world, id string){
		"a draft":   func(w *world, id string) { w.write(id, " ") },
		"a message": func(w *world, id string) { w.send(id, "hello") },
		"a pin":     func(w *world, id string) { w.must(w.session(id).SetPinned(w.Context(), true)) },
		"a name": func(w *world, id string) {
			_, err := w.session(id).Rename(w.Context(), "named")
			w.must(err)
		},
		"a note":    (*world).addNote,
		"a command": func(w *world, id string) { w.shell(id, shell.Command{Command: "ls"}) },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				id := w.reuseOrCreate()
				fill(w, id)
				w.wait(time.Minute)
				if w.announced(id).Get("empty").Bool() || w.listEntry(id).Empty || w.reuseOrCreate() == id {
					w.Errorf("it counts as empty: %+v", w.listEntry(id))
				}
			})
		})
	}
}

func TestATerminalsSessionIsNeverEmpty(t *testing.T) {
	simulate(t, func(w *world) {
		if info := w.listEntry(w.openTerminal(w.project, rpc.ToolLimits{}).id()); info.Empty {
			w.Errorf("it is listed as %+v", info)
		}
	})
}

func TestTheListFollowsANewSessionsDraft(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.reuseOrCreate()
		w.write(id, "Fix the\nparser")
		if info := w.announced(id); info.Get("draft").Str != "Fix the parser" {
			w.Errorf("clients were told %s", info)
		}
		w.crashHub()
		if info := w.listEntry(id); info.Draft != "Fix the parser" || info.Empty {
			w.Errorf("after a restart it is listed as %+v", info)
		}
		w.write(id, "")
		if info := w.announced(id); !info.Get("empty").Bool() || info.Get("draft").Exists() {
			w.Errorf("without its draft, clients were told %s", info)
		}
	})
}
