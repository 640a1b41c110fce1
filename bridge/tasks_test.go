package bridge

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
)

// startTask makes the project a repository, and sends a prompt to a new task of it.
func (w *world) startTask(text string) chat.Session {
	w.Helper()
	for _, words := range [][]string{{"init"}, {"commit", "--allow-empty", "--message=first"}} {
		git := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, words...)...)
		git.Dir, git.Env = w.project, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		w.must(git.Run())
	}
	prompt := session.Prompt{Content: prompts.Content{Text: text}}
	made, err := w.session(w.create()).Composer().SendToTasks(w.Context(), prompt, []events.ModelChoice{{}})
	w.must(err)
	return made[0]
}

func (w *world) onlyTask() session.TaskInfo { return w.hub.Sessions.Tasks().List()[0] }

func TestATasksPromptIsListedUntilItsPiHasStarted(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.startTask("first").ID
		if w.wait(startTime / 2); !slices.Equal(w.onlyTask().Waiting, []string{"first"}) {
			w.Errorf("while Pi starts, these wait: %q", w.onlyTask().Waiting)
		}
		w.events("easel.task")
		w.wait(startTime)
		if waiting, updates := w.onlyTask().Waiting, w.events("easel.task"); waiting != nil || len(updates) == 0 {
			w.Errorf("once Pi has %q, these wait: %q, after %d updates", w.prompts(id), waiting, len(updates))
		}
	})
}

func TestTheNextHostCountsTheWorkOfATaskWhoseRunWasCutOff(t *testing.T) {
	simulate(t, func(w *world) {
		task := w.startTask("first")
		w.wait(runTime / 2)
		w.hub.Tasks.Close() // a killed host measures nothing as its workers end
		w.must(os.WriteFile(filepath.Join(task.Directory, "work.txt"), []byte("work\n"), 0o600))
		w.crashHub()
		w.onlyTask()
		if w.wait(exitTime); !w.onlyTask().HasWork || w.onlyTask().Change.Files != 1 {
			w.Errorf("its work is %+v", w.onlyTask().Work)
		}
	})
}
