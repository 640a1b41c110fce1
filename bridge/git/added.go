package git

import (
	"context"
	"errors"
	"io/fs"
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

// ErrMissing refuses a repository that has been moved or removed.
func ErrMissing(dir string) error {
	return refusal.Coded(refusal.ErrConflict, "repository-missing", "the task's repository is no longer at %s; move it back", dir)
}

// Objects runs nothing. It still works once the working tree that the location was taken from has been removed.
func (l Location) Objects(env []string) (Objects, error) {
	for _, dir := range []string{l.GitDir, l.CommonDir} {
		if _, err := os.Stat(filepath.Join(dir, "HEAD")); err == nil {
			git := withoutHooks(dir, env)
			git.options = append(git.options, "--git-dir=.")
			return Objects{git}, nil
		}
	}
	return Objects{}, ErrMissing(l.CommonDir)
}

// Added is a worktree that Easel adds to a repository. Git knows it by a name that no other has, so it can be removed
// without a prune, which would touch those of other programs.
type Added struct {
	Location
	Name, Root string
}

// gitDir is the worktree's own folder in the repository; see gitrepository-layout(5).
func (a Added) gitDir() string { return filepath.Join(a.CommonDir, "worktrees", a.Name) }

// modules has the repositories of the submodules that were initialised in the worktree.
func (a Added) modules() string { return filepath.Join(a.gitDir(), "modules") }

// keptModules is where those are while git does not know the worktree.
func (a Added) keptModules() string { return filepath.Join(a.CommonDir, a.Name+"-modules") }

// HasModules reports whether a submodule has been initialised in the worktree. It runs nothing.
func (a Added) HasModules() bool {
	_, err := os.Lstat(a.modules())
	return err == nil
}

// Exists reports whether the worktree's folder is there, and still leads to its repository. It runs nothing.
func (a Added) Exists() bool {
	line, _ := os.ReadFile(filepath.Join(a.Root, ".git")) // without it, the path below is the worktree's own
	path := strings.TrimPrefix(strings.TrimSpace(string(line)), "gitdir: ")
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.Root, path)
	}
	named, namedErr := os.Stat(path)
	own, ownErr := os.Stat(a.gitDir())
	return namedErr == nil && ownErr == nil && os.SameFile(named, own)
}

// Open opens a worktree that exists.
func (a Added) Open(ctx context.Context, env []string) (Worktree, error) {
	return OpenWorktreeOf(ctx, a.gitDir(), a.Root, env)
}

// Add makes a state again at the root, where nothing may be. The worktree is locked, so that git keeps it while its disk
// is away. It is on the state's branch if that is still at the same commit and is checked out nowhere else.
func (a Added) Add(ctx context.Context, state State, env []string) (Worktree, error) {
	objects, err := a.Objects(env)
	if err != nil {
		return Worktree{}, err
	}
	named := filepath.Join(filepath.Dir(a.Root), a.Name) // git names a worktree after the folder that it is made in
	if err := errors.Join(a.Forget(), os.RemoveAll(named)); err != nil {
		return Worktree{}, err
	}
	isOnBranch, err := objects.isFreeAt(ctx, state.Branch, state.Head)
	if err != nil {
		return Worktree{}, err
	}
	start := []string{"--detach", "--", named, state.Head}
	if isOnBranch {
		start = []string{"--", named, state.Branch}
	}
	if err := objects.git.do(ctx, append([]string{"worktree", "add", "--quiet", "--no-checkout", "--lock"}, start...)...); err != nil {
		return Worktree{}, err
	}
	if err := objects.git.do(ctx, "worktree", "move", "--force", "--force", "--", named, a.Root); err != nil {
		return Worktree{}, err
	}
	if err := renameIfThere(a.keptModules(), a.modules()); err != nil {
		return Worktree{}, err
	}
	added, err := a.Open(ctx, env)
	if err != nil {
		return Worktree{}, err
	}
	return added, added.checkOut(ctx, state)
}

// isFreeAt reports whether a branch is at a commit, and is checked out nowhere.
func (o Objects) isFreeAt(ctx context.Context, branch, commit string) (bool, error) {
	if branch == "" {
		return false, nil
	}
	found, err := o.git.line(ctx, "", "for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", "refs/heads/"+branch)
	return found == "refs/heads/"+branch+" "+commit, err
}

// Forget removes what git knows of the worktree, whose folder must be gone. Its submodules' repositories wait for the next Add.
func (a Added) Forget() error {
	if err := renameIfThere(a.modules(), a.keptModules()); err != nil {
		return err
	}
	return os.RemoveAll(a.gitDir())
}

// Remove is Forget for good.
func (a Added) Remove() error {
	return errors.Join(os.RemoveAll(a.gitDir()), os.RemoveAll(a.keptModules()))
}

func renameIfThere(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
