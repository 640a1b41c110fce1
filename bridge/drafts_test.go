package bridge

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/unsent"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

var picture = rpc.Content{Type: "image", MimeType: "image/png", Data: "cGljdHVyZQ=="}

func (w *world) listed(id string) bool {
	w.Helper()
	sessions, err := w.hub.Sessions.List(w.Context(), history.Query{})
	w.must(err)
	return slices.ContainsFunc(sessions, func(info chat.Session) bool { return info.ID == id })
}

func TestAStaleTabCannotEraseNewerText(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		stale := w.write(id, "first")
		w.write(id, "")
		w.wait(time.Millisecond)
		w.write(id, "newer")
		if _, err := w.session(id).Composer().SetDraft(w.Context(), stale); !errors.Is(err, refusal.ErrConflict) || w.draft(id).Text != "newer" {
			w.Errorf("the stale write: %v; the draft is %+v", err, w.draft(id))
		}
		if events := w.events("easel.draft"); len(events) != 3 || events[2].Get("revision").Int() != w.draft(id).Revision {
			w.Errorf("the events are %v", events)
		}
	})
}

func TestADraftKeepsItsImagesAndItsSessionOverACrash(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		_, err := w.session(id).Composer().SetDraft(w.Context(), unsent.Draft{Images: []unsent.Image{unsent.NewImage(picture, "plot.png")}})
		w.must(err)
		w.write(id, "look")
		w.crashHub()
		draft := w.draft(id)
		if !w.listed(id) || draft.Text != "look" || draft.Images[0].Content() != picture || draft.Images[0].Filename != "plot.png" {
			w.Fatalf("listed %v, with %+v", w.listed(id), draft)
		}
		w.must(filepath.Walk(filepath.Join(w.agentDir, "easel", "unsent"), func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				w.Errorf("%s has mode %v", path, info.Mode())
			}
			return err
		}))
		_, err = w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "look", Images: []rpc.Content{picture}}, Draft: &draft.Revision})
		w.must(err)
		left, _ := filepath.Glob(filepath.Join(w.agentDir, "easel", "unsent", "*", id+"*"))
		if w.draft(id).Revision != 0 || len(left) > 0 || !slices.Equal(w.prompts(id), []string{"look"}) {
			w.Errorf("draft %+v, files %q, prompts %q", w.draft(id), left, w.prompts(id))
		}
	})
}

func TestASessionWithADraftOutlastsNewInItsTerminal(t *testing.T) {
	for name, typedFirst := range map[string]bool{"saved before": true, "saved just after": false} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				pi := w.openTerminal(w.project, rpc.ToolLimits{})
				id := pi.id()
				if typedFirst {
					w.write(id, "typed")
				}
				pi.do(func() { pi.switchTo(uuid.NewString(), "") })
				if w.wait(0); !typedFirst {
					_, err := w.session(id).Composer().SetDraft(w.Context(), unsent.Draft{Text: "typed"})
					w.must(err)
				}
				if !w.listed(id) || w.draft(id).Text != "typed" {
					w.Errorf("listed %v, with %+v", w.listed(id), w.draft(id))
				}
			})
		})
	}
}

func TestDeletingASessionDeletesItsDraft(t *testing.T) {
	simulate(t, func(w *world) {
		id, _ := w.converse()
		w.write(id, "typed")
		w.must(w.session(id).Delete(w.Context()))
		if _, err := w.session(id).Composer().SetDraft(w.Context(), unsent.Draft{Text: "late"}); !errors.Is(err, refusal.ErrNotFound) || w.listed(id) {
			w.Errorf("listed %v; a late write: %v", w.listed(id), err)
		}
	})
}

func TestOnlyOneOfTwoTabsSendsTheDraft(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		revision := w.write(id, "once").Revision
		_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "once"}, Draft: &revision, MessageID: "first tab"})
		w.must(err)
		if _, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "once"}, Draft: &revision, MessageID: "second tab"}); !errors.Is(err, refusal.ErrConflict) {
			w.Errorf("the second tab: %v", err)
		}
	})
}

