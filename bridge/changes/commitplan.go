package changes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/worktree"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// CommitFiles chooses among the files that a session has changed.
type CommitFiles struct {
	// Files leaves out all others. A renamed file answers to both of its names.
	Files []string `json:"files,omitempty"`
	// Whole has those to commit as they are on disk, with anybody's edits.
	Whole []string `json:"whole,omitempty"`
}

// CommitPreview is exactly what a commit would have.
type CommitPreview struct {
	Head
	Caveats
	Files   []File    `json:"files"`
	Skipped []Skipped `json:"skipped"`
	// NewBranch is the one that the commit makes unless it names another, as the first commit in a task does.
	NewBranch string `json:"newBranch,omitempty"`
	// Digest changes with any of that.
	Digest string `json:"digest"`
}

// Preview lists every file that could be committed. It may run the repository's filters, and writes nothing.
func (c Commits) Preview(ctx context.Context, whole []string) (CommitPreview, error) {
	plan, err := c.plan(ctx, whole)
	if err != nil {
		return CommitPreview{}, err
	}
	defer plan.contents.Close()
	head := Head{InRepository: true, Branch: plan.tree.Head.Branch, Commit: plan.tree.Head.Commit}
	return CommitPreview{head, plan.caveats, plan.describe(), plan.skipped(), plan.newBranch, plan.digest()}, nil
}

type commitPlan struct {
	worktree.Plan
	tree      *worktree.Tree
	committer git.Committer
	contents  *checkpoint.Contents
	caveats   Caveats
	// through is the last turn that it takes in.
	through   string
	newBranch string
}

// plan leaves the plan's contents for the caller to close.
func (c Commits) plan(ctx context.Context, whole []string) (plan commitPlan, err error) {
	if running := c.turns.running(); running != "" && !strings.Contains(running, turnSeparator) {
		return plan, refusal.Coded(refusal.ErrConflict, "session-running", "this session is running; wait for it, or stop it first")
	}
	turns := c.turns.onBranch(ctx)
	plan.contents = c.dir.contentsOf(turns)
	defer plan.contents.Close() // reading opens its archives again
	var history history
	var reading sync.WaitGroup
	reading.Go(func() { history = c.history.find(ctx, turns) })
	plan.tree, err = worktree.Open(ctx, c.dir.folder, plan.contents)
	reading.Wait()
	if err != nil {
		return plan, err
	}
	if err := plan.tree.Repo.CheckReady(plan.tree.Staged); err != nil {
		return plan, err
	}
	var env []string
	if c.env != nil {
		env = c.env(string(c.dir.folder))
	}
	plan.committer, plan.newBranch = plan.tree.Repo.Committer(env), c.newBranch(ctx, plan.tree)

	work := worktree.Work{Steps: worktree.Steps{}, Whole: setOf(whole), Formatted: c.history.own.read().Formatted}
	sets := c.log.read().takingBack(turns, plan.contents)
	for i, turn := range turns {
		set := sets[len(sets)-1-i]
		for _, change := range set.Changes {
			work.Steps.Add(worktree.Step{Change: change, Turn: turn.MessageID, Undone: set.Undone[change.Path], Committed: history.has(turn.MessageID, change.Path)})
		}
		plan.through = turn.MessageID
	}
	plan.caveats = commitCaveats(turns, history, c.history.own.read())
	plan.Plan, err = plan.tree.Plan(ctx, plan.committer, work)
	return plan, err
}

func (c Commits) newBranch(ctx context.Context, tree *worktree.Tree) string {
	if c.branchFor == nil || tree.Head.Branch != "" {
		return ""
	}
	if name := c.branchFor(string(c.dir.folder)); name != "" {
		return tree.Repo.UnusedBranch(ctx, name)
	}
	return ""
}

func (p commitPlan) names() []string { return slices.Sorted(maps.Keys(p.Files)) }

func (p commitPlan) changes() (changes []checkpoint.Change) {
	for _, file := range p.Files {
		changes = append(changes, file.Change)
	}
	return p.contents.Describe(changes)
}

func (p commitPlan) describe() []File {
	files := []File{}
	for _, change := range p.changes() {
		files = append(files, describeFile(p.contents, change))
	}
	return files
}

func (p commitPlan) skipped() []Skipped {
	skipped := []Skipped{}
	for _, name := range slices.Sorted(maps.Keys(p.Skipped)) {
		skipped = append(skipped, Skipped{File: name, Reason: p.Skipped[name].Sentence(), Code: string(p.Skipped[name])})
	}
	return skipped
}

func (p commitPlan) digest() string {
	text := fmt.Appendln(nil, p.tree.Head.Commit, p.tree.Head.Branch)
	for _, name := range p.names() {
		text = fmt.Appendln(text, name, p.Files[name].Change.After)
	}
	return workspace.Revision(text)
}

// narrow keeps the files that are named, or with nil all. It refuses to leave none.
func (p commitPlan) narrow(named []string) error {
	if named != nil {
		wanted := setOf(named)
		for _, change := range p.changes() {
			if wanted[change.Path] || wanted[change.OldPath()] {
				wanted[change.Path], wanted[change.OldPath()] = true, true
			}
		}
		for name, file := range p.Files {
			if file.Replaces != "" && (wanted[name] || wanted[file.Replaces]) {
				wanted[name], wanted[file.Replaces] = true, true
			}
		}
		maps.DeleteFunc(p.Files, func(name string, _ worktree.Planned) bool { return !wanted[name] })
		maps.DeleteFunc(p.Skipped, func(name string, _ worktree.Cause) bool { return !wanted[name] })
	}
	if len(p.Files) > 0 {
		return nil
	}
	var reasons strings.Builder
	for _, file := range p.skipped() {
		fmt.Fprintf(&reasons, "\n%s is skipped. %s", file.File, file.Reason)
	}
	return refusal.Coded(refusal.ErrConflict, "nothing-to-commit", "this session has no changes to commit%.2000s", reasons.String())
}
