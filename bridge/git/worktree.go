package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Worktree is a whole working tree, whose state can be recorded and made again elsewhere. Its paths are from its top.
// Git runs the repository's filters for it, as those decide what the files hold, but none of its hooks.
type Worktree struct {
	Objects
	// Repo reads the same working tree.
	Repo *Repo
}

// OpenWorktree opens the working tree that a folder is in. A nil environment is the sidecar's own.
func OpenWorktree(ctx context.Context, dir string, env []string) (Worktree, error) {
	repo, err := Open(ctx, dir)
	if err != nil {
		return Worktree{}, err
	}
	repo.dir, repo.prefix = repo.root, ""
	return Worktree{Objects{withoutHooks(repo.root, env)}, repo}, nil
}

// OpenWorktreeOf opens a working tree whose repository is known. It passes over the .git in the folder, by which whoever
// can write there could have git run a program.
func OpenWorktreeOf(ctx context.Context, gitDir, root string, env []string) (Worktree, error) {
	reader, git := readOnly(root), withoutHooks(root, env)
	pinned := []string{"--git-dir=" + gitDir, "--work-tree=" + root}
	reader.options, git.options = append(reader.options, pinned...), append(git.options, pinned...)
	repo, err := open(ctx, reader)
	return Worktree{Objects{git}, repo}, err
}

func withoutHooks(dir string, env []string) runner {
	git := asUser(dir, env)
	for _, setting := range []string{
		"core.hooksPath=" + os.DevNull, "core.fsmonitor=", "core.safecrlf=false", "core.splitIndex=false", "submodule.recurse=false",
		"gc.auto=0", "maintenance.auto=false", "checkout.workers=0",
	} {
		git.options = append(git.options, "-c", setting)
	}
	return git
}

// Root is the top of the working tree.
func (w Worktree) Root() string { return w.Repo.root }

// Location is where the repository that a working tree belongs to keeps its own files.
func (w Worktree) Location() Location { return Location{w.Repo.gitDir, w.Repo.commonDir} }

// ReadOnly returns the same working tree, whose index git will not even refresh.
func (w Worktree) ReadOnly() Worktree {
	w.git = w.git.with("GIT_OPTIONAL_LOCKS", "0")
	return w
}

// State is a working tree at one moment, without its ignored files.
type State struct {
	// Head is a commit. Branch is empty if HEAD is detached.
	Head   string `json:"head"`
	Branch string `json:"branch,omitempty"`
	// Index and Files are trees. Files also has those that git does not track.
	Index string `json:"index"`
	Files string `json:"files"`
}

// ErrNoCommit refuses a repository in which nothing has been committed.
var ErrNoCommit = refusal.Coded(refusal.ErrConflict, "no-commit", "this repository has no commit yet, and a task starts from one; make the first commit")

// Snapshot stores the files in the repository as they are now. It changes no file, ref or entry of the index.
// It also lists the other repositories inside that git does not track, of which it stores nothing.
func (w Worktree) Snapshot(ctx context.Context) (state State, repositories []string, err error) {
	head := w.Repo.Head(ctx)
	if head.Commit == "" {
		return state, nil, ErrNoCommit
	}
	tree, err := w.git.line(ctx, "", "rev-parse", head.Commit+"^{tree}")
	if err != nil {
		return state, nil, err
	}
	state = State{Head: head.Commit, Branch: head.Branch, Index: tree, Files: tree}
	found, err := w.status(ctx)
	if err != nil || !found.hasStaged && len(found.changed)+len(found.entries) == 0 {
		return state, found.repositories, err
	}
	err = w.git.withIndex(w.Repo.index, func(index runner) (err error) {
		if found.hasStaged && !found.hasConflict {
			if state.Index, err = index.line(ctx, "", "write-tree"); err != nil {
				return err
			}
		}
		if err := index.set(ctx, found.entries); err != nil {
			return err
		}
		if _, err := index.fields(ctx, found.changed, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return err
		}
		state.Files, err = index.line(ctx, "", "write-tree")
		return err
	})
	return state, found.repositories, err
}

// status is how the files differ from the index.
type status struct {
	changed []string
	// entries are set as they are. A deleted file's is zero.
	entries      map[string]Blob
	repositories []string

	hasStaged, hasConflict bool
}

