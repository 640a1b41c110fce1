package git

import (
	"context"
	"strings"
)

// LocalWork is what a clone holds that its remote does not.
type LocalWork struct {
	// Paths are the files that are changed, untracked or ignored. One may be a whole folder.
	Paths []string
	// InRepository says that there are commits, stashes or staged changes that only its .git has.
	InRepository bool
}

// FindLocalWork runs git as the user would, so the clone must be one whose programs the user trusts. env may be nil.
func FindLocalWork(ctx context.Context, clone string, env []string) (work LocalWork, err error) {
	git := asUser(clone, env)
	entries, err := git.fields(ctx, nil,
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=none")
	if err != nil {
		return work, err
	}
	for _, entry := range entries {
		work.Paths = append(work.Paths, entry[len("XY "):])
		work.InRepository = work.InRepository || !strings.ContainsAny(entry[:1], " ?!")
	}
	// Status passes over the files that are marked as assume-unchanged or skip-worktree.
	if entries, err = git.fields(ctx, nil, "ls-files", "-z", "-v"); err != nil {
		return work, err
	}
	for _, entry := range entries {
		if entry[0] != 'H' {
			work.Paths = append(work.Paths, entry[len("H "):])
		}
	}
	unpushed, err := git.line(ctx, "", "rev-list", "--max-count=1", "HEAD", "--branches", "--glob=refs/stash*", "--not", "--remotes")
	work.InRepository = work.InRepository || unpushed != ""
	return work, err
}

// HeadOf is the id of the commit that a clone has checked out.
func HeadOf(ctx context.Context, clone string) (string, error) {
	return readOnly(clone).line(ctx, "", "rev-parse", "HEAD")
}
