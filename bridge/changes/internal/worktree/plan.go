package worktree

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/git"
)

// Cause says why a file is left out of a commit.
type Cause string

// The causes.
const (
	Mixed           Cause = "mixed"
	Shared          Cause = "shared"
	Ignored         Cause = "ignored"
	OtherRepository Cause = "other-repository"
)

var sentences = map[Cause]string{
	Mixed:           "This session's changes to it cannot be separated from other edits.",
	Shared:          "Another session may have made these changes.",
	Ignored:         "Git ignores it.",
	OtherRepository: "It belongs to another repository.",
}

// Sentence words the cause for the user.
func (c Cause) Sentence() string { return sentences[c] }

// Work is what one session has done to the folder.
type Work struct {
	Steps Steps
	// Whole has the files that are to be committed as they are on disk, with anybody's edits.
	Whole map[string]bool
	// Formatted has what a hook has made of files that had only the session's changes.
	Formatted map[string]Formatted
}

// Formatted is a revision of a file, and the blob that HEAD had then.
type Formatted struct {
	Revision string `json:"revision"`
	Blob     string `json:"blob"`
}

// Planned is what a commit does to one file.
type Planned struct {
	git.File
	// Change is for the user to see.
	Change checkpoint.Change
	// InHead and OnDisk are what it was planned from.
	InHead git.Blob
	OnDisk *checkpoint.Version
	// Replaces is the file's old name, if only the spelling differs. The commit must have both or neither.
	Replaces string
}

// Plan is a commit of one session's changes.
type Plan struct {
	Files   map[string]Planned
	Skipped map[string]Cause
}

// planner has what git says of the paths that a session has changed. Its maps go by git's names for them.
type planner struct {
	*Tree
	Work
	naming
	committer   git.Committer
	inHead      map[string]git.Blob
	conversions map[string]git.Conversion
}

// Plan works out what each file would be with HEAD's content and the session's changes, and with nobody else's.
func (t *Tree) Plan(ctx context.Context, committer git.Committer, work Work) (plan Plan, err error) {
	plan = Plan{Files: map[string]Planned{}, Skipped: map[string]Cause{}}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(work.Steps)) {
		if t.isInOtherRepository(name) {
			plan.Skipped[name] = OtherRepository
		} else {
			names = append(names, name)
		}
	}
	spellings, err := t.Repo.Spellings(ctx, t.Head.Commit)
	if err != nil {
		return Plan{}, err
	}
	p := planner{Tree: t, Work: work, naming: t.nameEntries(spellings, work.Steps, names), committer: committer}
	ignored, err := p.askGit(ctx)
	if err != nil {
		return Plan{}, err
	}
	for name := range p.entries {
		switch planned, cause := p.planFile(ctx, name); {
		case planned == nil && cause == "":
		case ignored[p.entries[name]]:
			plan.Skipped[name] = Ignored
		case cause != "":
			plan.Skipped[name] = cause
		default:
			plan.Files[name] = *planned
		}
	}
	p.keepRespelledWhole(plan)
	// Half of a rename would delete the file from the repository.
	for name, cause := range plan.Skipped {
		if from := work.Steps.renamedFrom(name); cause != Ignored && plan.Files[from].Path != "" && plan.Files[from].OnDisk == nil {
			delete(plan.Files, from)
		}
	}
	return plan, ctx.Err()
}

// keepRespelledWhole removes a file's old spelling exactly if the commit has the new one.
func (p *planner) keepRespelledWhole(plan Plan) {
	for name, old := range p.replaced {
		planned, isPlanned := plan.Files[name]
		delete(plan.Files, old)
		delete(plan.Skipped, old)
		if isPlanned {
			inHead := p.inHead[p.entries[old]]
			planned.Replaces = old
			plan.Files[name] = planned
			plan.Files[old] = Planned{File: git.File{Path: p.entries[old], IsDeleted: true}, Change: checkpoint.Change{Path: old, Before: p.inGit(inHead)}, InHead: inHead}
		}
	}
}

func (t *Tree) isInOtherRepository(name string) bool {
	dir := path.Dir(name)
	return dir != "." && (t.view.Lstat(dir+"/.git").Exists || t.isInOtherRepository(dir))
}

// askGit fills in the planner, and finds the new files that git ignores.
func (p *planner) askGit(ctx context.Context) (ignored map[string]bool, err error) {
	entries := slices.Sorted(maps.Values(p.entries))
	var conversionsErr error
	var asking sync.WaitGroup
	asking.Go(func() { p.conversions, conversionsErr = p.Repo.Conversions(ctx, entries) })
	ignored, err = p.readHead(ctx, entries)
	asking.Wait()
	return ignored, errors.Join(err, conversionsErr)
}

func (p *planner) readHead(ctx context.Context, entries []string) (ignored map[string]bool, err error) {
	if p.inHead, err = p.Repo.InCommit(ctx, p.Head.Commit, entries); err != nil {
		return nil, err
	}
	var blobs []git.Blob
	var added []string
	for name, entry := range p.entries {
		blobs = append(blobs, p.inHead[entry], p.Staged[entry].To)
		if p.inHead[entry].ID == "" && p.view.Stat(name).IsFile() {
			added = append(added, entry)
		}
	}
	if err := p.load(ctx, blobs); err != nil {
		return nil, err
	}
	return p.Repo.Ignored(ctx, added)
}
