package bridge

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/shell"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/rpc"
)

// inWorkerAndTerminal runs a test twice, on a session that has had one turn.
func inWorkerAndTerminal(t *testing.T, test func(w *world, id string, pi *simPi)) {
	t.Run("worker", func(t *testing.T) {
		simulate(t, func(w *world) {
			id, pi := w.converse()
			test(w, id, pi)
		})
	})
	t.Run("terminal", func(t *testing.T) {
		simulate(t, func(w *world) {
			pi := w.openTerminal(w.project, rpc.ToolLimits{})
			pi.enter("hello")
			w.wait(runTime)
			test(w, pi.id(), pi)
		})
	})
}

func (w *world) shell(id string, command shell.Command) shell.Run {
	w.Helper()
	run, err := w.session(id).Shell(w.Context(), command)
	w.must(err)
	return run
}

// expectCommands checks the transcript's "!commands", each as "COMMAND: OUTPUT", with "…" while it runs.
func (w *world) expectCommands(id string, want ...string) {
	w.Helper()
	view, err := w.session(id).View()
	w.must(err)
	messages, _, err := view.Page("", 100)
	w.must(err)
	var got []string
	for _, message := range messages {
		if message.Info.Kind == chat.KindBash {
			got = append(got, message.ShellCommand()+": "+outputOf(message))
		}
	}
	if !slices.Equal(got, want) {
		w.Errorf("the commands are %q, not %q", got, want)
	}
}

func outputOf(message chat.Message) string {
	switch state := message.Parts[0].State; {
	case state.Status == chat.ToolRunning:
		return gjson.GetBytes(state.Metadata, "output").Str + "…"
	case state.Output != nil:
		return *state.Output
	default:
		return *state.Error
	}
}

func TestAShellCommandShowsItsOutputLiveAndIsStoredOnce(t *testing.T) {
	inWorkerAndTerminal(t, func(w *world, id string, pi *simPi) {
		command := shell.Command{Command: "make", ExcludeFromContext: true, MessageID: "m"}
		run := w.shell(id, command)
		w.wait(time.Second)
		w.expectCommands(id, "make: begun…")
		if _, err := w.session(id).Shell(w.Context(), shell.Command{Command: "ls"}); !errors.Is(err, refusal.ErrConflict) {
			w.Errorf("a second command: %v", err)
		}
		if err := w.session(id).ReloadResources(w.Context()); !errors.Is(err, refusal.ErrConflict) || w.state(id).Status != events.Busy {
			w.Errorf("reloading gives %v, and the state is %+v", err, w.state(id))
		}
		if w.shell(id, command) != run {
			w.Error("a repeated messageID did not join the command")
		}

		result, err := run.Result(w.Context())
		w.must(err)
		w.expectCommands(id, "make: begun ended")
		view, err := w.session(id).View()
		w.must(err)
		stored, err := view.Message(result.Info.ID)
		if w.must(err); !gjson.GetBytes(stored.Parts[0].State.Metadata, "excludeFromContext").Bool() {
			w.Errorf("the stored command's metadata is %s", stored.Parts[0].State.Metadata)
		}
		if removed := w.events("message.removed"); len(removed) != 1 || pi.commandsRun != 1 || w.state(id).Status != events.Idle {
			w.Errorf("it ran %d times, %v were removed, and the state is %+v", pi.commandsRun, removed, w.state(id))
		}
	})
}

func TestStopKillsAShellCommand(t *testing.T) {
	inWorkerAndTerminal(t, func(w *world, id string, _ *simPi) {
		w.shell(id, shell.Command{Command: "make"})
		if w.stop(id); w.state(id).Status != events.Idle {
			w.Errorf("the state is %+v", w.state(id))
		}
		w.expectCommands(id, "make: begun\n\nCommand cancelled")
	})
}

