package bridge

import (
	"errors"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/refusal"

	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/rpc"
)

func TestTheFirstAnswerToATerminalsDialogWins(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		pi.openDialog("page", "Delete it?")
		pi.openDialog("terminal", "Push it?")
		if open := w.hub.Sessions.Questions(); len(open) != 2 || open[0].Questions[0].Question != "Delete it?" {
			w.Fatalf("the questions are %+v", open)
		}
		if err := w.hub.Sessions.Answer("page", new("Perhaps")); !errors.Is(err, refusal.ErrInvalid) {
			w.Errorf("an answer that is no option: %v", err)
		}
		w.must(w.hub.Sessions.Answer("page", new("Yes")))
		if answer := <-pi.answers; !*answer.Confirmed || len(w.events("question.replied")) != 1 {
			w.Errorf("Pi got %+v", answer)
		}
		pi.do(func() { pi.closeDialog(rpc.AnswerParams{ID: "terminal"}) })
		if err := w.hub.Sessions.Answer("terminal", new("No")); !errors.Is(err, refusal.ErrNotFound) || len(w.events("question.rejected")) != 1 {
			w.Errorf("the second answer: %v", err)
		}
	})
}

func TestStopDismissesAWorkersDialog(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		w.send(id, "again")
		pi.spec.OnUI(worker.UIRequest{ID: "gate", Method: worker.Select, Title: "Allow?", Options: []string{"Once", "Never"}})
		if w.wait(0); len(w.hub.Sessions.Questions()) != 1 {
			w.Fatalf("the questions are %+v", w.hub.Sessions.Questions())
		}
		if w.stop(id); !(<-pi.answers).Cancelled || len(w.hub.Sessions.Questions()) > 0 {
			w.Errorf("the questions are %+v", w.hub.Sessions.Questions())
		}
	})
}

func TestAWorkersWidgetsGoWithIt(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		for _, request := range []worker.UIRequest{
			{Method: worker.SetWidget, WidgetKey: "todo", WidgetLines: []string{"old"}},
			{Method: worker.SetWidget, WidgetKey: "todo", WidgetLines: []string{"new"}},
			{Method: worker.SetStatus, StatusKey: "branch", StatusText: "main"},
			{Method: worker.SetStatus, StatusKey: "branch"},
		} {
			pi.spec.OnUI(request)
		}
		if state := w.state(id); len(state.Widgets) != 1 || state.Widgets[0].Lines[0] != "new" || len(state.Statuses) > 0 {
			w.Errorf("the state is %+v", state)
		}
		w.must(w.hub.Sessions.EndWorker(w.Context(), id))
		if states := w.events("easel.state"); states[len(states)-1].Get("widgets").Exists() {
			w.Errorf("the last state is %s", states[len(states)-1])
		}
	})
}
