package git

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAStateIsMadeAgainInAnAddedWorktreeWithoutRunningAHook(t *testing.T) {
	w, ctx := newWorld(t, `echo 1 >a; echo 1 >gone; echo out >.gitignore; commit
		echo 2 >a; git add a; echo 3 >a; rm gone; touch out`), t.Context()
	w.sh(`for name; do echo new >"./$name.new"; done`, oddNames...)
	status := w.sh(`git status --porcelain`)
	w.sh(`for name in post-checkout post-index-change reference-transaction; do hook $name "touch '$PWD/../ran'"; done`)
	state := w.snapshot()
	added := Added{w.worktree().Location(), "easel-test", filepath.Join(w.dir, "../task")}
	made := must(added.Add(ctx, state, nil))
	w.equal(w.sh(`ls ..; rm .git/hooks/*`), "project\ntask")
	w.equal(w.sh(`git status --porcelain`), status)
	w.equal(w.sh(`cd ../task; git status --porcelain --ignored`), status)
	w.equal([]any{added.Exists(), made.Repo.Head(ctx).Branch}, []any{true, ""}) // the project has the branch

	check(errors.Join(os.RemoveAll(added.Root), added.Remove()))
	w.equal([]any{added.Exists(), w.sh(`git worktree list --porcelain | grep -c ^worktree`)}, []any{false, "1"})
}

func TestASavedStateOutlastsGarbageCollection(t *testing.T) {
	w := newWorld(t, `echo 1 >a; commit; echo staged >a; git add a; echo unstaged >a`)
	state := w.snapshot()
	check(w.worktree().Save(t.Context(), "refs/easel/test", state, nil))
	w.equal(w.sh(`git reset -q --hard; git gc -q --prune=now; git show "$1:a" "$2:a"`, state.Index, state.Files), "staged\nunstaged")
	for range 2 {
		check(w.worktree().DeleteRef(t.Context(), "refs/easel/test"))
	}
	w.equal(w.sh(`git for-each-ref refs/easel`), "")
}

func TestAWorktreeNeedsACommitAndItsRepository(t *testing.T) {
	w := newWorld(t, "")
	_, _, err := w.worktree().Snapshot(t.Context())
	w.refused(err, "no-commit")
	_, err = Location{w.dir + "/moved", w.dir + "/moved"}.Objects(nil)
	w.refused(err, "repository-missing")
}

func TestTreesAreComparedAndReverted(t *testing.T) {
	w, ctx := newWorld(t, `seq 20 >old; echo 1 >a; commit`), t.Context()
	objects, from := w.worktree().Objects, w.snapshot().Files
	w.sh(`mv old 'new	name'; printf '2\n3\n' >a; printf '\0' >binary`)
	to := w.snapshot().Files
	w.equal(must(objects.Count(ctx, from, to)), Count{Files: 4, Additions: 22, Deletions: 21})
	w.equal(must(objects.Renames(ctx, from, to)), map[string]string{"old": "new\tname"})

	w.sh(`touch later`)
	reverted := must(objects.Revert(ctx, w.snapshot().Files, from, to))
	w.equal(slices.Sorted(maps.Keys(must(objects.Entries(ctx, reverted)))), []string{"a", "later", "old"})
	w.equal(w.sh(`git show "$1:a"`, reverted), "1")
}

func TestAConflictIsMergedWithMarkersButBinaryDataIsAnError(t *testing.T) {
	w := newWorld(t, "")
	merge := func(ours string) ([]byte, error) {
		return w.worktree().MergeWithMarkers(t.Context(), Labelled{"mine", []byte(ours)}, Labelled{"base", []byte("0\n")}, Labelled{"yours", []byte("2\n")})
	}
	w.equal(string(must(merge("1\n"))), "<<<<<<< mine\n1\n||||||| base\n0\n=======\n2\n>>>>>>> yours\n")
	if merged, err := merge("\x00"); err == nil {
		t.Errorf("got %q", merged)
	}
}
