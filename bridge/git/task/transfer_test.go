package task

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/git"
)

func TestBringingBackIsOneStepThatCanBeUndoneAndRepeated(t *testing.T) {
	w := newWorld(t, livedIn)
	task := w.create()
	w.in(task, `edit s/^10$/task/ a.txt; rm -r src; mkdir -p new/deep; echo x >new/deep/x; chmod -x run.sh; ln -sf b.txt link
printf '\0\1' >image.bin; git add new; git commit -qm "the agent's own"; echo KEY=3 >.env; echo out >out.log`)
	w.sh("edit s/^5$/user/ a.txt; edit s/^5$/committed/ b.txt; git commit -qm moved b.txt")
	before, index := filesIn(w.project), w.sh("git ls-files --stage; git rev-parse HEAD")
	w.equal("its change", w.work(task).Change, git.Count{Files: 6, Additions: 3, Deletions: 3})

	preview, err := task.Transfers.PreviewBringBack(t.Context())
	w.must(err)
	w.equal("what stays", preview.Left, []string{".env", "out.log"})
	w.equal("the project after a preview", filesIn(w.project), before)
	done, err := task.Transfers.BringBack(t.Context(), preview.Digest)
	w.must(err)
	files := []string{"a.txt", "image.bin", "link", "new/deep/x", "run.sh", "src/main.js"}
	w.equal("the result", done, changes.Transferred{Files: files, Conflicts: []string{}, UndoID: done.UndoID})
	w.equal("the merged file", w.sh("grep '[a-z]' a.txt"), "staged\nuser\ntask\nunstaged")
	after := filesIn(w.project)
	w.equal("the others", []string{after["link"], after["run.sh"], after["image.bin"], after[".env"], after["src/.env.local"]}, []string{"-> b.txt", "run\n", "\x00\x01", "KEY=1\n", "KEY=2\n"})
	w.equal("the index and HEAD", w.sh("git ls-files --stage; git rev-parse HEAD"), index)
	w.equal("its work", w.info(task).Work, Work{BroughtBack: &LogEntry{UndoID: done.UndoID}})
	w.equal("a second click", w.bringBack(task), changes.Transferred{Files: []string{}, Conflicts: []string{}})
	w.equal("the log", w.log(task).Undos.List(), []changes.LoggedUndo{{UndoID: done.UndoID, Files: files, Transfer: changes.BringBack}})

	undone := w.undo(task, done.UndoID)
	w.equal("the project after the undo", filesIn(w.project), before)
	w.equal("the new folder stays", exists(filepath.Join(w.project, "new")), false)
	w.equal("its change after the undo", w.work(task).Change.Files, 6)
	w.equal("what the model is told", w.log(task).Notices.For("input", func(string) bool { return true }), "")
	w.undo(task, undone.UndoID)
	w.equal("the project after the redo", filesIn(w.project), after)
	w.equal("it has work after the redo", w.work(task).HasWork, false)

	w.sh("edit s/^task$/reworded/ a.txt; rm image.bin")
	w.in(task, "edit s/^15$/later/ a.txt")
	w.equal("the second time", w.bringBack(task).Files, []string{"a.txt"})
	w.equal("the file after that", w.sh("grep '[a-z]' a.txt"), "staged\nuser\nreworded\nlater\nunstaged")
}

func TestAnEarlierStepThatIsUndoneComesBackWithTheNext(t *testing.T) {
	w := newWorld(t, "seq 20 >a; seq 20 >b; repo")
	task := w.create()
	w.in(task, "edit s/^1$/first/ a; edit s/^1$/first/ b")
	first := w.bringBack(task)
	w.in(task, "edit s/^20$/second/ b; echo c >c")
	w.bringBack(task)
	w.undo(task, first.UndoID)
	w.equal("the project", w.sh("grep '[a-z]' a b c"), "b:second\nc:c")
	w.archive(task)
	w.sh("git gc -q --prune=now")
	w.equal("what comes back", w.bringBack(task).Files, []string{"a", "b"})
	w.equal("both", filesIn(w.project), filesIn(task.Directory()))
}

func TestATransferWhoseOutcomeWasNeverStoredIsFoundInTheLog(t *testing.T) {
	w := newWorld(t, "echo a >a; repo")
	task := w.create()
	w.in(task, "echo b >a")
	var pending []byte
	w.store.config.OnUpdate = func(*Task) {
		if r, _ := task.record.read(); r.Pending != nil {
			pending, _ = os.ReadFile(task.file(recordName))
		}
	}
	done := w.bringBack(task)
	w.must(os.WriteFile(task.file(recordName), pending, 0o600))
	w.equal("its work", w.work(task), Work{BroughtBack: &LogEntry{UndoID: done.UndoID}})
	w.undo(task, done.UndoID)
	w.equal("what comes back after an undo", w.bringBack(task).Files, []string{"a"})
}

