package bridge

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

func (w *world) addNote(id string) {
	w.Helper()
	note := surface.Note{
		ID: "n1", Comment: "rename this", Source: "text", Resource: surface.Resource{Path: "/project/a.go"},
		Elements: []json.RawMessage{json.RawMessage(`{"id":"1","type":"line"}`)},
	}
	_, err := w.session(id).Composer().SetDraft(w.Context(), unsent.Draft{Notes: []unsent.Note{{Note: note}}, Revision: w.draft(id).Revision})
	w.must(err)
}

func (w *world) notesSent(id string) (count int) {
	w.Helper()
	view, err := w.session(id).View()
	w.must(err)
	for message, err := range view.All() {
		w.must(err)
		count += len(message.Info.Selections)
	}
	return count
}

func TestANoteLeavesTheDraftOnlyForAStoredMessageThatHasIt(t *testing.T) {
	fromPage := func(text string) func(*world, *simPi) {
		return func(w *world, pi *simPi) { w.send(pi.id(), text) }
	}
	fromTerminal := func(_ *world, pi *simPi) { pi.enter("go") }
	takenBackInVain := func(w *world, pi *simPi) {
		pi.do(func() { pi.hookTime, pi.ignoresWithdraw = 12*time.Second, true })
		w.send(pi.id(), "go")
		w.must(w.session(pi.id()).Composer().Withdraw(w.Context(), w.state(pi.id()).Unconfirmed[0].ID))
		if draft := w.draft(pi.id()); draft.Text != "go" || len(draft.Notes) != 1 {
			w.Fatalf("the draft is %+v", draft)
		}
	}
	for _, test := range []struct {
		name                string
		send                func(*world, *simPi)
		late, queued, crash bool
		wantSent            int
	}{
		{name: "from the page", send: fromPage("go"), wantSent: 1},
		{name: "from the terminal", send: fromTerminal, wantSent: 1},
		{name: "queued in the terminal", send: fromTerminal, queued: true, wantSent: 1},
		{name: "queued across a crash", send: fromPage("go"), queued: true, crash: true, wantSent: 1},
		{name: "taken back in vain", send: takenBackInVain, wantSent: 1},
		{name: "with an extension's command", send: fromPage("/command")},
		{name: "from the page, too late", send: fromPage("go"), late: true},
		{name: "from the terminal, too late", send: fromTerminal, late: true},
		{name: "queued in the terminal, too late", send: fromTerminal, late: true, queued: true},
		{name: "queued across a crash, too late", send: fromPage("go"), late: true, queued: true, crash: true},
		{name: "taken back in vain, too late", send: takenBackInVain, late: true},
	} {
		for order, runsAhead := range map[string]bool{"": false, ", to a slow sidecar": true} {
			t.Run(test.name+order, func(t *testing.T) {
				simulate(t, func(w *world) {
					pi := w.openTerminal(w.project, rpc.ToolLimits{})
					id := pi.id()
					pi.do(func() { pi.dropsSteps, pi.runsAhead = test.late, runsAhead })
					if test.queued {
						pi.enter("running")
					}
					w.addNote(id)
					test.send(w, pi)
					if test.crash {
						w.crashHub()
					}
					w.wait(3 * runTime)
					sent, draft := w.notesSent(id), w.draft(id)
					if sent != test.wantSent || len(draft.Notes) != 1-test.wantSent || draft.Text != "" {
						w.Errorf("the transcript has %d notes, and the draft is %+v", sent, draft)
					}
					if notices := w.events("easel.notice"); sent > 0 && len(notices) > 0 {
						w.Errorf("the note was sent, but the user is told %v", notices)
					}
				})
			})
		}
	}
}

func TestANoteThatWasSentStaysSentOnABranchThatPiHasLeft(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		id := pi.id()
		pi.enter("running")
		w.addNote(id)
		w.send(id, "go")
		pi.do(func() {
			pi.conn = nil // the sidecar hears of none of this
			pi.endTurn("stop", "Done")
			pi.endTurn("stop", "Done")
			pi.state.LeafID = ""
			pi.rename(rpc.RenameParams{Name: "From the start"})
		})
		w.crashHub()
		w.wait(runTime)
		if draft := w.draft(id); len(draft.Notes) != 0 || draft.Text != "" {
			w.Errorf("the draft is %+v", draft)
		}
	})
}

