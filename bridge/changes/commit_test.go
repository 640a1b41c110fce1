package changes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

const identity = "git config user.name User && git config user.email user@example.com\n"

// newRepository has the files a and b, with the numbers 1 to 20, and then runs a script.
func newRepository(t *testing.T, script string) *project {
	t.Helper()
	return newProject(t, "seq 20 >a; seq 20 >b; repo\n"+identity+script)
}

// hook is a script that installs one.
func hook(name, body string) string {
	return fmt.Sprintf("mkdir -p .git/hooks; cat >.git/hooks/%s <<'END'\n#!/bin/sh\n%s\nEND\nchmod +x .git/hooks/%[1]s\n", name, body)
}

// edits prints the changed lines of the last commit, of the index and of the working tree, as three lines.
const edits = `lines() { grep -E '^([-+][^-+]|(new|deleted|old) )' | tr -d '\r' | tr '\n' ' '; echo; }
git show --format= --no-renames | lines; git diff --cached --no-renames | lines; git diff | lines`

func (p *project) commit(request CommitRequest) Committed {
	p.Helper()
	if request.Message == "" {
		request.Message = "message"
	}
	committed, err := p.session().Commits.Commit(p.Context(), request)
	if err != nil || committed.IndexFailure != "" {
		p.Fatal(err, committed.IndexFailure)
	}
	return committed
}

// wantRefusal also checks that HEAD, the branches and the index are as they were.
func (p *project) wantRefusal(request CommitRequest, code, text string) {
	p.Helper()
	const state = "cat .git/HEAD; git for-each-ref; cksum .git/index; ls .git | grep -v COMMIT_EDITMSG"
	before := p.sh(state)
	_, err := p.session().Commits.Commit(p.Context(), request)
	if refusal.CodeOf(err) != code || !strings.Contains(fmt.Sprint(err), text) {
		p.Fatalf("got %v (%s), want %s with %q", err, refusal.CodeOf(err), code, text)
	}
	p.wantOutput(state, before)
}

func (p *project) wantEdits(committed, staged, unstaged string) {
	p.Helper()
	got := strings.Split(strings.TrimSuffix(p.sh(edits), "\n"), "\n")
	for i := range got {
		got[i] = strings.TrimSpace(got[i])
	}
	if diff := cmp.Diff([]string{committed, staged, unstaged}, got); diff != "" {
		p.Fatalf("committed, staged and unstaged (-want +got):\n%s", diff)
	}
}

