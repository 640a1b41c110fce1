package git

import "context"

// LocalWork is what a clone holds that its remote does not.
type LocalWork struct {
	// Each of these paths may be a whole folder.
	Changed, Untracked, Ignored []string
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
		switch staged, path := entry[0], entry[len("XY "):]; staged {
		case '?':
			work.Untracked = append(work.Untracked, path)
		case '!':
			work.Ignored = append(work.Ignored, path)
		default:
			work.Changed, work.InRepository = append(work.Changed, path), work.InRepository || staged != ' '
		}
	}
	// Status passes over the files that are marked as assume-unchanged or skip-worktree.
	if entries, err = git.fields(ctx, nil, "ls-files", "-z", "-v"); err != nil {
		return work, err
	}
	for _, entry := range entries {
		if entry[0] != 'H' {
			work.Changed = append(work.Changed, entry[len("H "):])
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