func TestWhatCannotBeMergedWritesNothing(t *testing.T) {
	for name, test := range map[string]struct{ task, project, file, cause string }{
		"the same line":         {"edit s/^2$/task/ a", "edit s/^2$/user/ a", "a", "same-lines"},
		"JSON that would break": {`printf '{\n"a": 1,\n"b": 2,\n"c": 3,\n"d": 4\n}\n' >j`, `printf '{\n"a": 1,\n"b": 2\n}\n' >j`, "j", "same-lines"},
		"a new file":            {"echo task >n", "echo user >n", "n", "both-added"},
		"an ignored file":       {"echo task >x.log; git add -f x.log", "echo user >x.log", "x.log", "both-added"},
		"a binary file":         {`printf '\0a' >bin`, `printf '\0b' >bin`, "bin", "not-text"},
		"deleted there":         {"echo task >>a", "rm a", "a", "deleted-in-ours"},
		"deleted here":          {"rm a", "echo user >>a", "a", "deleted-in-theirs"},
		"a file in the way":     {"mkdir d; echo x >d/x", "echo user >d", "d/x", "unwritable"},
		"a link in the way":     {"mkdir d; echo x >d/x", "mkdir ../outside; ln -s ../outside d", "d/x", "unwritable"},
		"a folder in the way":   {"echo x >d", "mkdir d; echo user >d/x", "d", "unwritable"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, `seq 9 >a; printf '\0' >bin; printf '{\n"a": 1,\n"b": 2,\n"c": 3\n}\n' >j; echo '*.log' >.gitignore; repo`)
			task := w.create()
			w.in(task, test.task+"; echo fine >fine")
			w.sh(test.project)
			before := filesIn(w.project)
			preview, err := task.Transfers.PreviewBringBack(t.Context())
			w.must(err)
			w.equal("the conflicts", fmt.Sprint(preview.Conflicts), fmt.Sprintf("[{%s %s}]", test.file, test.cause))
			w.equal("the result", w.bringBack(task), changes.Transferred{Files: []string{}, Conflicts: []string{test.file}})
			w.equal("the project", filesIn(w.project), before)
			w.equal("it has work", w.work(task).HasWork, true)
		})
	}
}

func TestAConflictIsResolvedInTheTask(t *testing.T) {
	w := newWorld(t, "seq 9 >a; seq 9 >b; echo c >c; repo")
	task := w.create()
	w.in(task, "edit s/^2$/task/ a; rm c")
	w.sh("edit s/^2$/user/ a; echo committed >>b; commit; echo user >>c; echo new >new")
	project, own := filesIn(w.project), filesIn(task.Directory())
	merge := func() changes.Transferred {
		merged, err := task.Transfers.MergeProject(t.Context())
		w.must(err)
		return merged
	}

	w.undo(task, merge().UndoID)
	w.equal("the task after an undone merge", filesIn(task.Directory()), own)
	w.equal("the conflicts after that", w.bringBack(task).Conflicts, []string{"a", "c"})

	merged := merge()
	w.equal("the merge", [][]string{merged.Files, merged.Conflicts}, [][]string{{"a", "b", "c", "new"}, {"a", "c"}})
	w.equal("the marked file", w.in(task, "sed -n 2,8p a"), "<<<<<<< this task\ntask\n||||||| before both\n2\n=======\nuser\n>>>>>>> the project")
	w.equal("the model is told", strings.Contains(task.Briefing.Take(), "between markers"), true)
	w.equal("the conflicts until they are resolved", w.bringBack(task).Conflicts, []string{"a"})
	w.equal("a second merge", merge(), changes.Transferred{Files: []string{}, Conflicts: []string{"a"}})
	w.equal("the project meanwhile", filesIn(w.project), project)

	w.in(task, `edit '2,8c\
both' a`)
	w.equal("what comes back", w.bringBack(task).Files, []string{"a"})
	w.equal("both", filesIn(w.project), filesIn(task.Directory()))
}

func TestARenameOnEitherSideKeepsTheOthersEdit(t *testing.T) {
	w := newWorld(t, "seq 30 >a; seq 31 60 >b; repo")
	task := w.create()
	w.in(task, "mv a renamed; echo task >>renamed")
	w.sh("edit s/^1$/user/ a")
	w.equal("the files", w.bringBack(task).Files, []string{"a", "renamed"})
	w.equal("the project", w.sh("ls; grep '[a-z]' renamed"), "b\nrenamed\nuser\ntask")

	w.in(task, "echo task >>b")
	w.sh("git mv b moved")
	merged, err := task.Transfers.MergeProject(t.Context())
	w.must(err)
	w.equal("the conflicts", merged.Conflicts, []string{})
	w.equal("what comes back", w.bringBack(task).Files, []string{"moved"})
}

func TestOnlyWhatThePreviewShowedIsWritten(t *testing.T) {
	w := newWorld(t, "echo a >a; repo")
	task := w.create()
	w.in(task, "echo b >a")
	preview, err := task.Transfers.PreviewBringBack(t.Context())
	w.must(err)
	w.in(task, "echo unseen >c")
	_, err = task.Transfers.BringBack(t.Context(), preview.Digest)
	w.refused(err, "transfer-changed")
	w.equal("the project", w.sh("git status --porcelain"), "")
}

