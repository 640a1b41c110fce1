package task

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/internal/filename/filenametest"
)

const composed, decomposed = filenametest.Composed, filenametest.Decomposed

// respelling is a script that changes only the spelling of a name, which mv refuses on some disks.
func respelling(from, to string) string { return "mv " + from + " aside; mv aside " + to + "\n" }

// newMacWorld has a commit of some files with the numbers 1 to 20, and then runs a script.
func newMacWorld(t *testing.T, script string) *world {
	t.Helper()
	w := newWorld(t, "mkdir Src; for f in Readme.md Src/a Src/b "+composed+"; do seq 20 >$f; echo $f >>$f; done; echo '*.local' >.gitignore; repo\n"+
		"git config core.ignoreCase true; git config core.precomposeUnicode true\n"+script)
	filenametest.IgnoreSpelling(t, w.dir)
	return w
}

func TestATaskHasTheProjectsSpellingsAndItsIndex(t *testing.T) {
	w := newMacWorld(t, respelling("Readme.md", "README.md")+respelling("Src", "src")+"echo more >>README.md; echo key >"+decomposed+".local; echo key >src/Key.local\n"+
		"printf '"+composed+".local\\nSrc/key.local\\n' >.worktreeinclude")
	task := w.create()
	w.equal("its files", filesIn(task.Directory()), filesIn(w.project))
	w.equal("its index", w.in(task, "git ls-files --stage"), w.sh("git ls-files --stage"))
	w.equal("it has work", w.work(task).HasWork, false)
	w.equal("a path in the project", task.FromProject(filepath.Join(w.dir, "PROJECT", "bin")), filepath.Join(task.Directory(), "bin"))
}

func TestAnEditComesBackToTheFileAsTheProjectSpellsIt(t *testing.T) {
	w := newMacWorld(t, "")
	task := w.create()
	w.sh(respelling("Readme.md", "README.md") + respelling("Src", "src") + respelling(composed, decomposed) + "edit s/^1$/user/ README.md")
	before := filesIn(w.project)
	w.in(task, "edit s/^20$/task/ Readme.md; edit s/^20$/task/ "+composed+"; rm Src/b; echo new >Src/c")
	done := w.bringBack(task)
	w.equal("the files", done.Files, []string{"README.md", decomposed, "src/b", "src/c"})
	w.equal("the edits", w.sh("echo $(grep -hE 'user|task' README.md "+decomposed+") src/*"), "user task task src/a src/c")
	w.undo(task, done.UndoID)
	w.equal("the project after the undo", filesIn(w.project), before)
}

func TestAFileThatTheTaskHasInAnotherFormIsNotTakenForDeleted(t *testing.T) {
	w := newMacWorld(t, "")
	task := w.create()
	w.in(task, "echo more >>"+composed)
	w.must(task.Transfers.withFiles(t.Context(), func(ctx context.Context, r *record, open []openCheckout) error {
		w.in(task, respelling(composed, decomposed)) // only a Mac's git would have listed it as composed
		_, err := task.Transfers.run(ctx, r, open, task.Transfers.toProject(open), "")
		return err
	}))
	w.equal("the project's file", w.sh("tail -1 "+composed), "more")
}

func TestANewSpellingSurvivesAnArchiveAndComesBack(t *testing.T) {
	for name, script := range map[string]string{
		"a file":              respelling("Readme.md", "README.md"),
		"by git":              "git mv Readme.md README.md; echo more >>README.md",
		"removed and written": "rm Readme.md; echo other >README.md",
		"a folder":            respelling("Src", "src") + "echo new >src/c",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newMacWorld(t, "")
			task, before := w.create(), filesIn(w.project)
			w.in(task, script)
			after := filesIn(task.Directory())
			w.archive(task)
			w.use(task)
			w.equal("the restored task", filesIn(task.Directory()), after)
			done := w.bringBack(task)
			w.equal("the project", filesIn(w.project), after)
			w.equal("it has work", w.work(task).HasWork, false)
			w.undo(task, done.UndoID)
			w.equal("the project after the undo", filesIn(w.project), before)
		})
	}
}

func TestANewSpellingIsMergedWithTheOtherSidesEdits(t *testing.T) {
	w := newMacWorld(t, "echo key >Src/key.local")
	task := w.create()
	w.in(task, respelling("Readme.md", "README.md")+respelling("Src", "src")+"echo more >>src/a")
	w.sh("edit s/^1$/user/ Readme.md")
	before := filesIn(w.project)
	done := w.bringBack(task)
	w.equal("the files, of which a folder that stays keeps its spelling", done.Files, []string{"README.md", "Readme.md", "Src/a"})
	w.equal("the edits", w.sh("echo $(head -1 README.md; tail -1 Src/a)"), "user more")
	w.undo(task, done.UndoID)
	w.equal("the project after the undo", filesIn(w.project), before)
}

func TestTwoNewFilesWithOneNameAreAConflict(t *testing.T) {
	w := newMacWorld(t, "")
	task := w.create()
	w.in(task, "echo task >notes.md")
	w.sh("echo user >NOTES.md")
	before := filesIn(w.project)
	w.equal("the conflicts", w.bringBack(task).Conflicts, []string{"NOTES.md"})
	w.equal("the project", filesIn(w.project), before)
}

func TestATaskKeepsTwoSpellingsApartWhereTheDiskDoes(t *testing.T) {
	filenametest.NeedExactDisk(t)
	w := newWorld(t, "echo a >a; echo c >"+composed+"; repo")
	task := w.create()
	w.in(task, "echo other >A; echo other >"+decomposed)
	w.equal("the files", w.bringBack(task).Files, []string{"A", decomposed})
	w.equal("the project", filesIn(w.project), map[string]string{"a": "a\n", "A": "other\n", composed: "c\n", decomposed: "other\n"})
}