func TestAQueuedMessageWithAnImageReturnsToTheDraftWhole(t *testing.T) {
	for name, stop := range map[string]func(*world, *simPi){
		"Escape": func(_ *world, pi *simPi) { pi.do(func() { pi.escape(rpc.AbortParams{}) }) },
		"Abort":  func(w *world, pi *simPi) { w.must(w.session(pi.id()).Abort(w.Context())) },
		"Stop":   func(w *world, pi *simPi) { w.stop(pi.id()) },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				pi := w.openTerminal(w.project, rpc.ToolLimits{})
				pi.enter("running")
				prompt := session.Prompt{Content: prompts.Content{Text: "describe this", Images: []rpc.Content{picture}}}
				_, err := w.session(pi.id()).Composer().Send(w.Context(), prompt)
				w.must(err)
				stop(w, pi)
				if draft := w.draft(pi.id()); draft.Text != "describe this" || len(draft.Images) != 1 {
					w.Errorf("the draft is %+v", draft)
				}
			})
		})
	}
}

func TestASelectionIsGivenBackIfPiHasNotWaitedForIt(t *testing.T) {
	for _, timesOutFirst := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			pi := newFakePi(t)
			pi.start()
			queue, id := pi.hub.Surfaces.Queue, pi.state.SessionID
			queue.Poll(t.Context(), surface.Poll{Sessions: []string{id}})
			go func() {
				selected := `[{"source":"text","resource":{"path":"a.go"},"elements":[{"id":"2","type":"line"}]}]`
				for _, read := range queue.Poll(t.Context(), surface.Poll{Sessions: []string{id}, Hold: surface.MaxHold}) {
					queue.Settle(id, []surface.Result{{ID: read.ID, OK: true, Value: json.RawMessage(selected)}})
				}
			}()
			steps := []string{rpc.PreStep, rpc.PreStepTimeout}
			if timesOutFirst {
				slices.Reverse(steps)
			}
			for _, method := range steps {
				pi.tell(method, rpc.PreStepParams{Target: pi.state.Target, InputID: "1", Text: "typed"})
			}
			if got := pi.event("easel.selection-returned").Get("paths.0").Str; filepath.Base(got) != "a.go" {
				t.Errorf("after %q, the path given back is %q", steps, got)
			}
		})
	}
}

func TestASelectionIsGivenBackUnlessItsPromptBecomesAMessage(t *testing.T) {
	for _, test := range []struct {
		name, text string
		then       func(w *world, id string, worker *simPi)
		want       string
	}{
		{"delivered", "go", func(*world, string, *simPi) {}, ""},
		{"an extension's command", "/command", func(*world, string, *simPi) {}, "a.go"},
		{"stopped", "go", func(w *world, id string, _ *simPi) { w.stop(id) }, "a.go"},
		{"its worker crashes", "go", func(_ *world, _ string, worker *simPi) { worker.Kill() }, "a.go"},
	} {
		t.Run(test.name, func(t *testing.T) {
			simulate(t, func(w *world) {
				id, worker := w.converse()
				w.send(id, "running")
				selection := surface.Selection{Source: "text", Resource: surface.Resource{Path: "a.go"}}
				selection.Elements = []json.RawMessage{json.RawMessage(`{"id":"2","type":"line"}`)}
				prompt := session.Prompt{Content: prompts.Content{Text: test.text}, Sender: surface.Sender{Selections: []surface.Selection{selection}}}
				_, err := w.session(id).Composer().Send(w.Context(), prompt)
				w.must(err)
				test.then(w, id, worker)
				w.wait(3 * runTime)
				var got []string
				for _, event := range w.events("easel.selection-returned") {
					got = append(got, filepath.Base(event.Get("paths.0").Str))
				}
				if strings.Join(got, " ") != test.want {
					w.Errorf("the paths given back are %q, want %q", got, test.want)
				}
			})
		})
	}
}
