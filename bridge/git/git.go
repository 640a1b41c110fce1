// Package git works on a repository with the git command.
//
// A [Repo] uses only commands that write nothing and convert nothing, so git runs no program that a repository configures:
// no filter, hook, diff driver or file monitor. For that reason it never runs git status, which filters a file to compare it.
// A [Committer] and a [Worktree] are for what the user has asked for, and run git as the user would.
package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Repo is a folder in a repository's working tree. Paths are from that folder, with slashes.
type Repo struct {
	runner

	// root is the top of the working tree, and prefix the folder's path from there.
	root, prefix string
	// gitDir is the working tree's own, and commonDir the one that it shares with the repository's other worktrees.
	gitDir, commonDir         string
	index, exclude, preCommit string
	head                      atomic.Pointer[Head] // as last read
}

// Root finds the folder, at or above dir, that has a .git. It runs nothing.
func Root(dir string) (root string, found bool) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return dir, true
	}
	if parent := filepath.Dir(dir); parent != dir {
		return Root(parent)
	}
	return "", false
}

// Open fails, with a message for the user, if git is missing or does not take dir for part of a working tree.
func Open(ctx context.Context, dir string) (*Repo, error) { return open(ctx, readOnly(dir)) }

func open(ctx context.Context, git runner) (*Repo, error) {
	r, dir := &Repo{runner: git}, git.dir
	output, err := r.output(ctx, nil, "rev-parse", "--is-inside-work-tree", "--git-dir", "--git-path", "index", "--git-path", "info/exclude",
		"--git-path", "hooks/pre-commit", "--show-cdup", "--show-prefix", "--git-common-dir")
	lines := strings.Split(output, "\n")
	switch {
	case err != nil && strings.Contains(err.Error(), "safe.directory"):
		return nil, refusal.Coded(refusal.ErrConflict, "git-unsafe", "git refuses %s, since it belongs to another user; if you trust it, add it to safe.directory in git's global configuration", dir)
	case err != nil:
		return nil, err
	case len(lines) < 8 || lines[0] != "true":
		return nil, refusal.Coded(refusal.ErrConflict, "not-under-git", "git does not take %s for part of a working tree", dir)
	case len(lines) > 9: // git has no way to print these paths with another separator
		return nil, fmt.Errorf("the path %q, or its repository's, has a line break", dir)
	}
	r.gitDir, r.index, r.exclude = r.abs(lines[1]), r.abs(lines[2]), r.abs(lines[3])
	r.preCommit, r.root, r.prefix, r.commonDir = r.abs(lines[4]), r.abs(lines[5]), lines[6], r.abs(lines[7])
	return r, nil
}

func (r *Repo) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.dir, path)
}

// ExcludeFiles names the files of ignore rules that are in no working tree, weakest first. They need not exist.
func (r *Repo) ExcludeFiles(ctx context.Context) []string {
	home, _ := os.UserHomeDir() // without one, there is no such file
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	configured, _ := r.output(ctx, nil, "config", "--path", "--get", "core.excludesFile") // it fails if that is not set
	return []string{r.abs(cmp.Or(strings.TrimSpace(configured), usual)), r.exclude}
}

// stampOf changes whenever one of the files does.
func stampOf(paths ...string) (stamp string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
		stamp += ";"
	}
	return stamp
}
