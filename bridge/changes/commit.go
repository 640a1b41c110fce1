package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/worktree"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Commits commits a session's changes, and nobody else's.
type Commits struct {
	dir     WorkDir
	turns   turnStore
	log     logStore
	history historyFinder
	running *runningCommits
	// env and branchFor are as in a [Config].
	env       func(directory string) []string
	branchFor func(directory string) string
	onCommit  func()
}

// CommitRequest commits the session's changes that are not yet committed.
type CommitRequest struct {
	Message string `json:"message"`
	CommitFiles
	// Branch, if set, is made for the commit and checked out.
	Branch string `json:"branch,omitempty"`
	// Expect is a [CommitPreview.Digest]. With it, nothing is committed that the preview did not show.
	Expect string `json:"expect,omitempty"`
}

// Committed is what a commit did.
type Committed struct {
	Commit string `json:"commit"`
	// Branch is absent if HEAD is detached.
	Branch  string    `json:"branch,omitempty"`
	Files   []string  `json:"files"`
	Skipped []Skipped `json:"skipped"`
	// IndexFailure says why git's index still has the files as they were before the commit.
	IndexFailure string `json:"indexFailure,omitempty"`
}

const (
	// commitTimeout allows for hooks that run a project's tests.
	commitTimeout   = 10 * time.Minute
	maxMessageBytes = 100_000
)

var (
	errNoMessage     = refusal.Coded(refusal.ErrInvalid, "commit-message", "a commit needs a message, of at most %d kB of text", maxMessageBytes/1000)
	errCommitting    = refusal.Coded(refusal.ErrConflict, "commit-running", "another commit is being made in this repository")
	errCommitStopped = refusal.Coded(refusal.ErrConflict, "commit-stopped", "the commit was stopped")
	errCommitTooSlow = fmt.Errorf("git was stopped after %v", commitTimeout)
)

// Commit runs git commit. It goes on if ctx ends, since a hook may be partway through rewriting files.
func (c Commits) Commit(ctx context.Context, request CommitRequest) (Committed, error) {
	if strings.TrimSpace(request.Message) == "" || len(request.Message) > maxMessageBytes || strings.Contains(request.Message, "\x00") {
		return Committed{}, errNoMessage
	}
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), commitTimeout, errCommitTooSlow)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	end, err := c.running.begin(c.dir.repositoryRoot(), stop)
	if err != nil {
		return Committed{}, err
	}
	defer end()

	plan, err := c.plan(ctx, request.Whole)
	if err != nil {
		return Committed{}, err
	}
	defer plan.contents.Close()
	if request.Expect != "" && request.Expect != plan.digest() {
		return Committed{}, git.ErrStale
	}
	if err := plan.narrow(request.Files); err != nil {
		return Committed{}, err
	}
	request.Branch = cmp.Or(request.Branch, plan.newBranch)
	made, err := plan.carryOut(ctx, request)
	switch {
	case err != nil && errors.Is(context.Cause(ctx), errCommitStopped):
		return Committed{}, errCommitStopped
	case refusal.CodeOf(err) == git.CommitFailed:
		c.recordFormatting(plan)
		return Committed{}, err
	case err != nil:
		return Committed{}, err
	}
	c.history.own.edit(func(own *ownCommits) {
		own.Commits = append(own.Commits, ownCommit{made.ID, plan.through, plan.names()})
	})
	c.onCommit()
	committed := Committed{Commit: made.ID, Branch: cmp.Or(request.Branch, plan.tree.Head.Branch), Files: made.Files, Skipped: plan.skipped()}
	if made.IndexFailure != nil {
		committed.IndexFailure = made.IndexFailure.Error()
	}
	return committed, nil
}

// Stop ends the commit that is being made in the session's repository, with its hooks, and reports whether there was one.
func (c Commits) Stop() bool { return c.running.stop(c.dir.repositoryRoot()) }

// runningCommits allows one commit at a time in each repository.
type runningCommits struct {
	// stops has the function that stops each, by the repository's root.
	stops sync.Map
}

func (r *runningCommits) begin(root string, stop context.CancelCauseFunc) (end func(), err error) {
	if _, isRunning := r.stops.LoadOrStore(root, stop); isRunning {
		return nil, errCommitting
	}
	return func() { r.stops.Delete(root) }, nil
}

func (r *runningCommits) stop(root string) bool {
	stop, isRunning := r.stops.Load(root)
	if isRunning {
		stop.(context.CancelCauseFunc)(errCommitStopped)
	}
	return isRunning
}

func (p commitPlan) carryOut(ctx context.Context, request CommitRequest) (git.Committed, error) {
	commit := git.Commit{Parent: p.tree.Head, Message: request.Message, Branch: request.Branch, Staged: p.tree.Staged}
	for _, name := range p.names() {
		commit.Files = append(commit.Files, p.Files[name].File)
	}
	commit.Confirm = func() error {
		if len(p.rewritten()) > 0 {
			return git.ErrStale
		}
		return nil
	}
	return p.committer.Commit(ctx, commit)
}

// rewritten has the files that are committed whole and are no longer as they were planned.
func (p commitPlan) rewritten() map[string]*checkpoint.Version {
	now := p.tree.Reread(p.names())
	maps.DeleteFunc(now, func(name string, version *checkpoint.Version) bool {
		return p.Files[name].Part != nil || version.Equals(p.Files[name].OnDisk)
	})
	return now
}

// recordFormatting remembers what a hook made of the session's files as it refused a commit. Many formatters fail once
// they have changed a file, and the next try must not take their edits for somebody else's.
func (c Commits) recordFormatting(plan commitPlan) {
	c.history.own.edit(func(own *ownCommits) {
		for name, version := range plan.rewritten() {
			if version != nil {
				own.Formatted[name] = worktree.Formatted{Revision: version.Revision, Blob: plan.Files[name].InHead.ID}
			}
		}
	})
}
