package git

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// oddNames are in the order of their bytes, as git lists them.
var oddNames = []string{" space ", "\"quoted\"", "*", "--flag", ":(top)magic", "[a]", "a", "back\\slash", "line\nbreak", "tab\tbed", "文件"}

func TestOpenFindsTheRepositoryFromAFolderOrAWorktree(t *testing.T) {
	w := newWorld(t, `mkdir -p 'a b/c'; echo 1 >'a b/c/d'; commit; git worktree add -q ../linked`)
	root, found := Root(filepath.Join(w.dir, "a b/c"))
	w.equal([]any{root, found}, []any{w.dir, true})
	inner := must(OpenWorktree(t.Context(), filepath.Join(w.dir, "a b/c"), nil))
	w.equal([]any{inner.Root(), inner.Location()}, []any{w.dir, Location{w.dir + "/.git", w.dir + "/.git"}})
	linked := must(OpenWorktree(t.Context(), filepath.Join(w.dir, "../linked"), nil))
	w.equal(linked.Location(), Location{w.dir + "/.git/worktrees/linked", w.dir + "/.git"})

	_, err := Open(t.Context(), w.dir+"/.git")
	w.refused(err, "not-under-git")
}

func TestOpenNeverMisreadsAFolderWithALineBreak(t *testing.T) {
	w := newWorld(t, `mkdir 'a
b'`)
	if repo, err := Open(t.Context(), w.dir+"/a\nb"); err == nil {
		t.Errorf("it took %q for the folder, and %q for the repository", repo.prefix, repo.commonDir)
	}
}

func TestOddNamesAreListedAndLookedUpExactly(t *testing.T) {
	w, ctx := newWorld(t, ""), t.Context()
	w.sh(`for name; do printf %s "$name" >"./$name"; done`, oddNames...)
	repo := w.open(".")
	w.equal(must(repo.Untracked(ctx)), oddNames)

	w.sh(`git add -A`)
	w.equal(slices.Sorted(maps.Keys(must(repo.Staged(ctx, "")))), oddNames)

	w.sh(`commit`)
	entries, contents := w.tracked(repo), []string{}
	check(repo.ReadFiles(ctx, entries, 100, func(_ int, data []byte) { contents = append(contents, string(data)) }))
	w.equal(contents, oddNames)
	for i, name := range oddNames {
		w.equal(entries[i].Path, name)
		w.equal(must(repo.InCommit(ctx, "HEAD", []string{name})), map[string]Blob{name: {Regular, entries[i].Blob}})
	}
	w.equal(slices.Sorted(maps.Keys(must(repo.Log(ctx, "HEAD", "", 1))[0].Files)), oddNames)

	w.sh(`git rm -qr --cached .; echo '*' >.gitignore; echo '* text' >.gitattributes`)
	w.equal(slices.Sorted(maps.Keys(must(repo.Ignored(ctx, oddNames)))), oddNames)
	w.equal(slices.Sorted(maps.Keys(must(repo.Conversions(ctx, oddNames)))), oddNames)
}

func TestPathsAreFromTheOpenedFolder(t *testing.T) {
	w, ctx := newWorld(t, `mkdir sub; echo 1 >sub/a; echo 1 >top; commit; echo 2 >sub/a; echo 2 >top; git add -A; touch sub/new new`), t.Context()
	repo := w.open("sub")
	w.equal(slices.Sorted(maps.Keys(must(repo.Staged(ctx, "HEAD")))), []string{"../top", "a"})
	w.equal(slices.Sorted(maps.Keys(must(repo.InCommit(ctx, "HEAD", []string{"a", "top"})))), []string{"a"})
	w.equal(slices.Sorted(maps.Keys(must(repo.Log(ctx, "HEAD", "", 1))[0].Files)), []string{"a"})
	w.equal(must(repo.Untracked(ctx)), []string{"new"})
	w.equal(must(repo.Ignored(ctx, []string{"new"})), map[string]bool{})
}

func TestTheIndexGivesEachFilesModeTimeAndFlags(t *testing.T) {
	w := newWorld(t, `echo 1 >a; echo 22 >b; ln -s a c; chmod +x b; TZ=UTC touch -t 202001010000 a; commit; git update-index --skip-worktree b`)
	entries := w.tracked(w.open("."))
	a, b, c := entries[0], entries[1], entries[2]
	w.equal([]any{a.Mode, a.Stat.Size, a.Stat.Modified, a.Racy, a.Unwatched}, []any{Regular, int64(2), int64(1577836800e9), false, false})
	w.equal([]any{b.Mode, b.Stat.Size, b.Unwatched, c.Mode}, []any{Executable, int64(3), true, Link})
}

func TestReadBlobsLeavesOutWhatIsMissingOrTooLarge(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		w := newWorld(t, `rm -rf .git; git init -q --object-format=`+format)
		ids := strings.Fields(w.sh(`for text in 12345 1234 ''; do printf %s "$text" | git hash-object -w --stdin; done; echo unstored | git hash-object --stdin`))
		read := map[int]string{}
		check(w.open(".").ReadBlobs(t.Context(), []string{ids[3], ids[0], ids[1], ids[2]}, 4, func(i int, data []byte) { read[i] = string(data) }))
		w.equal(read, map[int]string{2: "1234", 3: ""})
		w.equal([]bool{IsBlobOf(ids[1], []byte("1234")), IsBlobOf(ids[1], []byte("1235"))}, []bool{true, false})
	}
}

