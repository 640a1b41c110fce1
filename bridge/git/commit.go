package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/internal/tail"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Content is a file as git stores it. A nil one does not exist.
type Content struct {
	Mode string
	Data []byte
}

// File is one path of a commit.
type File struct {
	Path string
	// IsDeleted removes the path even if it reaches a file, as it does once that has got another spelling.
	IsDeleted bool
	// Part is what is committed of a file that also has other edits, and Working is that file with them.
	// Without a Part, the file is committed as it is on disk, or as deleted.
	Part    *Content
	Working []byte
	// Staged, if set, is what the index has afterwards: the committed file, with the other edits that were staged.
	Staged *Content
}

// Commit is one that is yet to be made.
type Commit struct {
	Parent  Head
	Message string
	// Branch, if set, is made for it and checked out.
	Branch string
	Files  []File
	// Staged is from [Repo.Staged].
	Staged map[string]Difference
	// Confirm is called once git has read the files. An error stops the commit.
	Confirm func() error
}

// Committed is a commit that has been made.
type Committed struct {
	ID    string
	Files []string
	// IndexFailure says why the index still has the files as they were before.
	IndexFailure error
}

// Committer makes commits as the user would: with their identity, filters, hooks and signing.
type Committer struct {
	repo *Repo
	git  runner // at the root
}

// Committer runs git in an environment, or with none in the sidecar's own.
func (r *Repo) Committer(env []string) Committer { return Committer{r, asUser(r.root, env)} }

// Cleans reports whether a file's filter turns some content into a blob.
func (c Committer) Cleans(ctx context.Context, path string, data []byte, blob string) bool {
	return c.git.cleans(ctx, c.repo.fromRoot(path), data, blob)
}

// unfinished names what git is in the middle of, by the file that it keeps meanwhile.
var unfinished = [][2]string{
	{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
}

// CheckFinished refuses a working tree in which a merge, a rebase or the like is under way. It runs nothing.
func (r *Repo) CheckFinished() error {
	for _, operation := range unfinished {
		if _, err := os.Lstat(filepath.Join(r.gitDir, operation[0])); err == nil {
			return refusal.Coded(refusal.ErrConflict, "git-unfinished", "a %s is in progress; finish or abort it first", operation[1])
		}
	}
	return nil
}

// CheckReady refuses a repository in which some files cannot be committed apart from the rest.
func (r *Repo) CheckReady(staged map[string]Difference) error {
	if err := r.CheckFinished(); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(staged)) {
		if staged[path].Unmerged {
			return refusal.Coded(refusal.ErrConflict, "git-unfinished", "%s has a conflict; resolve it first", path)
		}
	}
	return nil
}

// ErrStale refuses a commit that would no longer be the one that was planned.
var ErrStale = refusal.Coded(refusal.ErrConflict, "commit-changed", "the files or the branch have changed meanwhile; look at the commit again")

// Commit runs git commit on an index of its own. If that fails, the branches and the user's index are as they were.
func (c Committer) Commit(ctx context.Context, commit Commit) (Committed, error) {
	if err := c.awaitIndex(ctx, lockWaitBefore); err != nil {
		return Committed{}, err
	}
	commit.Files = slices.Clone(commit.Files)
	for i := range commit.Files {
		commit.Files[i].Path = c.repo.fromRoot(commit.Files[i].Path)
	}
	index, err := c.newIndex(ctx, commit)
	if err != nil {
		return Committed{}, err
	}
	defer index.remove()
	guard, err := c.guardAgainstHook(ctx, commit)
	if err != nil {
		return Committed{}, err
	}
	if err := commit.Confirm(); err != nil {
		return Committed{}, err
	}
	if c.repo.Head(ctx).Commit != commit.Parent.Commit { // the index would take back what has been committed since
		return Committed{}, ErrStale
	}
	leaveBranch, err := c.enterNewBranch(ctx, commit)
	if err != nil {
		return Committed{}, err
	}
	id, differences, err := c.commitOnly(ctx, commit, index, guard)
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		return Committed{}, errors.Join(err, leaveBranch(ctx))
	}
	committed := Committed{ID: id, IndexFailure: c.updateIndex(ctx, commit, index, differences)}
	for _, d := range differences {
		committed.Files = append(committed.Files, c.repo.fromFolder(d.Path))
	}
	return committed, nil
}

// commitOnly makes the commit, and amends it if a hook has added work that does not belong in it.
func (c Committer) commitOnly(ctx context.Context, commit Commit, index privateIndex, guard hookGuard) (id string, differences []Difference, err error) {
	failure := index.commit(ctx, strings.NewReader(commit.Message), "--file=-")
	ctx = context.WithoutCancel(ctx)
	if id = c.git.resolve(ctx, "HEAD"); failure != nil && (id == commit.Parent.Commit || !index.holds(ctx, id)) { // else only a later hook was stopped
		return "", nil, c.explain(ctx, failure)
	}
	parent, err := c.git.treeOf(ctx, commit.Parent.Commit)
	if err != nil {
		return "", nil, err
	}
	if differences, err = c.git.differences(ctx, nil, "diff-tree", "-r", parent, id); err != nil {
		return "", nil, err
	}
	repairs, err := guard.repairs(ctx, differences)
	if err == nil && len(repairs) == 0 {
		return id, differences, nil
	}
	if err == nil {
		err = index.set(ctx, repairs)
	}
	if err == nil {
		err = index.commit(ctx, nil, "--amend", "--no-edit", "--no-verify")
	}
	if err != nil {
		return "", nil, errors.Join(c.explain(ctx, err), c.takeBack(ctx, id, commit.Parent.Commit))
	}
	id = c.git.resolve(ctx, "HEAD")
	differences, err = c.git.differences(ctx, nil, "diff-tree", "-r", parent, id)
	return id, differences, err
}

// takeBack moves HEAD from a commit that was just made to its parent, unless it has moved on.
func (c Committer) takeBack(ctx context.Context, id, parent string) error {
	args := []string{"update-ref", "-m", "reset: moving to " + parent, "HEAD", parent, id}
	if parent == "" {
		args = []string{"update-ref", "-d", "HEAD", id}
	}
	return c.git.do(ctx, args...)
}

// maxOutput is how much is kept of the end of what git and its hooks print.
const maxOutput = 32 << 10

func (index privateIndex) commit(ctx context.Context, message io.Reader, args ...string) error {
	output := tail.Buffer{Limit: maxOutput}
	cmd := index.command(ctx, message, append([]string{"commit", "--quiet"}, args...))
	cmd.Stdout, cmd.Stderr = &output, &output
	err := cmd.Run()
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success(): // a hook may have left a process that holds the pipe
		return nil
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case output.String() != "":
		return errors.New(strings.ToValidUTF8(output.String(), ""))
	}
	return fmt.Errorf("%w\n%s", err, strings.ToValidUTF8(output.String(), ""))
}

// CommitFailed is the code of the error whose message is what git and its hooks printed.
const CommitFailed = "commit-failed"

// explain gives a failure of git commit its code.
func (c Committer) explain(ctx context.Context, failure error) error {
	if _, err := c.git.output(ctx, nil, "var", "GIT_AUTHOR_IDENT"); err != nil {
		return refusal.Coded(refusal.ErrConflict, "git-identity", "git does not know who you are; set user.name and user.email with git config")
	}
	return refusal.Coded(refusal.ErrConflict, CommitFailed, "%s", strings.TrimSpace(failure.Error()))
}