func TestForceStopEndsAWorkerWhoseCommandIgnoresTheAbort(t *testing.T) {
	simulate(t, func(w *world) {
		id, pi := w.converse()
		pi.do(func() { pi.ignoresAbort = true })
		run := w.shell(id, shell.Command{Command: "make"})
		if w.stop(id); w.state(id).Stuck == "" {
			w.Errorf("the state is %+v", w.state(id))
		}
		w.stop(id)
		if _, err := run.Result(w.Context()); err == nil || pi.alive() {
			w.Errorf("the command ended with %v", err)
		}
		w.shell(id, shell.Command{Command: "ls"})
		w.wait(shellTime)
		w.expectCommands(id, "ls: begun ended")
	})
}

func TestACommandThatEndsDuringARunStaysShownUntilPiStoresIt(t *testing.T) {
	inWorkerAndTerminal(t, func(w *world, id string, _ *simPi) {
		w.send(id, "again")
		for range 2 {
			w.shell(id, shell.Command{Command: "make"})
			w.wait(shellTime)
		}
		w.expectCommands(id, "make: begun ended", "make: begun ended")
		w.wait(runTime)
		w.expectCommands(id, "make: begun ended", "make: begun ended")
	})
}

func TestAReplyDoesNotWaitForAShellCommand(t *testing.T) {
	simulate(t, func(w *world) {
		id, _ := w.converse()
		sent := w.send(id, "again")
		w.wait(runTime - time.Second)
		w.shell(id, shell.Command{Command: "make"})
		if reply, err := sent.Reply(w.Context()); err != nil || textOf(reply) != "Re: again" {
			w.Errorf("the reply is %+v, %v", reply, err)
		}
		w.expectCommands(id, "make: begun…")
	})
}

func TestATerminalWithOtherExtensionsAsksUntilTheUserAgrees(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		pi.do(func() { pi.otherExtensions = true })
		id := pi.id()
		for _, answer := range []string{"Stop", "No", "Yes"} {
			result := async(func() error {
				_, err := w.session(id).Shell(w.Context(), shell.Command{Command: "make"})
				return err
			})
			open := w.hub.Sessions.Questions()
			if len(open) != 1 || !strings.Contains(open[0].Questions[0].Question, "a sandbox or a remote shell") || pi.commandsRun > 0 {
				w.Fatalf("it ran %d times, and the questions are %+v", pi.commandsRun, open)
			}
			if answer == "Stop" {
				w.stop(id)
			} else {
				w.must(w.hub.Sessions.Answer(open[0].ID, &answer))
			}
			if err := result(); (err == nil) != (answer == "Yes") || len(w.hub.Sessions.Questions()) > 0 {
				w.Errorf("%s gives %v, and leaves %+v", answer, err, w.hub.Sessions.Questions())
			}
		}
		w.wait(shellTime)
		w.shell(id, shell.Command{Command: "ls"})
		w.wait(shellTime)
		w.expectCommands(id, "make: begun ended", "ls: begun ended")
	})
}

func TestStatsExportAndReload(t *testing.T) {
	inWorkerAndTerminal(t, func(w *world, id string, pi *simPi) {
		stats, err := w.session(id).Stats()
		if w.must(err); stats.Prompts != 1 || stats.Replies != 1 || stats.Tokens.Input != 100 || stats.File == "" {
			w.Errorf("the stats are %+v", stats)
		}
		if content, err := w.session(id).Export(w.Context(), "jsonl"); err != nil || !strings.Contains(string(content), "Re: hello") {
			w.Errorf("the export is %s, %v", content, err)
		}
		if _, err := w.session(id).Export(w.Context(), "pdf"); !errors.Is(err, refusal.ErrInvalid) {
			w.Errorf("an unknown format: %v", err)
		}
		if _, err := w.session(w.create()).Export(w.Context(), "html"); !errors.Is(err, refusal.ErrConflict) {
			w.Errorf("a blank session: %v", err)
		}
		if w.must(w.session(id).ReloadResources(w.Context())); pi.reloads != 1 {
			w.Errorf("Pi reloaded %d times", pi.reloads)
		}
	})
}