func TestACommitHasTheSessionsChangesAndNothingElse(t *testing.T) {
	const addFormatted = `for f in $(git diff --cached --name-only); do sed -i s/ugly/pretty/ $f; git add $f; done`
	for _, test := range []struct {
		name, before, after         string
		turns                       []string
		committed, staged, unstaged string
		skipped                     []string
	}{
		{name: "beside edits of another file", before: "sed -i s/^1$/staged/ b; git add b; sed -i s/^9$/mine/ b; echo x >untracked",
			turns: []string{"sed -i s/^5$/five/ a"}, committed: "-5 +five", staged: "-1 +staged", unstaged: "-9 +mine"},
		{name: "beside edits of the same file", before: "sed -i s/^1$/staged/ a; git add a; sed -i s/^9$/mine/ a",
			turns: []string{"sed -i s/^5$/five/ a"}, after: "sed -i s/^6$/later/ a",
			committed: "-5 +five", staged: "-1 +staged", unstaged: "-6 +later -9 +mine"},
		{name: "with everything staged", turns: []string{"sed -i s/^5$/five/ a"}, after: "sed -i s/^9$/mine/ a; git add a",
			committed: "-5 +five", staged: "-9 +mine"},
		{name: "over two turns with an edit between", turns: []string{"sed -i s/^5$/five/ a; git add a", "user: sed -i s/^9$/mine/ a", "sed -i s/five/FIVE/ a"},
			committed: "-5 +FIVE", unstaged: "-9 +mine"},
		{name: "new, deleted and executable", turns: []string{"echo n >new; git rm -q b; chmod +x a"}, before: "echo b >b; commit",
			committed: "old mode 100644 new mode 100755 deleted file mode 100644 -b new file mode 100644 +n"},
		{name: "without the user's mode", before: "chmod +x a", turns: []string{"sed -i s/^5$/five/ a"},
			committed: "-5 +five", unstaged: "old mode 100644 new mode 100755"},
		{name: "renamed with the user's edit in it", before: "printf 'x\\ny\\nz\\n' >c; commit; sed -i s/x/mine/ c", turns: []string{"mv c d"},
			committed: "deleted file mode 100644 -x -y -z new file mode 100644 +x +y +z", unstaged: "-x +mine"},
		{name: "on the user's own line", before: "sed -i s/^5$/mine/ a", turns: []string{"sed -i s/mine/both/ a; echo n >>b"},
			committed: "+n", unstaged: "-5 +both", skipped: []string{"a mixed"}},
		{name: "edited by the user afterwards", turns: []string{"sed -i s/^5$/five/ a; echo n >>b"}, after: "sed -i s/five/mine/ a",
			committed: "+n", unstaged: "-5 +mine", skipped: []string{"a mixed"}},
		{name: "in the user's untracked file", before: "echo mine >c", turns: []string{"echo more >>c; echo n >>b"},
			committed: "+n", skipped: []string{"c mixed"}},
		{name: "ignored, and in another repository", before: "echo .env >.gitignore; commit; mkdir in; (cd in; echo 1 >f; repo)",
			turns: []string{".env: echo secret >.env", "echo 2 >in/f; echo n >>b"}, committed: "+n", skipped: []string{".env ignored", "in/f other-repository"}},
		{name: "after a commit in the terminal", turns: []string{"sed -i s/^5$/five/ a", "user: commit; sed -i s/^9$/mine/ a", "sed -i s/five/FIVE/ a"},
			committed: "-five +FIVE", unstaged: "-9 +mine"},
		{name: "with CRLF on disk only", before: "git config core.autocrlf true; rm a b; git checkout -q .; sed -i s/^9/mine/ a",
			turns: []string{"sed -i s/^5/five/ a b"}, committed: "-5 +five -5 +five", unstaged: "-9 +mine"},
		{name: "with CRLF in the repository", before: "sed -i 's/$/\\r/' a; commit; git config core.autocrlf true; sed -i s/^9/mine/ a",
			turns: []string{"sed -i s/^5/five/ a"}, committed: "-5 +five", unstaged: "-9 +mine"},
		{name: "through a filter", before: "git config filter.up.clean 'tr a-z A-Z'; echo 'c filter=up' >.gitattributes; echo one >c; commit",
			turns: []string{"c: echo two >>c"}, committed: "+TWO"},
		{name: "with odd names", turns: []string{"echo 1 >./-n; echo 2 >':(x) é*'; echo 3 >'new\nline'"},
			committed: "new file mode 100644 +1 new file mode 100644 +2 new file mode 100644 +3"},
		{name: "on a detached HEAD", before: "git checkout -q --detach", turns: []string{"echo n >>b"}, committed: "+n"},
		{name: "with a hook that reformats", before: hook("pre-commit", addFormatted), turns: []string{"echo ugly >>b"}, committed: "+pretty"},
		{name: "with a hook that adds the user's edits", before: hook("pre-commit", addFormatted) + "sed -i s/^1$/staged/ a; git add a; sed -i s/^9$/mine/ a",
			turns: []string{"sed -i s/^5$/ugly/ a"}, committed: "-5 +pretty", staged: "-1 +staged", unstaged: "-9 +mine"},
		{name: "with a hook that adds everything", before: hook("pre-commit", "echo made >generated; git add -A") + "echo mine >>a; echo secret >untracked",
			turns: []string{"echo n >>b"}, committed: "+n new file mode 100644 +made", unstaged: "+mine"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			p := newRepository(t, test.before)
			for _, script := range test.turns {
				if users, isUsers := strings.CutPrefix(script, "user: "); isUsers {
					p.sh(users)
				} else {
					p.turn(script)
				}
			}
			p.sh(test.after)
			files := p.tree(false)
			committed := p.commit(CommitRequest{Message: "--amend\n\n# body"})
			p.wantOutput("git log -1 --format='%H %an %B'", committed.Commit+" User --amend\n\n# body\n\n")
			p.wantEdits(test.committed, test.staged, test.unstaged)
			p.wantSkipped(Undone{Skipped: committed.Skipped}, test.skipped...)
			if !strings.Contains(test.name, "hook") {
				p.wantTree(files)
			}
			p.wantRefusal(CommitRequest{Message: "again"}, "nothing-to-commit", "")
		})
	}
}

