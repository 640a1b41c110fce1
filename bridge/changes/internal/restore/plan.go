// Package restore takes changes back: it plans the writes, and carries them out.
//
// A plan removes or replaces a file only if that is as the change left it, or if later edits merge. It keeps every
// file that may be the last to hold something which cannot be restored. A [Journal] stores all that a plan will
// overwrite before anything moves, and finishes a plan that was interrupted.
package restore

import (
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
)

// Set is changes that were made together, such as a turn's.
type Set struct {
	Changes, Folders []checkpoint.Change
	Lost             []checkpoint.Lost
	// Hunks limits some files to these hunks.
	Hunks map[string][]int
	// Picked says that the user has named these files one by one.
	Picked bool
	// Undone has the paths whose changes the log says have been taken back.
	Undone map[string]bool
}

// Skip says why a file stays as it is.
type Skip struct {
	Reason checkpoint.Reason
	Detail string
}

// Plan is the writes that take some sets back.
type Plan struct {
	// Changes lead from the files as they are to the files as they should be. A rename keeps its content.
	Changes, Folders []checkpoint.Change
	// Skipped is by path. A renamed file is there under both of its names.
	Skipped map[string]Skip
	// MovedOnly has the files that go back to their place without their earlier content.
	MovedOnly []string

	tree *tree
}

// Current is a file as the plan found it.
func (p Plan) Current(path string) *checkpoint.Version { return p.tree.file(path) }

// TakesBack reports whether the plan leaves every file of some changes as it was before them.
func (p Plan) TakesBack(changes []checkpoint.Change) bool {
	p.tree.expect(changes)
	return !slices.ContainsFunc(changes, func(c checkpoint.Change) bool { return !p.tree.target(c.OldPath()).Equals(c.Before) })
}

// IsEmpty reports whether the plan changes nothing.
func (p Plan) IsEmpty() bool { return len(p.Changes) == 0 && len(p.Folders) == 0 }

// New plans to take back the sets in their order, which is newest first.
// Each file is taken back through all the sets, or stays as it is.
func New(folder disk.Folder, contents *checkpoint.Contents, sets []Set) Plan {
	p := &planner{tree: newTree(folder, contents), sets: sets, skipped: map[string]Skip{}, merges: map[mergeKey]merge{}}
	for _, set := range sets {
		p.tree.expect(set.Changes)
	}
	// Leaving one file can be a reason to leave another, so planning repeats until it skips no more.
	for {
		skipped := len(p.skipped)
		p.attempt()
		plan := p.tree.layOut(p.skip)
		if len(p.skipped) == skipped {
			plan.Skipped, plan.MovedOnly = p.skipped, p.movedOnly
			return plan
		}
	}
}

type planner struct {
	tree      *tree
	sets      []Set
	skipped   map[string]Skip
	merges    map[mergeKey]merge // so that no attempt repeats one
	movedOnly []string
}

type mergeKey struct {
	change  *checkpoint.Change
	current *checkpoint.Version
}

type merge struct {
	result *checkpoint.Version
	ok     bool
}

func (p *planner) skip(path string, why Skip) {
	if _, known := p.skipped[path]; !known {
		p.skipped[path] = why
	}
}

func (p *planner) attempt() {
	p.tree.reset()
	p.movedOnly = nil
	lost := newLosses()
	for at, set := range p.sets {
		lost.add(set, p.skipped)
		for i := range set.Changes {
			change := &set.Changes[i]
			why, isSkipped := p.skipped[change.Path]
			if !isSkipped {
				why, isSkipped = p.skipped[change.OldPath()]
			}
			if !isSkipped {
				why = p.takeBack(change, at, lost)
			}
			if why.Reason != "" {
				p.skip(change.Path, why)
				p.skip(change.OldPath(), why)
			}
		}
		for _, change := range set.Folders {
			p.tree.takeBackFolder(change)
		}
	}
}

// takeBack plans one change of the set at an index, or says why it cannot.
func (p *planner) takeBack(change *checkpoint.Change, at int, lost *losses) Skip {
	set, current := p.sets[at], p.tree.targetFor(*change, change.Path)
	if change.From != "" {
		switch original := p.tree.targetFor(*change, change.From); {
		case current == nil && original != nil: // it is back under its old name, but perhaps not all of its hunks are
			inPlace := *change
			inPlace.Path, inPlace.From = change.From, ""
			if result, ok := p.tree.contents.TakeBack(inPlace, original, set.Hunks[change.Path]); ok && p.tree.contents.Has(result) {
				p.tree.setTarget(change.From, result)
			}
			return Skip{}
		case current == nil:
			return p.unlessUndone(change, at, Skip{Reason: checkpoint.Changed})
		case original != nil && original.IsKnown() && original.Equals(change.Before) && current.Equals(change.After): // it is half back
			p.tree.setTarget(change.Path, nil)
			return Skip{}
		case original != nil:
			return p.unlessUndone(change, at, Skip{Reason: checkpoint.NameTaken})
		}
	} else if current.Equals(change.Before) {
		return Skip{}
	}
	if change.Blocked != "" {
		return Skip{Reason: change.Blocked}
	}

	hunks := set.Hunks[change.Path]
	result, why := p.resultOf(change, current, hunks)
	if why != "" {
		return p.unlessUndone(change, at, Skip{Reason: why})
	}
	if _, stays := p.skipped[change.Origin]; stays {
		return Skip{checkpoint.OriginStays, change.Origin}
	}
	if held := lost.mayBeIn(*change); held != "" && !set.Picked && !result.Equals(current) {
		return Skip{checkpoint.MayHold, held}
	}
	if !change.InPlace {
		p.tree.replaced[change.Path], p.tree.replaced[change.OldPath()] = true, true
	}
	if change.From == "" || hunks != nil {
		p.tree.setTarget(change.Path, result)
		return Skip{}
	}
	p.tree.setTarget(change.Path, nil)
	p.tree.setTarget(change.From, result)
	return Skip{}
}

// resultOf is what the file becomes, wherever it goes.
func (p *planner) resultOf(change *checkpoint.Change, current *checkpoint.Version, hunks []int) (*checkpoint.Version, checkpoint.Reason) {
	if change.From != "" && (!change.Before.IsKnown() || !change.After.IsKnown()) {
		switch {
		case !p.tree.isStill(current, change.After):
			return nil, checkpoint.Changed
		case change.Before.Mode.IsRegular() && !change.Before.Equals(change.After):
			p.movedOnly = append(p.movedOnly, change.From)
		}
		return current, ""
	}
	key := mergeKey{change, current}
	m, known := p.merges[key]
	if !known {
		m.result, m.ok = p.tree.contents.TakeBack(*change, current, hunks)
		p.merges[key] = m
	}
	switch {
	case change.Before.Equals(change.After) && current != nil, m.ok && m.result.Equals(current):
		return current, ""
	case !p.tree.contents.Has(change.Before):
		return nil, checkpoint.Dropped
	case !m.ok:
		return nil, checkpoint.Changed
	}
	return m.result, ""
}

// unlessUndone drops the reason if the change does not fit only because it has been taken back, with older ones.
func (p *planner) unlessUndone(change *checkpoint.Change, at int, why Skip) Skip {
	if p.sets[at].Undone[change.Path] {
		return Skip{}
	}
	for _, set := range p.sets[at+1:] {
		i, found := slices.BinarySearchFunc(set.Changes, change.OldPath(), func(c checkpoint.Change, path string) int { return strings.Compare(c.Path, path) })
		if found && p.tree.target(set.Changes[i].OldPath()).Equals(set.Changes[i].Before) {
			return Skip{}
		}
	}
	return why
}
