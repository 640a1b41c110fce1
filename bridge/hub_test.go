package bridge

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/rpc"
)

func TestFollowUpsWaitForAPiThatCannotClearItsQueue(t *testing.T) {
	pi := newFakePi(t)
	pi.start()
	pi.setBusy(true)
	pi.send("first")
	pi.send("second")
	if len(pi.asked) > 0 {
		t.Fatalf("a busy Pi was asked %s", <-pi.asked)
	}
	pi.setBusy(false)
	for _, want := range []string{"first", "second"} {
		if got := pi.expect(rpc.SendUserMessage).Get("text").Str; got != want {
			t.Errorf("sent %q, want %q", got, want)
		}
	}
	pi.event("session.idle")
}

func TestASteerWaitsOnlyForTheEndOfAStep(t *testing.T) {
	pi := newFakePi(t)
	pi.start()
	pi.setBusy(true)
	pi.send("afterwards")
	_, err := pi.session(pi.state.SessionID).Composer().Send(t.Context(), session.Prompt{Content: prompts.Content{Text: "turn left", Delivery: rpc.Steer}})
	pi.must(err)
	if len(pi.asked) > 0 {
		t.Fatalf("a Pi in mid-step was asked %s", <-pi.asked)
	}
	pi.tell(rpc.StepEnded, pi.state.Target)
	if got := pi.expect(rpc.SendUserMessage).Get("text").Str; got != "turn left" {
		t.Errorf("sent %q, want the steer", got)
	}
	if pi.tell(rpc.StepEnded, pi.state.Target); len(pi.asked) > 0 {
		t.Errorf("a follow-up did not wait for the end of the run: %s", <-pi.asked)
	}
}

func TestStopHandsBackWhatWasWaiting(t *testing.T) {
	pi := newFakePi(t)
	pi.start()
	pi.setBusy(true)
	pi.send("later")
	id, returned := pi.state.SessionID, make(chan []string)
	go func() {
		texts, _ := pi.session(id).Stop(t.Context())
		returned <- texts
	}()
	pi.expect(rpc.SessionAbort)
	pi.setBusy(false)
	if texts := <-returned; !slices.Equal(texts, []string{"later"}) {
		t.Errorf("handed back %q", texts)
	}
	pi.send("anew")
	if got := pi.expect(rpc.SendUserMessage).Get("text").Str; got != "anew" {
		t.Errorf("%q was still armed", got)
	}
}

func TestWritingPastAnotherPisTurnWarns(t *testing.T) {
	pi := newFakePi(t)
	pi.start()
	pi.say("a")
	pi.say("b")
	pi.write("theirs", "b")
	pi.say("c")
	if got := pi.event("easel.notice").Get("message").Str; !strings.HasPrefix(got, "Another Pi wrote to this session") {
		t.Errorf("the page was told %q", got)
	}
	pi.expect(rpc.SessionWarn)
	pi.say("d")
	pi.send("once is enough")
	pi.expect(rpc.SendUserMessage)
}

func TestReopeningWarnsOnlyIfItLeavesTurnsBehind(t *testing.T) {
	for parent, level := range map[string]string{"b": "info", "a": "warning"} {
		pi := newFakePi(t)
		pi.start()
		pi.say("a")
		pi.say("b")
		pi.write("theirs", parent)
		pi.send("next")
		pi.expect(rpc.SessionSync)
		pi.expect(rpc.SessionReopen)
		if got := pi.event("easel.notice"); got.Get("level").Str != level {
			t.Errorf("after an entry under %s: %s, want a notice of level %s", parent, got, level)
		}
	}
}

func TestAStaleTerminalsInputIsSentAgainOnlyIfPiDroppedIt(t *testing.T) {
	for timesOut, want := range map[bool]string{false: "typed", true: "next"} {
		synctest.Test(t, func(t *testing.T) {
			pi := newFakePi(t)
			pi.start()
			pi.say("a")
			pi.write("theirs", "a")
			pi.asked = make(chan gjson.Result) // Pi answers nothing until the test expects it
			var step rpc.PreStepResult
			pi.must(pi.conn.Call(t.Context(), rpc.PreStep, rpc.PreStepParams{Target: pi.state.Target, InputID: "1", Text: "typed"}, &step))
			if !step.Taken {
				t.Fatalf("pre-step: %+v", step)
			}
			if timesOut {
				pi.tell(rpc.PreStepTimeout, rpc.PreStepTimeoutParams{Target: pi.state.Target, InputID: "1"})
			}
			pi.expect(rpc.SessionSync)
			var sending sync.WaitGroup
			if timesOut {
				sending.Go(func() { pi.send("next") })
			}
			pi.expect(rpc.SessionSync)
			pi.expect(rpc.SessionReopen)
			if got := pi.expect(rpc.SendUserMessage).Get("text").Str; got != want {
				t.Errorf("with a timeout %v: sent %q, want %q", timesOut, got, want)
			}
			sending.Wait()
		})
	}
}

func TestSessionLeftWhileTheSidecarWasDownIsReleased(t *testing.T) {
	pi := newFakePi(t)
	pi.lease(uuid.NewString(), os.Getppid(), registry.Terminal)
	pi.start()
	if leases := pi.hub.disk.Registry.Leases(); len(leases) != 1 || leases[pi.state.SessionID].PID != os.Getppid() {
		t.Errorf("leases: %v", leases)
	}
}

func TestTerminalWaitsForAWorkerThatOutlivedItsSidecar(t *testing.T) {
	pi := newFakePi(t)
	const worker = 1 // any live process
	pi.lease(pi.state.SessionID, worker, registry.Worker)
	pi.start()
	var step rpc.PreStepResult
	pi.must(pi.conn.Call(t.Context(), rpc.PreStep, rpc.PreStepParams{Target: pi.state.Target, Text: "too soon"}, &step))
	if !step.Refused || !strings.Contains(step.Warning, "still being taken over") {
		t.Errorf("pre-step: %+v", step)
	}
	pi.must(pi.hub.disk.Registry.Release(pi.state.SessionID, worker))
	pi.event("easel.terminal")
}

func TestSessionWithoutAFileSurvivesAReloadAndGoesWithItsPi(t *testing.T) {
	pi := newFakePi(t)
	for range 2 {
		pi.start()
		pi.tell(rpc.SessionEntry, rpc.Entry{Target: pi.state.Target, Entry: json.RawMessage(entry("a", ""))})
	}
	first := pi.state.SessionID
	view, err := pi.session(first).View()
	pi.must(err)
	if tree := view.Tree(); len(tree) != 1 {
		t.Errorf("the tree is %+v", tree)
	}
	pi.state.SessionID = uuid.NewString()
	pi.start()
	if got := pi.event("session.deleted").Get("sessionID").Str; got != first {
		t.Errorf("deleted %s, want %s", got, first)
	}
}

func TestAClientThatIsQuickerThanPiFindsItsSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pi := newFakePi(t)
		id, sent := pi.state.SessionID, make(chan error)
		go func() {
			_, err := pi.session(id).Composer().Send(t.Context(), session.Prompt{Content: prompts.Content{Text: "early"}})
			sent <- err
		}()
		synctest.Wait()
		pi.start()
		pi.must(<-sent)
	})
}