func TestARefusedCommitLeavesTheRepositoryAsItWas(t *testing.T) {
	for _, test := range []struct{ name, script, branch, code, text string }{
		{"a hook fails", hook("pre-commit", "git add -A; echo 'lint: 2 problems'; exit 1"), "topic", "commit-failed", "lint: 2 problems"},
		{"on a detached HEAD", hook("commit-msg", "echo no >&2; exit 1") + "git checkout -q --detach", "topic", "commit-failed", "no"},
		{"no identity", "git config --remove-section user; git config user.useConfigOnly true", "", "git-identity", "user.email"},
		{"signing wants a terminal", hook("ask", "read -r phrase </dev/tty") + "git config commit.gpgSign true; git config gpg.program .git/hooks/ask",
			"", "commit-failed", "failed to sign"},
		{"a merge", "git rev-parse HEAD >.git/MERGE_HEAD", "", "git-unfinished", "merge"},
		{"a held lock", "touch .git/index.lock", "", "git-locked", "index.lock"},
		{"a branch that exists", "git branch topic", "topic", "branch-exists", "topic"},
		{"a branch like a flag", "", "-f", "branch-invalid", "-f"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			p := newRepository(t, "echo staged >>b; git add b")
			p.turn("echo n >>a")
			p.sh(test.script)
			p.wantRefusal(CommitRequest{Message: "m", Branch: test.branch}, test.code, test.text)
		})
	}
}

func TestWhatAFailingFormatterWroteGoesInWithTheNextTry(t *testing.T) {
	p := newRepository(t, hook("pre-commit", "! grep -q ugly a || { sed -i s/ugly/pretty/ a; exit 1; }"))
	p.turn("echo ugly >>a")
	p.wantRefusal(CommitRequest{Message: "m"}, "commit-failed", "")
	p.turn("echo more >>a")
	p.commit(CommitRequest{})
	p.wantEdits("+pretty +more", "", "")
}

func TestAFirstCommitFromASubfolderOnANewBranch(t *testing.T) {
	p := newProject(t, "git init -q; "+identity+"mkdir app; echo staged >top; git add top; echo mine >app/mine")
	p.dir = filepath.Join(p.dir, "app")
	turn := p.turn("echo n >new")
	if committed := p.commit(CommitRequest{Branch: "first"}); !cmp.Equal(committed.Files, []string{"new"}) {
		t.Errorf("committed %v", committed.Files)
	}
	p.wantOutput("git branch --show-current; git ls-tree -r --name-only --full-tree HEAD; git status --porcelain", "first\napp/new\nA  top\n?? app/mine\n")
	if p.review(turn).Commit == nil {
		t.Error("the turn does not say that it is committed")
	}

	p.sh("seq 9 >new; git commit -qm more new; sed -i s/1/mine/ new")
	p.turn("sed -i s/9/nine/ new")
	p.commit(CommitRequest{Branch: "second"})
	p.wantEdits("-9 +nine", "new file mode 100644 +staged", "-1 +mine")
	p.wantOutput("git rev-parse --abbrev-ref @{-1}", "first\n")
}

func TestThePreviewIsWhatGoesIn(t *testing.T) {
	p := newRepository(t, "sed -i s/^9$/mine/ a; echo mine >c")
	turn := p.turn("sed -i 's/^1$/one/; s/^20$/twenty/' a; echo n >>b; echo n >>c")
	p.undo(UndoRequest{Scope: turn, Hunks: []Hunk{{File: "a", Index: 0}}})
	preview := func(whole ...string) CommitPreview {
		preview, err := p.session().Commits.Preview(t.Context(), whole)
		if err != nil {
			t.Fatal(err)
		}
		return preview
	}
	before := p.tree(true)
	stale, shown := preview(), preview("c")
	if diff := cmp.Diff(before, p.tree(true)); diff != "" {
		t.Errorf("a preview wrote in the repository:\n%s", diff)
	}
	if len(stale.Files) != 2 || len(shown.Files) != 3 || !strings.HasSuffix(shown.Files[0].Patch, "@@ -17,4 +17,4 @@\n 17\n 18\n 19\n-20\n+twenty\n") {
		t.Fatalf("the preview is %+v", shown.Files)
	}
	request := CommitRequest{Message: "m", CommitFiles: CommitFiles{Files: []string{"a", "c"}, Whole: []string{"c"}}, Expect: stale.Digest}
	p.wantRefusal(request, "commit-changed", "")
	request.Expect = shown.Digest
	p.commit(request)
	p.wantEdits("-20 +twenty new file mode 100644 +mine +n", "", "-9 +mine +n")
}

