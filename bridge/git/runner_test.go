package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailureNamesTheCommandAndWhatGitSaid(t *testing.T) {
	w := newWorld(t, "")
	git := readOnly(w.dir)
	for _, args := range [][]string{{"cat-file", "-p", "nothing"}, {"-c", "a.b=c", "cat-file", "-p", "nothing"}} {
		if err := git.do(t.Context(), args...); err == nil || !strings.HasPrefix(err.Error(), "git cat-file: ") || !strings.Contains(err.Error(), "nothing") || foundNothing(err) {
			t.Errorf("%q: got %v", args, err)
		}
	}
	if err := git.do(t.Context(), "config", "--get", "not.set"); !foundNothing(err) {
		t.Errorf("a silent status 1 gave %v", err)
	}
	if err := git.do(t.Context(), "cat-file", "-p", strings.Repeat("x", 3000)); err == nil || len(err.Error()) > 1100 {
		t.Errorf("a long complaint gave %v", err)
	}
}

func TestCancellingEndsACommandAndGivesTheCause(t *testing.T) {
	w := newWorld(t, `git config alias.hang '!echo started; while echo; do sleep 1; done'`)
	for _, git := range []runner{readOnly(w.dir), asUser(w.dir, nil)} {
		ctx, cancel := context.WithCancelCause(t.Context())
		cause := errors.New("stopped")
		err := git.run(ctx, nil, []string{"hang"}, func(stdout *bufio.Reader) error {
			_, _ = stdout.ReadString('\n')
			cancel(cause)
			_, err := io.ReadAll(stdout)
			return err
		})
		if !errors.Is(err, cause) {
			t.Errorf("got %v", err)
		}
	}
}

func TestVariablesOfAnotherRepositoryAreDropped(t *testing.T) {
	w := newWorld(t, `echo 1 >a; commit; git init -q ../other; git config alias.show-env '!echo "$MINE,$GPG_TTY,$GIT_TERMINAL_PROMPT,$GIT_SSH"'`)
	for name, value := range map[string]string{
		"GIT_DIR": w.dir + "/../other/.git", "GIT_INDEX_FILE": w.dir + "/../index", "GPG_TTY": "/dev/tty", "GIT_SSH": "my-ssh", "MINE": "sidecar",
	} {
		t.Setenv(name, value)
	}
	for _, git := range []runner{readOnly(w.dir), asUser(w.dir, nil), asUser(w.dir, os.Environ())} {
		w.equal(must(git.fields(t.Context(), nil, "ls-files", "-z")), []string{"a"})
	}
	terminal := append(os.Environ(), "MINE=terminal")
	w.equal(must(asUser(w.dir, terminal).line(t.Context(), "", "show-env")), "terminal,,0,my-ssh")
	w.equal(must(asUser(w.dir, nil).line(t.Context(), "", "show-env")), "sidecar,,0,my-ssh")
}

func TestAMissingGitIsExplainedAndIsUsedOnceInstalled(t *testing.T) {
	w := newWorld(t, `echo 1 >a; commit`)
	opened, realGit, bin := w.open("."), must(exec.LookPath("git")), t.TempDir()
	t.Setenv("PATH", bin)
	_, openErr := Open(t.Context(), w.dir)
	_, listErr := opened.Untracked(t.Context())
	_, describeErr := Describe(t.Context())
	for _, err := range []error{openErr, listErr, describeErr} {
		if err == nil || !strings.HasPrefix(err.Error(), "git is missing; ") {
			t.Errorf("got %v", err)
		}
	}

	check(os.Symlink(realGit, filepath.Join(bin, "git")))
	w.equal(len(w.tracked(w.open("."))), 1)
	if found := must(Describe(t.Context())); !strings.HasPrefix(found, bin+"/git, git version ") {
		t.Errorf("got %s", found)
	}
}

func TestEachSystemIsToldHowToGetGit(t *testing.T) {
	for goos, want := range map[string]string{"darwin": "xcode-select --install", "windows": "git-scm.com", "linux": "git-scm.com"} {
		if err := errNotInstalled(goos); !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", goos, err)
		}
	}
}