func TestARefusedDraftComesBack(t *testing.T) {
	simulate(t, func(w *world) {
		w.onLaunch = func(pi *simPi) { pi.failsToStart = true }
		id := w.create()
		revision := w.write(id, "sent").Revision
		refused := async(func() error {
			_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "sent"}, Draft: &revision})
			return err
		})
		w.write(id, "typed since")
		if err := refused(); err == nil || w.draft(id).Text != "sent\n\ntyped since" {
			w.Errorf("the send: %v; the draft is %+v", err, w.draft(id))
		}
	})
}

func TestAQueuedPromptReturnsToTheDraftWhenItsPiHasGone(t *testing.T) {
	for name, test := range map[string]struct {
		terminal bool
		end      func(*world, *simPi)
	}{
		"a terminal quits":                {true, func(_ *world, pi *simPi) { pi.kill() }},
		"a terminal quits with its host":  {true, func(w *world, pi *simPi) { pi.kill(); w.crashHub() }},
		"a terminal starts a new session": {true, func(_ *world, pi *simPi) { pi.do(func() { pi.switchTo(uuid.NewString(), "") }) }},
		"a worker crashes":                {false, func(_ *world, pi *simPi) { pi.kill() }},
		"a worker's sidecar crashes":      {false, func(w *world, _ *simPi) { w.crashHub() }},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				id := w.create()
				if test.terminal {
					id = w.openTerminal(w.project, rpc.ToolLimits{}).id()
				}
				w.send(id, "running")
				_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "from the page", Images: []rpc.Content{picture}}})
				w.must(err)
				w.all()[0].enter("queued in Pi")
				test.end(w, w.all()[0])
				w.wait(time.Second)
				if draft := w.draft(id); draft.Text != "from the page\n\nqueued in Pi" || len(draft.Images) != 1 {
					w.Errorf("the draft is %+v", draft)
				}
				w.send(id, "next")
				if w.wait(3 * runTime); !slices.Equal(w.prompts(id), []string{"running", "next"}) {
					w.Errorf("the prompts are %q", w.prompts(id))
				}
			})
		})
	}
}

func TestATerminalsQueueOutlastsItsSidecarAndRunsOnce(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.openTerminal(w.project, rpc.ToolLimits{}).id()
		prompts := []session.Prompt{
			{Content: prompts.Content{Text: "running"}}, {Content: prompts.Content{Text: "with Pi"}},
			{Content: prompts.Content{Text: "in the outbox", Model: &large}},
		}
		sendAll := func() {
			for _, prompt := range prompts {
				prompt.MessageID = prompt.Text
				_, err := w.session(id).Composer().Send(w.Context(), prompt)
				w.must(err)
			}
		}
		sendAll()
		w.crashHub()
		if sendAll(); len(w.state(id).Queue) != 2 {
			w.Errorf("the queue is %+v", w.state(id).Queue)
		}
		w.wait(4 * runTime)
		if got := w.prompts(id); !slices.Equal(got, []string{"running", "with Pi", "in the outbox"}) || w.draft(id).Text != "" {
			w.Errorf("prompts %q, draft %+v", got, w.draft(id))
		}
	})
}

func TestARetryTakesAReturnedPromptOutOfTheDraft(t *testing.T) {
	simulate(t, func(w *world) {
		id, prompt := w.create(), session.Prompt{Content: prompts.Content{Text: "again"}, MessageID: "m"}
		w.write(id, "not again")
		w.send(id, "running")
		for range 2 {
			_, err := w.session(id).Composer().Send(w.Context(), prompt)
			w.must(err)
			w.crashHub()
			w.wait(time.Minute)
		}
		if !slices.Equal(w.prompts(id), []string{"running", "again"}) || w.draft(id).Text != "not again" {
			w.Errorf("prompts %q, draft %+v", w.prompts(id), w.draft(id))
		}
	})
}

