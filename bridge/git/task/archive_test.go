package task

import (
	"bufio"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// busyTask leaves a task with every kind of state.
const busyTask = `git switch -qc feature; echo committed >b.txt; git commit -qm "in the task" b.txt
echo staged >run.sh; git add run.sh; echo unstaged >>run.sh; rm link; mkdir empty; echo untracked >notes.txt; chmod 600 notes.txt
echo KEY=changed >.env; echo results >run.log; mkdir -p node_modules/own; echo own >node_modules/own/index.js`

func TestAnArchiveKeepsTheWholeStateThroughGC(t *testing.T) {
	w := newWorld(t, livedIn)
	task := w.create()
	w.in(task, busyTask+"; mkdir certs; echo '"+cacheSignature+"' >certs/CACHEDIR.TAG")
	files, state := filesIn(task.Directory()), w.in(task, gitState)
	delete(files, "certs/CACHEDIR.TAG")

	for range 2 {
		w.archive(task)
		w.archive(task)
		w.equal("its folder", []any{exists(task.Directory()), w.info(task).Folder, w.sh("git worktree list | wc -l | tr -d ' '")}, []any{false, "archived", "1"})
		w.equal("what is kept", slices.Sorted(maps.Keys(filesIn(task.kept()))),
			[]string{".env", ".pi/extensions/guard.ts", "b.txt", "node_modules/own/index.js", "notes.txt", "run.log", "run.sh", "src/.env.local"})
		w.equal("its ref", w.sh("git show "+task.ref()+":notes.txt"), "untracked")
		w.sh("git worktree prune; git reflog expire --expire=now --all; git gc -q --prune=now; git fsck --no-dangling")

		w.restart()
		task = w.store.All()[0]
		w.use(task)
		w.equal("its files", filesIn(task.Directory()), files)
		w.equal("its state", w.in(task, gitState), state)
		w.equal("the rest", w.in(task, "ls -d empty; ls -l notes.txt | cut -c1-10"), "empty\n-rw-------")
		w.equal("something is still kept", exists(task.kept()), false)
	}
}

func TestAnArchiveKeepsWhatAFilterWouldStrip(t *testing.T) {
	w := newWorld(t, `git init -q; git config filter.strip.clean 'grep -v output'; echo '*.nb filter=strip' >.gitattributes; echo code >a.nb; commit`)
	task := w.create()
	w.in(task, "echo output >>a.nb")
	w.archive(task)
	w.use(task)
	w.equal("the file", w.in(task, "cat a.nb"), "code\noutput")
}

func TestABranchThatHasMovedOnIsLeftAlone(t *testing.T) {
	w := newWorld(t, "echo a >a; repo")
	task := w.create()
	head := w.in(task, "git switch -qc feature; echo b >a; commit; git rev-parse HEAD")
	w.archive(task)
	w.sh("git switch -q feature; echo c >a; commit")
	w.use(task)
	w.equal("the task", w.in(task, "git rev-parse HEAD; git branch --show-current; cat a"), head+"\nb")
}

func TestAnArchiveEndsTheTasksProcessesAndNoOthers(t *testing.T) {
	w := newWorld(t, "echo a >a; repo")
	task, other := w.create(), w.create()
	start := func(env []string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", "echo started; exec sleep 600")
		cmd.Dir, cmd.Env = task.Directory(), env
		output, err := cmd.StdoutPipe()
		w.must(err)
		w.must(cmd.Start())
		_, err = bufio.NewReader(output).ReadString('\n')
		w.must(err)
		return cmd
	}
	own, others, users := start(task.Env()), start(other.Env()), start(nil)
	w.archive(task)
	w.equal("its own", own.Wait().Error(), "signal: terminated")
	for _, cmd := range []*exec.Cmd{others, users} {
		w.must(cmd.Process.Kill())
		w.equal("another", cmd.Wait().Error(), "signal: killed")
	}
}

func TestATaskInUseOrInTheMiddleOfAMergeIsNotArchived(t *testing.T) {
	w := newWorld(t, "echo a >a; repo; git switch -qc other; echo other >a; commit; git switch -q main")
	task := w.create()
	release, err := task.Use(t.Context())
	w.must(err)
	w.refused(task.Archive(t.Context(), nobodyThere), "session-running")
	release()
	w.in(task, "echo task >a; commit; git merge other || true")
	w.refused(task.Archive(t.Context(), nobodyThere), "git-unfinished")

	w.trash(task)
	w.must(task.Untrash(t.Context(), func(string) error { return nil }))
	w.use(task)
	w.equal("after a stay in the trash", w.in(task, "git status --porcelain"), "UU a")
}

func TestAFolderThatWasRemovedComesBackAsLastSaved(t *testing.T) {
	for name, removal := range map[string]string{
		"by hand":          `rm -rf "$TASK"`,
		"and pruned":       `rm -rf "$TASK"; git worktree unlock "$TASK"; git worktree prune; git gc -q --prune=now`,
		"by git":           `git worktree remove -f -f "$TASK"`,
		"only git's entry": `echo later >"$TASK/later"; rm -rf .git/worktrees; git worktree add -q --detach ../other/project`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, "echo a >a; echo .env >.gitignore; repo; echo KEY=1 >.env")
			task := w.create()
			w.in(task, "echo work >a; echo new >new")
			w.work(task)
			files := filesIn(task.Directory())
			w.sh("TASK=" + task.Directory() + "; " + removal)
			if strings.Contains(removal, "later") {
				files["later"] = "later\n"
			}
			w.equal("its folder and work", []any{w.info(task).Folder, w.work(task).HasWork}, []any{"missing", true})
			w.use(task)
			w.equal("its files", filesIn(task.Directory()), files)
		})
	}
}

