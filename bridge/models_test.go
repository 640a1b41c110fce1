package bridge

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"

	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"

	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/rpc"
)

var (
	retired = rpc.Model{Provider: "other", ID: "retired"}
	router  = rpc.Model{Provider: "router", ID: "auto", Virtual: true}
)

func (w *world) offer(models ...rpc.Model) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.moreModels = models
}

// storeSession returns a session that no Pi holds, in which a model was chosen and then others replied.
func (w *world) storeSession(chosen rpc.ModelRef, replies ...rpc.ModelRef) (id, file string) {
	id, pi := w.converse()
	pi.do(func() {
		pi.store(map[string]any{"type": "model_change", "provider": chosen.ProviderID, "modelId": chosen.ModelID})
		for _, model := range replies {
			pi.storeMessage(map[string]any{"role": "assistant", "stopReason": "stop", "provider": model.ProviderID, "model": model.ModelID})
		}
		file = pi.state.File
	})
	w.must(w.hub.Sessions.EndWorker(w.Context(), id))
	return id, file
}

func (w *world) mustRefuse(id string, missing rpc.Model) {
	w.Helper()
	_, sent := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: "secret"}})
	for _, err := range []error{sent, w.session(id).Compact(w.Context(), "")} {
		if _, fromPi := errors.AsType[*rpc.Error](err); !fromPi || !strings.Contains(err.Error(), missing.Provider+"/"+missing.ID) {
			w.Errorf("the refusal is %v", err)
		}
	}
	if state := w.state(id); state.MissingModel == nil || *state.MissingModel != missing.Ref() || slices.Contains(w.prompts(id), "secret") {
		w.Errorf("the state is %+v, with the prompts %q", state, w.prompts(id))
	}
}

func (w *world) mustRunOn(id string, prompt session.Prompt, model rpc.ModelRef) {
	w.Helper()
	_, err := w.session(id).Composer().Send(w.Context(), prompt)
	w.must(err)
	if state := w.state(id); *state.Model != model || state.MissingModel != nil {
		w.Errorf("it runs on %v, and misses %v", state.Model, state.MissingModel)
	}
}

func TestAFallbackModelGetsNoPromptUntilItIsChosen(t *testing.T) {
	for name, goOn := range map[string]func(w *world, id string){
		"named in the prompt": func(w *world, id string) {
			w.mustRunOn(id, session.Prompt{Content: prompts.Content{Text: "go", Model: &small}}, small)
		},
		"chosen beforehand": func(w *world, id string) {
			w.must(w.session(id).Configure(w.Context(), &small, ""))
			w.mustRunOn(id, session.Prompt{Content: prompts.Content{Text: "go"}}, small)
		},
		"the own model is back": func(w *world, id string) {
			w.offer(retired)
			w.mustRunOn(id, session.Prompt{Content: prompts.Content{Text: "go"}}, retired.Ref())
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				id, _ := w.storeSession(retired.Ref(), retired.Ref())
				w.mustRefuse(id, retired)
				w.must(w.session(id).Configure(w.Context(), nil, "high"))
				w.mustRefuse(id, retired)
				goOn(w, id)
			})
		})
	}
}

func TestATerminalsFallbackHoldsForClientsUntilTheUserGoesOnThere(t *testing.T) {
	simulate(t, func(w *world) {
		id, file := w.storeSession(retired.Ref(), retired.Ref())
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		w.must(pi.resume(file))
		if w.wait(0); w.state(id).MissingModel == nil {
			w.Error("the state does not tell before a prompt")
		}
		w.mustRefuse(id, retired)
		pi.do(func() { pi.startTurn(rpc.Queued{Text: "typed"}) })
		w.wait(runTime)
		w.mustRunOn(id, session.Prompt{Content: prompts.Content{Text: "go"}}, small)
	})
}

func TestAVirtualModelIsTheSessionsModel(t *testing.T) {
	simulate(t, func(w *world) {
		w.offer(router)
		id, _ := w.storeSession(router.Ref(), small, small)
		if model := w.state(id).Model; *model != router.Ref() {
			w.Errorf("the stored session shows %v", model)
		}
		w.mustRunOn(id, session.Prompt{Content: prompts.Content{Text: "go"}}, router.Ref())

		w.offer()
		id, _ = w.storeSession(router.Ref(), small)
		w.mustRefuse(id, router)
	})
}

