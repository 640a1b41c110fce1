package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Location is where a repository keeps its own files. The two differ for a working tree that git has added to it.
type Location struct {
	GitDir    string `json:"gitDir"`
	CommonDir string `json:"commonDir"`
}

// Repository adds worktrees and removes them. It never prunes, which would touch those of other programs.
type Repository struct{ Objects }

// Open runs nothing. It still works once the working tree that the location was taken from has been removed.
func (l Location) Open(env []string) (Repository, error) {
	for _, dir := range []string{l.GitDir, l.CommonDir} {
		if _, err := os.Stat(filepath.Join(dir, "HEAD")); err == nil {
			git := withoutHooks(dir, env)
			git.options = append(git.options, "--git-dir=.")
			return Repository{Objects{git}}, nil
		}
	}
	return Repository{}, ErrMissing(l.CommonDir)
}

// ErrMissing refuses a repository that has been moved or removed.
func ErrMissing(dir string) error {
	return refusal.Coded(refusal.ErrConflict, "repository-missing", "the task's repository is no longer at %s; move it back", dir)
}

// AddWorktree makes a state again in a new folder. The worktree is locked, so that git keeps it while its disk is away.
// It is on the state's branch if that is still at the same commit and is checked out nowhere else. Otherwise it is detached.
func (r Repository) AddWorktree(ctx context.Context, dir string, state State) (Worktree, error) {
	isOnBranch, err := r.isFreeAt(ctx, state.Branch, state.Head)
	if err != nil {
		return Worktree{}, err
	}
	start := []string{"--detach", "--", dir, state.Head}
	if isOnBranch {
		start = []string{"--", dir, state.Branch}
	}
	if err := r.git.do(ctx, append([]string{"worktree", "add", "--quiet", "--no-checkout", "--lock"}, start...)...); err != nil {
		return Worktree{}, err
	}
	added, err := OpenWorktree(ctx, dir, r.git.env)
	if err != nil {
		return Worktree{}, err
	}
	return added, added.checkOut(ctx, state)
}

// isFreeAt reports whether a branch is at a commit, and is checked out nowhere.
func (r Repository) isFreeAt(ctx context.Context, branch, commit string) (bool, error) {
	if branch == "" {
		return false, nil
	}
	found, err := r.git.line(ctx, "", "for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", "refs/heads/"+branch)
	return found == "refs/heads/"+branch+" "+commit, err
}

// ForgetWorktree removes what git knows of a worktree whose folder is gone.
func (r Repository) ForgetWorktree(ctx context.Context, dir string) {
	if _, err := os.Lstat(dir); err != nil {
		_ = r.git.do(ctx, "worktree", "remove", "--force", "--force", "--", dir) // git may never have known it
	}
}

// IsAddedWorktree reports whether a folder and a repository still name each other as they did when git added the
// worktree. It runs nothing.
func IsAddedWorktree(dir string) bool {
	link := filepath.Join(dir, ".git")
	own, ownErr := os.Stat(link)
	named, namedErr := os.Stat(pathIn(filepath.Join(pathIn(link, "gitdir: "), "gitdir"), ""))
	return ownErr == nil && namedErr == nil && os.SameFile(own, named)
}

// pathIn reads a file whose one line is a path, after a label.
func pathIn(file, label string) string {
	line, _ := os.ReadFile(file) // the result is then the file's folder, which is not what the caller looks for
	path := strings.TrimPrefix(strings.TrimSpace(string(line)), label)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}