func TestASubfolderThatWasRemovedIsNoDeletionOfItsFiles(t *testing.T) {
	w := newWorld(t, "mkdir web; echo a >web/a; repo")
	w.project = filepath.Join(w.project, "web")
	task := w.create()
	w.in(task, "echo work >a")
	w.work(task)
	w.sh("rm -r " + task.Directory())
	w.work(task)
	w.bringBack(task)
	w.equal("the project", w.sh("cat a"), "work")
}

func TestASubmoduleThatTheTaskInitialisedKeepsItsCommits(t *testing.T) {
	w := newWorld(t, `mkdir ../lib; (cd ../lib; echo a >a; repo); git init -q; git submodule add -q "$PWD/../lib" lib; commit; git submodule deinit -q lib`)
	task := w.create()
	head := w.in(task, "git submodule update -q --init; cd lib; echo b >a; commit; git rev-parse HEAD; echo c >a")
	w.equal("its repositories", w.work(task).Repositories, []string{"lib"})
	w.archive(task)
	w.sh("git worktree prune; git gc -q --prune=now")
	w.use(task)
	w.equal("the submodule", w.in(task, "cd lib; git rev-parse HEAD; git status --porcelain"), head+"\n M a")
}

func TestNothingThatIsWrittenInATaskMakesGitRunAProgram(t *testing.T) {
	w := newWorld(t, `echo a >a; repo; mkdir lib; cd lib; echo a >a; repo`)
	task := w.create()
	replace := `rm .git; repo; git config filter.own.clean "touch ` + w.dir + `/ran; cat"; echo '* filter=own' >.gitattributes; echo b >a`
	w.in(task, "cd lib; "+replace)
	w.work(task)
	w.in(task, "rm -rf lib; "+replace)
	w.work(task)
	w.equal("the program has run", exists(filepath.Join(w.dir, "ran")), false)
}

func TestWhatAppearsInAnArchivedTasksPlaceIsNotOverwritten(t *testing.T) {
	w := newWorld(t, "echo a >a; repo")
	task := w.create()
	w.archive(task)
	w.sh("mkdir -p " + task.Directory() + "; echo stray >" + filepath.Join(task.Directory(), "a"))
	w.use(task)
	w.equal("both", w.in(task, "cat a ../../found-*/a"), "a\nstray")
}

func TestOnlyATaskInTheTrashIsRemovedForGood(t *testing.T) {
	w := newWorld(t, "echo a >a; echo cache >.gitignore; repo")
	task := w.create()
	w.in(task, "git switch -qc feature; echo b >a; commit; echo c >a; mkdir -p cache/module; touch cache/module/file; chmod 555 cache/module")
	w.refused(task.Purge(t.Context()), "task-not-deleted")
	w.trash(task)
	_, err := task.Use(t.Context())
	w.refused(err, "task-deleted")
	w.equal("it has work", w.info(task).HasWork, true)
	w.must(task.Purge(t.Context()))
	w.equal("what is left", w.sh("git for-each-ref --format='%(refname)'; ls ../agent/easel/tasks"), "refs/heads/feature\nrefs/heads/main")
	w.refused(task.Purge(t.Context()), "task-not-found")
}

func TestATaskWhoseRepositoryHasMovedKeepsItsFiles(t *testing.T) {
	w := newWorld(t, "echo a >a; repo")
	task := w.create()
	w.in(task, "echo work >a")
	w.shIn(w.dir, "mv project moved")
	w.refused(task.Archive(t.Context(), nobodyThere), "repository-missing")
	_, err := task.Use(t.Context())
	w.refused(err, "repository-missing")
	w.shIn(w.dir, "mv moved project")
	w.equal("what comes back", w.bringBack(task).Files, []string{"a"})
}
