package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// world is a new repository in a scratch folder, which has room beside it.
type world struct {
	*testing.T
	dir string
}

const shellPrelude = `commit() { git add -A && git commit -qm "${1:-commit}"; }
hook() { printf '#!/bin/sh\n%s\n' "$2" >".git/hooks/$1"; chmod +x ".git/hooks/$1"; }
`

// newWorld runs a shell script in a repository that has no commit yet.
func newWorld(t *testing.T, script string) world {
	t.Helper()
	w := world{t, filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "project")}
	check(os.Mkdir(w.dir, 0o755))
	w.sh(`git init -q -b main --template=; mkdir .git/hooks; printf '[user]\nname=Test\nemail=test@example.com\n' >>.git/config` + "\n" + script)
	return w
}

func (w world) sh(script string, args ...string) string {
	w.Helper()
	cmd := exec.Command("/bin/sh", append([]string{"-ec", shellPrelude + script, "sh"}, args...)...)
	cmd.Dir = w.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (w world) open(folder string) *Repo {
	return must(Open(w.Context(), filepath.Join(w.dir, folder)))
}

func (w world) worktree() Worktree { return must(OpenWorktree(w.Context(), w.dir, nil)) }

func (w world) snapshot() State {
	state, _, err := w.worktree().Snapshot(w.Context())
	check(err)
	return state
}

func (w world) tracked(repo *Repo) (entries []Entry) {
	check(repo.Tracked(w.Context(), func(entry Entry) { entries = append(entries, entry) }))
	return entries
}

func (w world) equal(got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Difference{})); diff != "" {
		w.Errorf("(-want +got)\n%s", diff)
	}
}

func (w world) refused(err error, code string) {
	w.Helper()
	if refusal.CodeOf(err) != code {
		w.Errorf("got %v, want the refusal %s", err, code)
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
