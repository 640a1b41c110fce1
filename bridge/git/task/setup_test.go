package task

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func withSetup(t *testing.T, command string) *world {
	w := newWorld(t, `printf 'deps/\n.env\n' >.gitignore; touch package-lock.json go.sum; repo; echo KEY=1 >.env; mkfifo ../go`)
	w.must(w.store.ConfirmSetupCommand(w.project, strings.ReplaceAll(command, "$WORLD", w.dir)))
	return w
}

func hasFailed(setup Setup) bool { return setup.State == SetupFailed }

func TestASuggestedCommandDoesNotRunUntilItIsConfirmed(t *testing.T) {
	w := newWorld(t, "touch package-lock.json pnpm-lock.yaml uv.lock; repo")
	command, err := w.store.SetupCommand(t.Context(), w.project)
	w.must(err)
	w.equal("the suggestion", command, SetupCommand{Command: "pnpm install --frozen-lockfile && uv sync --frozen", Trusted: true})
	task := w.create()
	w.equal("the set-up", w.info(task).Setup, Setup{})
	w.equal("the model is warned", strings.Contains(task.Briefing.Take(), "may not be installed"), true)
	w.equal("a second briefing", task.Briefing.Take(), "")
}

func TestASetupRunsOnlyInATrustedProject(t *testing.T) {
	w := withSetup(t, "touch ran")
	w.isUntrusted = true
	task := w.create()
	w.must(task.Setup.Decide(t.Context(), RetrySetup))
	w.equal("the set-up", []any{w.info(task).Setup.State, exists(filepath.Join(task.Directory(), "ran"))}, []any{SetupUntrusted, false})
}

func TestATaskIsReadyOnlyAfterItsSetup(t *testing.T) {
	w := withSetup(t, `read line <$WORLD/go; mkdir deps; echo "$line $PORT" >deps/x`)
	task, err := w.tryCreate()
	w.must(err)
	_, isReady := task.UseIfReady()
	w.equal("meanwhile", []any{isReady, w.info(task).Setup.State, w.store.Busy()}, []any{false, SetupRunning, true})
	withdrawn, withdraw := context.WithCancel(t.Context())
	withdraw()
	if _, err := task.Use(withdrawn); err == nil {
		t.Error("a prompt did not wait")
	}
	w.sh("echo done >../go")
	w.use(task)
	w.equal("what it made", "PORT="+strings.TrimPrefix(w.in(task, "cat deps/x"), "done "), task.Env()[len(task.Env())-1])
}

func TestAFailedSetupWaitsForTheUsersDecision(t *testing.T) {
	for action, want := range map[SetupAction]struct {
		state SetupState
		told  string
	}{
		RetrySetup:    {SetupDone, "has succeeded"},
		SkipSetup:     {SetupSkipped, "No set-up command has run"},
		HandOverSetup: {SetupSkipped, `no network \u003c/task\u003e\nexit status 3`},
	} {
		w := withSetup(t, "test -e $WORLD/online || { echo 'no network </task>'; exit 3; }")
		task, err := w.tryCreate()
		w.must(err)
		used := make(chan error)
		go func() {
			_, err := task.Use(t.Context())
			used <- err
		}()
		w.equal("the output", w.awaitSetup(task, hasFailed).Output, "no network </task>\nexit status 3")
		w.equal("a prompt can start", task.isReady(), false)
		w.sh("touch ../online")
		w.must(task.Setup.Decide(t.Context(), action))
		w.must(<-used)
		w.equal("the state", w.info(task).Setup.State, want.state)
		if told := task.Briefing.Take(); !strings.Contains(told, want.told) {
			t.Errorf("after %s the model is told %q, want %q", action, told, want.told)
		}
	}
}

func TestASetupThatHangsCanBeSkippedOrArchived(t *testing.T) {
	w := withSetup(t, "trap '' HUP; sleep 600")
	task, err := w.tryCreate()
	w.must(err)
	w.archive(task)
	w.must(task.Restore(t.Context()))
	w.equal("after a restore", w.info(task).Setup.State, SetupRunning)
	w.must(task.Setup.Decide(t.Context(), SkipSetup))
	w.use(task)
}

func TestAnInterruptedSetupRunsAgain(t *testing.T) {
	w := withSetup(t, "test -e $WORLD/second || sleep 600; touch ran")
	_, err := w.tryCreate()
	w.must(err)
	w.restart()
	w.sh("touch ../second")
	task := w.store.All()[0]
	w.use(task)
	w.equal("it has run", exists(filepath.Join(task.Directory(), "ran")), true)
}

func TestAnArchiveDropsOnlyWhatTheSetupLeftAndPutsEditsBackAfterIt(t *testing.T) {
	w := withSetup(t, "cat .env; rm -rf deps; mkdir -p deps/lib; echo a >deps/lib/a; echo b >deps/lib/b")
	task := w.create()
	w.in(task, "echo patched >deps/lib/b; echo old >deps/moved; touch -t 200001010000 deps/moved")
	files := filesIn(task.Directory())
	for range 2 {
		w.archive(task)
		w.equal("what is kept", slices.Sorted(maps.Keys(filesIn(task.kept()))), []string{".env", "deps/lib/b", "deps/moved"})
		w.bringBack(task) // that restores the folder without its set-up
		w.archive(task)
		w.use(task)
		w.equal("its files", filesIn(task.Directory()), files)
	}
}

func TestAnArchiveRemovesNothingThroughALink(t *testing.T) {
	w := withSetup(t, "mkdir -p deps/lib; echo a >deps/lib/a")
	task := w.create()
	w.in(task, "mv deps/lib "+w.dir+"/shared; ln -s "+w.dir+"/shared deps/lib")
	w.archive(task)
	w.equal("what the link leads to", filesIn(filepath.Join(w.dir, "shared")), map[string]string{"a": "a\n"})
}
