package git

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// enterNewBranch checks out the commit's new branch, if it has one. It touches no file, and not the index.
// Call leave to return to where HEAD was, without the branch.
func (c Committer) enterNewBranch(ctx context.Context, commit Commit) (leave func(context.Context) error, err error) {
	name, from := commit.Branch, commit.Parent
	if name == "" {
		return func(context.Context) error { return nil }, nil
	}
	ref := "refs/heads/" + name
	git := c.git.do
	switch {
	case strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" || git(ctx, "check-ref-format", ref) != nil:
		return nil, refusal.Coded(refusal.ErrInvalid, "branch-invalid", "git does not allow %.80q as a branch's name", name)
	case c.git.resolve(ctx, ref) != "":
		return nil, refusal.Coded(refusal.ErrConflict, "branch-exists", "there is a branch %.80q already", name)
	}
	remove := func(context.Context) error { return nil }
	if from.Commit != "" { // else the commit itself makes the branch
		if err := git(ctx, "update-ref", "-m", "branch: Created from HEAD", ref, from.Commit, ""); err != nil {
			return nil, refusal.Coded(refusal.ErrConflict, "branch-invalid", "%w", err)
		}
		remove = func(ctx context.Context) error { return git(ctx, "update-ref", "-d", ref, from.Commit) }
	}
	if err := git(ctx, "symbolic-ref", "-m", checkoutReason(from.Name(), name), "HEAD", ref); err != nil {
		return nil, errors.Join(err, remove(context.WithoutCancel(ctx)))
	}
	return func(ctx context.Context) error {
		back := []string{"symbolic-ref", "-m", checkoutReason(name, from.Name()), "HEAD", "refs/heads/" + from.Branch}
		if from.Branch == "" {
			back = []string{"update-ref", "--no-deref", "-m", checkoutReason(name, from.Name()), "HEAD", from.Commit}
		}
		if err := git(ctx, back...); err != nil {
			return err
		}
		return remove(ctx)
	}, nil
}

// UnusedBranch returns a name, with a number after it if a branch has it already.
func (r *Repo) UnusedBranch(ctx context.Context, name string) string {
	unused := name
	for number := 2; r.resolve(ctx, "refs/heads/"+unused) != ""; number++ {
		unused = fmt.Sprint(name, "-", number)
	}
	return unused
}

// checkoutReason is the line of HEAD's log from which "git switch -" finds the way back.
func checkoutReason(from, to string) string { return "checkout: moving from " + from + " to " + to }
