package git

import (
	"errors"
	"strings"
	"testing"
)

// commit fills in what a plan would, and commits.
func (w world) commit(commit Commit) (Committed, error) {
	repo := w.open(".")
	commit.Parent, commit.Message = repo.Head(w.Context()), "Message"
	commit.Staged = must(repo.Staged(w.Context(), commit.Parent.Commit))
	if commit.Confirm == nil {
		commit.Confirm = func() error { return nil }
	}
	return repo.Committer(nil).Commit(w.Context(), commit)
}

func TestACommitTakesOddNamesLiterallyAndLeavesWhatIsStaged(t *testing.T) {
	w := newWorld(t, `touch staged untracked; git add staged`)
	w.sh(`for name; do touch "./$name"; done`, oddNames...)
	var files []File
	for _, name := range oddNames {
		files = append(files, File{Path: name})
	}
	committed := must(w.commit(Commit{Files: files}))
	w.equal(committed, Committed{ID: w.sh(`git rev-parse HEAD`), Files: oddNames})
	w.equal(w.sh(`git status --porcelain`), "A  staged\n?? untracked")
}

func TestAPartIsCommittedWithoutWhatAHookAdds(t *testing.T) {
	w := newWorld(t, `seq 5 >a; echo 1 >other; commit; printf 'one\n2\n3\n4\nfive\n' >a; echo 2 >other; hook pre-commit 'git add -A'`)
	part := File{Path: "a", Part: &Content{Regular, []byte("one\n2\n3\n4\n5\n")}, Working: []byte("one\n2\n3\n4\nfive\n")}
	w.equal(must(w.commit(Commit{Files: []File{part}, Branch: "new"})).Files, []string{"a"})
	w.equal(strings.Fields(w.sh(`git show new:a; git branch --show-current; git diff --name-only`)), strings.Fields("one 2 3 4 5 new a other"))
}

func TestARefusedCommitLeavesTheRepositoryAsItWas(t *testing.T) {
	for code, c := range map[string]struct{ script, branch string }{
		CommitFailed:     {`hook pre-commit 'echo lint failed; exit 1'`, "new"},
		"git-identity":   {`git config --remove-section user; git config user.useConfigOnly true`, ""},
		"branch-exists":  {"", "main"},
		"branch-invalid": {"", "--force"},
	} {
		w := newWorld(t, "echo 1 >a; commit; echo 2 >a; touch b; git add b; "+c.script)
		const describe = `git status --porcelain --branch; git for-each-ref; ls .git`
		before := w.sh(describe)
		_, err := w.commit(Commit{Files: []File{{Path: "a"}}, Branch: c.branch})
		w.refused(err, code)
		w.equal(w.sh(describe), before)
	}
}

func TestACommitIsRefusedIfHeadHasMovedOrAMergeIsUnfinished(t *testing.T) {
	w := newWorld(t, `echo 1 >a; commit; echo 2 >a`)
	_, err := w.commit(Commit{Files: []File{{Path: "a"}}, Confirm: func() error { w.sh(`commit`); return nil }})
	if !errors.Is(err, ErrStale) {
		t.Errorf("got %v", err)
	}
	w.sh(`git checkout -qb side HEAD^; echo 3 >a; commit; ! git merge main`)
	repo := w.open(".")
	w.refused(repo.CheckFinished(), "git-unfinished")
	w.sh(`git merge --quit`)
	w.refused(repo.CheckReady(must(repo.Staged(t.Context(), "HEAD"))), "git-unfinished")
}