func TestAFollowUpsModelAppliesFromItsOwnTurn(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		var sentPrompts []session.SentPrompt
		for _, model := range []rpc.ModelRef{small, large, small} {
			sent, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: model.ModelID, Model: &model}})
			w.must(err)
			sentPrompts = append(sentPrompts, sent)
		}
		for _, sent := range sentPrompts {
			reply, err := sent.Reply(w.Context())
			if w.must(err); textOf(reply) != "Re: "+reply.Info.ModelID {
				w.Errorf("%s answered %q", reply.Info.ModelID, textOf(reply))
			}
		}
	})
}

func TestEscapeInTheTerminalHandsEachPromptBackOnce(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		id := pi.id()
		w.send(id, "running")
		w.send(id, "with Pi")
		_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "in the outbox", Model: &large}})
		w.must(err)
		pi.do(func() { pi.escape(rpc.AbortParams{}) })
		w.wait(time.Minute)
		pi.kill()
		if w.wait(time.Second); !slices.Equal(pi.editor, []string{"with Pi"}) || w.draft(id).Text != "in the outbox" || len(w.prompts(id)) != 1 {
			w.Errorf("editor %q, draft %+v, prompts %q", pi.editor, w.draft(id), w.prompts(id))
		}
	})
}

func TestASessionWhoseFileIsDeletedSaysSoAndKeepsWhatIsSent(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		id := pi.id()
		w.send(id, "saved")
		w.must(os.Remove(w.fileOf(id)))
		w.wait(runTime)
		w.send(id, "not saved")
		w.wait(runTime)
		if state := w.state(id); !strings.Contains(state.Unsaved, "deleted") || len(state.Unconfirmed) > 0 {
			w.Errorf("the state is %+v", state)
		}
		if got := w.prompts(id); !slices.Equal(got, []string{"saved", "not saved"}) {
			w.Errorf("the page shows %q", got)
		}
		pi.kill()
		if w.wait(time.Second); w.draft(id).Text != "not saved" {
			w.Errorf("the draft is %+v", w.draft(id))
		}
	})
}

func TestAFullDiskIsShownAndLosesNoPrompt(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		store := filepath.Join(w.agentDir, "easel", "unsent")
		w.must(errors.Join(os.RemoveAll(store), os.WriteFile(store, nil, 0o600))) // nothing can be written there either
		pi.do(func() { pi.diskFull = true })
		w.send(id, "not saved")
		if w.wait(runTime); !strings.Contains(w.state(id).Unsaved, "disk") || w.draft(id).Text != "not saved" {
			w.Fatalf("state %+v, draft %+v", w.state(id), w.draft(id))
		}
		w.must(os.Remove(store))
		pi.do(func() { pi.diskFull = false })
		if w.send(id, "saved"); w.state(id).Unsaved != "" {
			w.Errorf("the state is %+v", w.state(id))
		}
		if w.crashHub(); w.draft(id).Text != "not saved" {
			w.Errorf("the draft is %+v", w.draft(id))
		}
	})
}

func TestAMessageDoesNotGoWithoutANoteThatCannotBeRead(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		note := surface.Note{ID: "n", Comment: "why?", Source: "text", Resource: surface.Resource{Path: "a.txt"}}
		note.Elements = []json.RawMessage{[]byte(`{"id":"L1","type":"lines"}`)}
		draft, err := w.session(id).Composer().SetDraft(w.Context(), unsent.Draft{Text: "look", Notes: []unsent.Note{{Note: note}}})
		w.must(err)
		files, _ := filepath.Glob(filepath.Join(w.agentDir, "easel", "unsent", "selections", id, "*"))
		w.must(errors.Join(os.Rename(files[0], files[0]+".aside"), os.Mkdir(files[0], 0o700)))
		if _, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "look"}, Draft: &draft.Revision}); err == nil {
			w.Error("the prompt was sent")
		}
		w.must(errors.Join(os.Remove(files[0]), os.Rename(files[0]+".aside", files[0])))
		if after := w.draft(id); after.Revision != draft.Revision || len(after.Notes) != 1 {
			w.Errorf("the draft is %+v", after)
		}
	})
}