func TestReadFilesGivesOnlyTheExactBytes(t *testing.T) {
	w := newWorld(t, `printf '* text\nfiltered filter=upper\n' >.git/attributes; git config core.attributesFile .git/attributes
		git config filter.upper.clean 'tr a-z A-Z'
		printf 'a\r\nb\r\n' >crlf; printf 'a\r\nb\n' >mixed; printf 'a\n' >lf; printf 'a\n' >filtered; commit`)
	repo, read := w.open("."), map[string]string{}
	entries := w.tracked(repo)
	check(repo.ReadFiles(t.Context(), entries, 100, func(i int, data []byte) { read[entries[i].Path] = string(data) }))
	w.equal(read, map[string]string{"crlf": "a\r\nb\r\n", "lf": "a\n"})
}

func TestConversionsMakeTheBlobThatGitWould(t *testing.T) {
	w := newWorld(t, `git config core.autocrlf true; printf 'text text\neol eol=lf\nraw -text\nlfs filter=lfs\n' >.gitattributes
		for name in text eol raw auto; do printf 'a\r\n' >$name; done; printf 'a\0\r\n' >binary`)
	names := []string{"text", "eol", "raw", "auto", "binary", "lfs"}
	conversions := must(w.open(".").Conversions(t.Context(), names))
	w.equal(conversions, map[string]Conversion{"text": LineEnds, "eol": LineEnds, "auto": AutoLineEnds, "binary": AutoLineEnds, "lfs": Filtered})
	for name, data := range map[string]string{"text": "a\r\n", "eol": "a\r\n", "raw": "a\r\n", "auto": "a\r\n", "binary": "a\x00\r\n"} {
		if blob, known := conversions[name].Apply([]byte(data), nil); !known || !IsBlobOf(w.sh(`git hash-object "$1" 2>/dev/null`, name), blob) {
			t.Errorf("%s became %q", name, blob)
		}
	}
}

func TestHeadFollowsCommitsAndCheckouts(t *testing.T) {
	w, ctx := newWorld(t, ""), t.Context()
	repo := w.open(".")
	w.equal([]string{repo.Head(ctx).Commit, repo.Head(ctx).Name()}, []string{"", "main"})
	first := w.sh(`echo 1 >a; commit; git rev-parse HEAD`)
	atFirst := repo.Head(ctx)
	w.equal(atFirst.Commit, first)

	w.sh(`echo 2 >a; echo 2 >b; commit`)
	atSecond := repo.Head(ctx)
	w.equal(len(must(repo.CheckedOutBetween(ctx, atFirst, atSecond))), 0)

	blobs := strings.Fields(w.sh(`git checkout -q HEAD^; git rev-parse HEAD:a main:a`))
	detached := repo.Head(ctx)
	w.equal([]string{detached.Branch, detached.Name()}, []string{"", first[:7]})
	w.equal(must(repo.CheckedOutBetween(ctx, atSecond, detached)), map[string]CheckedOut{"a": {From: blobs[1:], To: blobs[0]}, "b": {From: blobs[1:]}})
	w.equal([]string{repo.UnusedBranch(ctx, "main"), repo.UnusedBranch(ctx, "new")}, []string{"main-2", "new"})
}

func TestLogStopsAtACommitAndPassesOverOneThatIsGone(t *testing.T) {
	w, ctx := newWorld(t, `for n in 1 2 3; do echo $n >a; commit "commit $n"; done`), t.Context()
	repo := w.open(".")
	subjects := func(from string, limit int) (found []string) {
		for _, commit := range must(repo.Log(ctx, "HEAD", from, limit)) {
			found = append(found, commit.Subject)
		}
		return found
	}
	w.equal(subjects("HEAD~1", 9), []string{"commit 3"})
	w.equal(subjects(strings.Repeat("1", 40), 2), []string{"commit 3", "commit 2"})
	w.equal(repo.Subjects(ctx, 2), []string{"commit 3", "commit 2"})
}

func TestLocalWorkIsAllThatTheRemoteLacks(t *testing.T) {
	w := newWorld(t, `echo 1 >a; echo 1 >hidden; echo out >.gitignore; commit; git clone -q . ../clone`)
	find := func(script string) LocalWork {
		w.sh("cd ../clone; " + script)
		return must(FindLocalWork(t.Context(), w.dir+"/../clone", nil))
	}
	w.equal(find("true"), LocalWork{})
	w.equal(find(`echo 2 >a; git update-index --assume-unchanged hidden; touch new out`),
		LocalWork{Changed: []string{"a", "hidden"}, Untracked: []string{"new"}, Ignored: []string{"out"}})
	w.equal(find(`git -c user.name=Test -c user.email=test@example.com stash -q`).InRepository, true)
}
