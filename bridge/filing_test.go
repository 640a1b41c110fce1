package bridge

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/filing"
	"github.com/pi-easel/pi-easel/rpc"
)

// listEntry is a session as the list has it.
func (w *world) listEntry(id string) chat.Session {
	w.Helper()
	sessions, err := w.hub.Sessions.List(w.Context(), history.Query{})
	w.must(err)
	for _, info := range sessions {
		if info.ID == id {
			return info
		}
	}
	w.Fatalf("%s is not listed", id)
	return chat.Session{}
}

// announced is a session as the last event since the previous call has described it.
func (w *world) announced(id string) (info gjson.Result) {
	w.Helper()
	for _, event := range w.events("session.updated") {
		if event.Get("sessionID").Str == id {
			info = event.Get("info")
		}
	}
	if !info.Exists() {
		w.Fatalf("no event has described %s", id)
	}
	return info
}

func TestPinAndArchiveOutlastTheHostAndLeavePisFileAlone(t *testing.T) {
	simulate(t, func(w *world) {
		id, _ := w.converse()
		summary, err := w.session(id).Summary()
		w.must(err)
		before, err := os.ReadFile(summary.Path)
		w.must(err)
		w.must(errors.Join(w.session(id).SetPinned(w.Context(), true), w.session(id).Archive(w.Context())))
		if times := w.announced(id).Get("time"); times.Get("pinned").Int() == 0 || times.Get("archived").Int() == 0 {
			w.Errorf("clients were told %s", times)
		}

		w.crashHub()
		hits, err := w.hub.Sessions.Search(w.Context(), "hello", history.Query{})
		if w.must(err); len(hits) != 1 || hits[0].Session.Time.Archived == 0 || w.listEntry(id).Time.Pinned == 0 {
			w.Errorf("after a restart, a search finds %+v", hits)
		}
		w.must(errors.Join(w.session(id).SetPinned(w.Context(), false), w.session(id).Unarchive(w.Context())))
		after, err := os.ReadFile(summary.Path)
		if w.must(err); w.listEntry(id).Time != summary.Time || string(after) != string(before) {
			w.Errorf("the times are %+v, and the file has %s", w.listEntry(id).Time, after)
		}
	})
}

func TestAPromptBringsAnArchivedSessionBack(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		id := pi.id()
		pi.enter("one")
		w.wait(time.Millisecond)
		if err := w.session(id).Archive(w.Context()); !errors.Is(err, refusal.ErrConflict) {
			w.Errorf("archiving a running session: %v", err)
		}
		w.wait(runTime)
		w.must(w.session(id).Archive(w.Context()))
		_, err := w.session(id).Rename(w.Context(), "renamed")
		if w.must(err); w.listEntry(id).Time.Archived == 0 {
			w.Error("a new name has brought it back")
		}
		w.wait(time.Second)
		pi.enter("two")
		w.wait(runTime)
		if w.announced(id).Get("time.archived").Exists() || w.listEntry(id).Time.Archived != 0 {
			w.Error("it is still archived")
		}
	})
}

// The watch on files cannot run on the fake clock.
func TestWhatAnotherSidecarPinsReachesClients(t *testing.T) {
	const id = "00000000-0000-4000-8000-000000000001"
	w := &world{T: t, agentDir: t.TempDir(), project: t.TempDir()}
	folder := filepath.Join(w.agentDir, "sessions", "project")
	header := fmt.Sprintf(`{"type":"session","version":3,"id":%q,"timestamp":"2025-01-01T00:00:00Z","cwd":%q}`, id, w.project)
	w.must(errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "2025_"+id+".jsonl"), []byte(header+"\n"), 0o600)))
	w.startHub()
	defer w.hub.Close()
	w.hub.Sessions.WatchExternal()

	other := filing.Open(filepath.Join(w.agentDir, "easel", "filing.json"))
	w.must(other.Update(w.Context(), id, func(entry *filing.Entry) { entry.Pinned = 5 }))
	isPinned := func(event events.Encoded) bool {
		return gjson.GetBytes(event.Properties, "info.time.pinned").Int() == 5
	}
	for batch, _ := w.reader.Next(nil); !slices.ContainsFunc(batch, isPinned); batch, _ = w.reader.Next(nil) {
		<-w.reader.Ready()
	}
}

func TestAnArchivedSessionNeedsTheUserOnlyForWhatHappensLater(t *testing.T) {
	simulate(t, func(w *world) {
		id, worker := w.converse()
		w.needs("unread: Re: hello")
		w.must(w.session(id).Archive(w.Context()))
		w.needs()
		worker.openDialog("q", "Go on?")
		w.needs("asking: Go on?")
	})
}