func TestAFileThatTheTaskOnlyStoppedTrackingIsNotDeleted(t *testing.T) {
	w := newWorld(t, "echo secret >keys; repo")
	task := w.create()
	w.in(task, "echo keys >.gitignore; git rm -q --cached keys")
	w.equal("the files", w.bringBack(task).Files, []string{".gitignore"})
}

func TestAFileKeepsTheProjectsLineEndsAndPermissions(t *testing.T) {
	w := newWorld(t, `echo '* text=auto' >.gitattributes; printf 'a\r\nb\r\nc\r\n' >one; cp one two; chmod 600 one; repo 2>/dev/null`)
	task := w.create()
	w.in(task, "edit s/a/task/ one; edit s/a/task/ two")
	w.sh("edit s/c/user/ two")
	w.bringBack(task)
	files := filesIn(w.project)
	w.equal("the files", []string{files["one"], files["two"], w.sh("ls -l one | cut -c1-10")}, []string{"task\r\nb\r\nc\r\n", "task\r\nb\r\nuser\r\n", "-rw-------"})
}

func TestLFSFilesArriveWithTheirContent(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("git-lfs is not installed")
	}
	w := newWorld(t, `git init -q; git lfs install --local >/dev/null; git lfs track '*.bin' >/dev/null; echo one >a.bin; echo one >b.bin; commit; echo mine >b.bin`)
	task := w.create()
	w.equal("the task's", w.in(task, "cat a.bin b.bin"), "one\nmine")
	w.in(task, "echo two >a.bin; echo new >c.bin")
	w.archive(task)
	w.sh("git lfs prune >/dev/null 2>&1 || true; git gc -q --prune=now")
	w.equal("the files", w.bringBack(task).Files, []string{"a.bin", "c.bin"})
	w.equal("the project's", w.sh("cat a.bin b.bin c.bin"), "two\nmine\nnew")
	w.in(task, "echo task >a.bin")
	w.sh("echo user >a.bin")
	w.equal("the conflicts", w.bringBack(task).Conflicts, []string{"a.bin"})
}

func TestASubmodulesFilesGoToTheTaskAndComeBack(t *testing.T) {
	w := newWorld(t, `mkdir ../lib; (cd ../lib; seq 9 >a; echo .env >.gitignore; repo); echo top >top; git init -q
git submodule add -q ../lib lib; git submodule add -q ../lib unused; commit; git submodule deinit -q unused; rm -rf ../lib
cd lib; edit s/^1$/mine/ a; echo KEY=1 >.env`)
	task := w.create()
	w.equal("the task's files", filesIn(task.Directory()), filesIn(w.project))
	w.equal("its work", w.work(task), Work{})

	w.in(task, "cd lib; edit s/^9$/task/ a; commit; echo new >new; cd ..; git init -q own; echo x >own/x")
	files := filesIn(task.Directory())
	w.archive(task)
	w.equal("its work while archived", w.work(task), Work{Change: git.Count{Files: 2, Additions: 2, Deletions: 1}, Repositories: []string{"own"}, HasWork: true})
	w.use(task)
	w.equal("its files after that", filesIn(task.Directory()), files)
	w.equal("what comes back", w.bringBack(task).Files, []string{"lib/a", "lib/new"})
	w.equal("a repository of its own is still work", w.work(task).HasWork, true)

	w.in(task, "edit s/^5$/task/ lib/a")
	w.sh("cd lib; edit s/^5$/user/ a; commit")
	merged, err := task.Transfers.MergeProject(t.Context())
	w.must(err)
	w.equal("the conflicts", merged.Conflicts, []string{"lib/a"})
	w.in(task, "echo resolved >lib/a")
	w.bringBack(task)
	w.equal("the project's", w.sh("cat lib/a"), "resolved")
}

// Each side edits lines of its own, so no step may conflict, and in the end both must have every edit.
func TestNoOrderOfStepsLosesAnEdit(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			w := newWorld(t, "for f in a b c; do seq 100 >$f; done; repo")
			task, edits, last := w.create(), 0, ""
			for line := 1; line < 100; line += 4 {
				edit := fmt.Sprintf("edit s/^%d$/edit/ %c", line, 'a'+random.IntN(3))
				switch random.IntN(8) {
				case 0, 1:
					w.use(task)
					w.in(task, edit)
					edits++
				case 2:
					w.sh(edit + "; commit")
					edits++
				case 3, 4:
					done := w.bringBack(task)
					w.equal("the conflicts", done.Conflicts, []string{})
					last = done.UndoID
				case 5:
					if last != "" {
						w.undo(task, last)
					}
				case 6:
					merged, err := task.Transfers.MergeProject(t.Context())
					w.must(err)
					w.equal("the merge's conflicts", merged.Conflicts, []string{})
				case 7:
					w.archive(task)
				}
			}
			w.bringBack(task)
			w.equal("the edits in the project", w.sh("cat a b c | grep -c edit || true"), fmt.Sprint(edits))
		})
	}
}
