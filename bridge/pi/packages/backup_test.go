package packages

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/rpc"
)

// sh runs a script in a folder, and returns what it prints.
func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestABackupKeepsExactlyWhatPiDestroys(t *testing.T) {
	const (
		update = "git fetch -q; git reset -q --hard @{upstream}; git clean -qfdx"
		remove = `rm -rf "$PWD"`
		files  = "grep -r . . | sort"
	)
	for name, test := range map[string]struct{ work, change, check, want string }{
		"an untouched clone":   {"mkdir node_modules; touch node_modules/a package-lock.json", update, "", ""},
		"nothing is destroyed": {"echo 1 >index.js; git commit -qam mine; echo 2 >new", "true", "", ""},
		"changed, new and ignored files": {
			"echo 1 >index.js; mkdir -p 'a b' data/deep; echo 2 >'a b/new'; echo 3 >data/deep/db; rm .gitignore; git checkout -q .gitignore", update,
			files, "./a b/new:2\n./data/deep/db:3\n./index.js:1",
		},
		"an edit hidden from git": {"git update-index --assume-unchanged index.js; echo 1 >index.js", remove, files, "./index.js:1"},
		"Easel's own build":       {"mkdir bin; echo 1 >bin/pi-easel; echo 2 >notes", update, files, "./notes:2"},
		"a link":                  {"ln -s /nowhere link", update, "readlink link", "/nowhere"},
		"a commit":                {"echo 1 >index.js; git commit -qam mine", update, "git show HEAD:index.js", "1"},
		"a branch":                {"git switch -qc mine; echo 1 >index.js; git commit -qam mine; git switch -q -", remove, "git show mine:index.js", "1"},
		"a stash":                 {"echo 1 >index.js; git stash -q", remove, "git show stash:index.js", "1"},
		"a staged change":         {"echo 1 >index.js; git add .; echo 2 >index.js", update, "git show :index.js; cat index.js", "1\n2"},
		"no clone any more":       {"rm -rf .git .gitignore", remove, files, "./index.js:0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			sh(t, dir, `git init -q remote; cd remote; echo 0 >index.js; echo data >.gitignore; git add .; git commit -qm first
				git clone -q . ../clone; git commit -q --allow-empty -m second`)
			clone, backups := filepath.Join(dir, "clone"), filepath.Join(dir, "backups")
			sh(t, clone, test.work)
			saved, err := backUp(t.Context(), Package{InstalledPackage: rpc.InstalledPackage{Path: clone}, IsEasel: name == "Easel's own build"}, backups, nil)
			if err != nil {
				t.Fatal(err)
			}
			sh(t, clone, test.change)
			kept := saved.keepWhatIsLost()
			if test.check == "" {
				if left := sh(t, backups, "ls -A"); kept+left != "" {
					t.Errorf("kept %q, and left %q", kept, left)
				}
			} else if got := sh(t, filepath.Join(backups, filepath.Base(kept)), test.check); got != test.want {
				t.Errorf("%q, want %q", got, test.want)
			}
		})
	}
}
