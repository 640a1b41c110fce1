package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
)

const stepVariable = "TASK_TEST_STEP"

// stepTaskID differs between worlds, since processes are ended by their task's id.
func (w *world) stepTaskID() string { return uuid.NewSHA1(uuid.Nil, []byte(w.dir)).String() }

// runStep is the sidecar that a test interrupts. It runs in a world's folder.
func runStep(step string) (status int) {
	dir, _ := os.Getwd()
	w, ctx := &world{dir: dir}, context.Background()
	w.restart()
	task, err := w.store.Find(w.stepTaskID())
	switch step {
	case "create":
		_, err = w.store.Create(ctx, w.stepTaskID(), filepath.Join(dir, "project"), Label{})
	case "bring back":
		_, err = task.Transfers.BringBack(ctx, "")
	case "merge":
		_, err = task.Transfers.MergeProject(ctx)
	case "archive":
		err = task.Archive(ctx, nobodyThere)
	case "restore":
		err = task.Restore(ctx)
	}
	fmt.Print(err)
	return 0
}

// faultyGit counts its calls, and at one of them kills its parent once git is done, or fails as on a full disk.
const faultyGit = `#!/bin/sh
echo >>"$WORLD/calls"
if [ $(wc -l <"$WORLD/calls") -ne "$AT" ]; then exec %[1]s "$@"; fi
if [ "$FAULT" = full ]; then echo 'fatal: write error: No space left on device' >&2; exit 128; fi
%[1]s "$@"; kill -9 $PPID
`

// interrupt runs a step whose git fails at one call. It reports false if the step made fewer.
func (w *world) interrupt(step, fault string, at int) bool {
	git, err := exec.LookPath("git")
	w.must(err)
	w.sh(fmt.Sprintf("mkdir -p ../bin; : >../calls; cat >../bin/git <<'END'\n"+faultyGit+"END\nchmod +x ../bin/git", git))
	program, err := os.Executable()
	w.must(err)
	cmd := exec.Command(program)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Environ(), "GORACE=atexit_sleep_ms=0", stepVariable+"="+step, "WORLD="+w.dir, "FAULT="+fault, fmt.Sprint("AT=", at), "PATH="+w.dir+"/bin:"+os.Getenv("PATH"))
	if output, err := cmd.CombinedOutput(); err != nil && !strings.Contains(err.Error(), "killed") {
		w.Fatalf("%v: %s", err, output)
	}
	w.restart()
	calls, err := os.ReadFile(filepath.Join(w.dir, "calls"))
	w.must(err)
	return len(calls) >= at
}

func TestAStepThatIsInterruptedAtAnyCallOfGitLosesNothing(t *testing.T) {
	// A merge is three times as long as the others, and mostly made of their parts.
	for step, stride := range map[string]int{"create": 1, "bring back": 1, "merge": 4, "archive": 1, "restore": 1} {
		for _, fault := range []string{"kill", "full"} {
			t.Run(step+" "+fault, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, livedIn)
				for at := 1; w.survives(step, fault, at); {
					at += stride
				}
			})
		}
	}
}

// survives gives both sides new work, interrupts a step, and checks that using the task goes on from there.
func (w *world) survives(step, fault string, at int) (wasInterrupted bool) {
	defer func() {
		if w.Failed() {
			w.Fatalf("that was at call %d", at)
		}
	}()
	if step == "create" {
		return w.survivesCreation(fault, at)
	}
	task, err := w.store.Find(w.stepTaskID())
	if errors.Is(err, ErrNotFound) {
		task, err = w.store.Create(w.Context(), w.stepTaskID(), w.project, Label{})
		w.must(err)
		w.in(task, busyTask)
	}
	w.in(task, fmt.Sprintf("echo %d >>a.txt; echo %[1]d >>run.log; echo task >task-%[1]d", at))
	w.sh(fmt.Sprintf("echo user >user-%d", at))
	own, state, logged := filesIn(task.Directory()), w.in(task, gitState), len(w.log(task).Undos.List())
	if step == "restore" {
		w.archive(task)
	}
	wasInterrupted = w.interrupt(step, fault, at)

	task, err = w.store.Find(w.stepTaskID())
	w.must(err)
	w.use(task)
	switch step {
	case "bring back":
		if log := w.log(task).Undos.List(); len(log) > logged {
			w.equal("it has work once the files are written", w.work(task).HasWork, false)
			w.undo(task, log[logged].UndoID)
		}
		w.equal("it has work", w.work(task).HasWork, true)
		w.equal("the conflicts", w.bringBack(task).Conflicts, []string{})
		w.equal("the project", w.sh(fmt.Sprintf("cat a.txt task-%d user-%[1]d", at)), own["a.txt"]+"task\nuser")
	case "merge":
		_, err = task.Transfers.MergeProject(w.Context())
		w.must(err)
		own[fmt.Sprint("user-", at)] = "user\n"
	default:
		w.equal("the task's state", w.in(task, gitState), state)
	}
	w.equal("the task's files", filesIn(task.Directory()), own)
	return wasInterrupted
}

func (w *world) survivesCreation(fault string, at int) (wasInterrupted bool) {
	files, state := filesIn(w.project), w.sh(gitState)
	wasInterrupted = w.interrupt("create", fault, at)
	for _, task := range w.store.All() {
		w.use(task)
		w.equal("the task", w.in(task, "cat .env; git status --porcelain"), w.sh("cat .env; git status --porcelain"))
		w.trash(task)
		w.must(task.Purge(w.Context()))
	}
	w.equal("the project", []any{filesIn(w.project), w.sh(gitState)}, []any{files, state})
	w.equal("what is left", w.sh("git for-each-ref refs/easel; git worktree list | wc -l | tr -d ' '"), "1")
	return wasInterrupted
}