func TestTheLastReplyNamesTheModelUnlessTheChoiceIsVirtual(t *testing.T) {
	simulate(t, func(w *world) {
		id, _ := w.storeSession(retired.Ref(), retired.Ref(), small)
		if model := w.state(id).Model; *model != small {
			w.Errorf("the stored session shows %v", model)
		}
		w.mustRunOn(id, session.Prompt{Content: prompts.Content{Text: "go"}}, small)

		id, _ = w.storeSession(small, retired.Ref())
		w.mustRefuse(id, retired)
	})
}

func TestANewSessionShowsItsModelWithoutAWorker(t *testing.T) {
	simulate(t, func(w *world) {
		w.openTerminal(w.project, rpc.ToolLimits{})
		if model := w.state(w.create()).Model; model == nil || *model != small || len(w.workers()) > 0 {
			w.Errorf("it shows %v, with %d workers", model, len(w.workers()))
		}
	})
}

func TestAProbeIsRepeatedAfterALogin(t *testing.T) {
	simulate(t, func(w *world) {
		_, err := w.hub.Catalog.Get(w.Context(), w.project)
		w.offer(retired)
		w.must(errors.Join(err, os.WriteFile(filepath.Join(w.agentDir, "auth.json"), []byte("{}"), 0o600)))
		if catalog, err := w.hub.Catalog.Get(w.Context(), w.project); len(catalog.Models) != 3 {
			w.Errorf("%d models: %v", len(catalog.Models), err)
		}
	})
}

// failStep is a reply that ends in an error, after which Pi may try again.
func (pi *simPi) failStep() {
	pi.do(func() {
		message := map[string]any{"role": "assistant", "stopReason": "error", "errorMessage": "503 busy"}
		start := fmt.Appendf(nil, `{"timestamp":%d}`, time.Now().UnixMilli())
		pi.tell(rpc.SessionEvent, rpc.Event{Target: pi.state.Target, Type: rpc.ReplyStart, Message: start})
		pi.storeMessage(message)
		pi.tell(rpc.SessionEvent, rpc.Event{Target: pi.state.Target, Type: rpc.RunEnd})
	})
}

func TestAWorkersRetryShowsTheDelayThatPiAnnounces(t *testing.T) {
	for _, announcedFirst := range []bool{false, true} {
		simulate(t, func(w *world) {
			id, pi := w.converse()
			w.send(id, "again")
			next := time.Now().UnixMilli() + 7777
			steps := []func(){pi.failStep, func() {
				pi.spec.OnUI(worker.UIRequest{Method: worker.Retry, Attempt: 2, Delay: 7777, Message: "503 busy"})
			}}
			if announcedFirst {
				slices.Reverse(steps)
			}
			steps[0]()
			steps[1]()
			w.wait(time.Second)
			if status := w.state(id).Status; status != (events.Status{Type: "retry", Attempt: 2, Message: "503 busy", Next: next}) {
				w.Errorf("announced first: %v; the status is %+v", announcedFirst, status)
			}
		})
	}
}

func TestATerminalsRetryDelayDoublesUpToPisLimit(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		w.send(pi.id(), "hello")
		for _, delay := range []int64{2000, 4000, 8000, 16_000, 32_000, 60_000} {
			next := time.Now().UnixMilli() + delay
			pi.failStep()
			if w.wait(time.Second); w.state(pi.id()).Status.Next != next {
				w.Errorf("the status is %+v, not one of %d ms", w.state(pi.id()).Status, delay)
			}
		}
	})
}

func TestAChoiceDuringARunWaitsForTheNextDraftAndOutlastsTheHost(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		w.send(id, "running")
		w.must(w.session(id).Composer().SetNextModel(w.Context(), events.ModelChoice{Model: &large}))
		expectWaiting := func(when string) {
			if state := w.state(id); *state.Model != small || state.NextModel == nil || *state.NextModel.Model != large {
				w.Fatalf("%s, the state is %+v", when, state)
			}
		}
		expectWaiting("during the run")
		w.wait(2 * runTime)
		w.crashHub()
		expectWaiting("after a restart")

		revision := w.write(id, "next").Revision
		w.mustRunOn(id, session.Prompt{Content: prompts.Content{Text: "next"}, Draft: &revision}, large)
		if w.wait(2 * runTime); w.state(id).NextModel != nil {
			w.Errorf("once it is applied, the state is %+v", w.state(id))
		}
	})
}

func TestSettingTheModelReplacesAChoiceThatWaits(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.create()
		w.send(id, "running")
		w.must(w.session(id).Composer().SetNextModel(w.Context(), events.ModelChoice{Model: &large}))
		w.wait(2 * runTime)
		w.must(w.session(id).Configure(w.Context(), &small, ""))
		if w.crashHub(); w.state(id).NextModel != nil {
			w.Errorf("the state is %+v", w.state(id))
		}
	})
}