func (w Worktree) status(ctx context.Context) (status, error) {
	entries, err := w.git.fields(ctx, nil, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	found := status{entries: map[string]Blob{}}
	for _, entry := range entries { // "XY PATH", where X compares the index with HEAD, and Y the file with the index
		code, name := entry[:2], entry[len("XY "):]
		isConflict := strings.Contains(code, "U") || code == "AA" || code == "DD"
		found.hasConflict = found.hasConflict || isConflict
		found.hasStaged = found.hasStaged || code[0] != ' ' && code[0] != '?'
		switch {
		case strings.HasSuffix(name, "/"):
			found.repositories = append(found.repositories, strings.TrimSuffix(name, "/"))
		case code[1] == 'D' && !isConflict:
			found.entries[name] = Blob{}
		case code[1] != ' ':
			found.changed = append(found.changed, name)
		}
	}
	if err == nil {
		err = w.addRespelled(ctx, &found)
	}
	return found, err
}

// withIndex gives use a temporary index. It is a copy of a file, or empty if that is missing.
func (r runner) withIndex(copyOf string, use func(index runner) error) error {
	dir, err := os.MkdirTemp("", "easel-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "index")
	if err := copyWithTime(copyOf, path); err != nil {
		return err
	}
	return use(r.with("GIT_INDEX_FILE", path))
}

// Ignored lists the files and folders that a rule ignores. A folder ends with a slash, and its content is not listed.
func (w Worktree) Ignored(ctx context.Context) ([]string, error) {
	ignored, _, err := w.untracked(ctx)
	return ignored, err
}

// Unstored lists what a state of this working tree lacks: what is [Worktree.Ignored], and the repositories inside.
func (w Worktree) Unstored(ctx context.Context, state State) (ignored, repositories []string, err error) {
	ignored, repositories, err = w.untracked(ctx)
	submodules, submodulesErr := w.Submodules(ctx, state.Files)
	return ignored, append(repositories, submodules...), errors.Join(err, submodulesErr)
}

func (w Worktree) untracked(ctx context.Context) (ignored, repositories []string, err error) {
	entries, err := w.git.fields(ctx, nil, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all", "--ignored=matching")
	for _, entry := range entries {
		if name, isIgnored := strings.CutPrefix(entry, "!! "); isIgnored {
			ignored = append(ignored, name)
		} else if name, isRepository := strings.CutSuffix(entry[len("XY "):], "/"); isRepository {
			repositories = append(repositories, name)
		}
	}
	return ignored, repositories, err
}

// Cleans reports whether a file's filter turns some content into a blob.
func (w Worktree) Cleans(ctx context.Context, path string, data []byte, blob string) bool {
	return w.git.cleans(ctx, path, data, blob)
}

// checkOut writes a state's files and index into a working tree that has none yet.
func (w Worktree) checkOut(ctx context.Context, state State) error {
	if err := w.git.do(ctx, "read-tree", "--reset", "-u", state.Files); err != nil || state.Index == state.Files {
		return err
	}
	return w.git.do(ctx, "read-tree", "--reset", state.Index)
}

// CloneTo makes another repository, and gives its working tree a state of this one. It needs no network.
func (w Worktree) CloneTo(ctx context.Context, gitDir, root string, state State) (Worktree, error) {
	if err := w.git.do(ctx, "clone", "--quiet", "--no-checkout", "--separate-git-dir="+gitDir, "--", w.Root(), root); err != nil {
		return Worktree{}, err
	}
	clone, err := OpenWorktreeOf(ctx, gitDir, root, w.git.env)
	if err != nil {
		return Worktree{}, err
	}
	err = errors.Join(clone.Import(ctx, w, state), clone.git.do(ctx, "update-ref", "--no-deref", "HEAD", state.Head))
	if err != nil {
		return Worktree{}, err
	}
	return clone, clone.checkOut(ctx, state)
}

// Import fetches the objects of another working tree's state, unless the two share a repository.
func (w Worktree) Import(ctx context.Context, from Worktree, state State) error {
	if w.Repo.commonDir == from.Repo.commonDir {
		return nil
	}
	commit, err := from.commitState(ctx, state, nil)
	if err != nil {
		return err
	}
	// Earlier versions of the protocol refuse a commit that no ref leads to.
	return w.git.do(ctx, "-c", "protocol.version=2", "fetch", "--quiet", "--no-tags", "--update-shallow", "--", from.Root(), commit)
}