func TestTurnsSayWhichCommitHasThem(t *testing.T) {
	p := newRepository(t, "")
	first, second := p.turn("sed -i s/^5$/five/ a"), p.turn("sed -i s/five/FIVE/ a; echo n >>b")
	third := p.turn("echo n >c")
	wantCommits := func(want ...string) {
		t.Helper()
		var got []string
		for _, turn := range p.session().Reviews.Turns(t.Context()) {
			if got = append(got, "none"); turn.Commit != nil {
				got[len(got)-1] = fmt.Sprint(turn.Commit.Subject, " ", turn.Commit.Partly)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("commits (-want +got):\n%s", diff)
		}
	}
	p.commit(CommitRequest{Message: "ours", CommitFiles: CommitFiles{Files: []string{"a"}}})
	wantCommits("ours false", "ours true", "none")
	for _, scope := range []Scope{first, second, third, {}} {
		if p.review(scope).HeadMoved {
			t.Errorf("%v warns of another commit", scope)
		}
	}
	p.sh("sed -i s/^1$/mine/ b; git commit -qm theirs b")
	wantCommits("ours false", "theirs false", "none")
	if !p.review(third).HeadMoved {
		t.Error("somebody else's commit gives no warning")
	}
	p.sh("git reset -q HEAD~2")
	wantCommits("none", "none", "none")
	p.commit(CommitRequest{})
	p.wantEdits("-5 +FIVE +n new file mode 100644 +n", "", "-1 +mine")
}

func TestStoppingACommitEndsItsHook(t *testing.T) {
	p := newRepository(t, hook("pre-commit", "touch ../began; sleep 600"))
	p.turn("echo n >>a")
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(time.Millisecond) {
			if _, err := os.Stat(filepath.Join(p.dir, "../began")); err == nil {
				break
			}
		}
		if _, err := p.session().Commits.Commit(t.Context(), CommitRequest{Message: "second click"}); refusal.CodeOf(err) != "commit-running" {
			t.Errorf("a second commit gave %v", err)
		}
		p.session().Commits.Stop()
	}()
	p.wantRefusal(CommitRequest{Message: "m", Branch: "topic"}, "commit-stopped", "")
}

func TestUncommittedHasAllThatDiffersFromHead(t *testing.T) {
	p := newRepository(t, `for f in gone moved same crlf sparse filtered; do seq 3 | sed s/^/$f/ >$f; done
		echo ignored >.gitignore; printf 'crlf eol=crlf\nfiltered filter=trap\n' >.gitattributes; commit
		echo staged >>a; git add a; echo more >>a; echo staged >>b; git add b; git show HEAD:b >b
		rm gone; mv moved here; echo n >new; echo n >ignored; touch same; sed -i 's/$/\r/' crlf
		git update-index --skip-worktree sparse; rm sparse; git config filter.trap.clean 'touch ran; cat'`)
	before := p.tree(true)
	review, err := p.session().WorkDir.Uncommitted(t.Context())
	var got []string
	for _, file := range review.Files {
		got = append(got, fmt.Sprintf("%s %s +%d -%d", file.Status, file.File, file.Additions, file.Deletions))
	}
	want := []string{"modified a +2 -0", "deleted gone +0 -3", "renamed here +0 -0", "added new +1 -0"}
	if diff := cmp.Diff(want, got) + cmp.Diff(before, p.tree(true)); diff != "" || err != nil {
		t.Fatal(diff, err)
	}
	p.wantOutput("ls ran 2>/dev/null || echo no filter ran", "no filter ran\n")
	if data, err := p.session().WorkDir.UncommittedContent(t.Context(), "a", review.Files[0].Before.Revision, "a"); string(data) != p.sh("seq 20") {
		t.Errorf("HEAD's side is %q: %v", data, err)
	}
}
