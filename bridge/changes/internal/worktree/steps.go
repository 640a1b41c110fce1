package worktree

import (
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
)

// Step is what one turn did to a file.
type Step struct {
	checkpoint.Change
	Turn string
	// Undone says that it has been taken back whole, and Committed that HEAD has had it.
	Undone, Committed bool
}

func (s Step) isPending() bool { return !s.Committed && !s.Undone }

// Steps has those of each path, oldest first. A renamed file has one under its new name, and a deletion under its old one.
type Steps map[string][]Step

// Add takes a step that is later than all so far.
func (s Steps) Add(step Step) {
	s[step.Path] = append(s[step.Path], step)
	if step.From != "" {
		step.Change = checkpoint.Change{Path: step.From, Before: step.Before, SharedWith: step.SharedWith}
		s[step.Path] = append(s[step.Path], step)
	}
}

// last is the latest step under a name that has not been undone, if there is one.
func (s Steps) last(name string) Step {
	for _, step := range slices.Backward(s[name]) {
		if !step.Undone {
			return step
		}
	}
	return Step{Undone: true}
}

// of lists, newest first, the steps that led to the file which has a name now, under whatever names.
func (s Steps) of(name string) (steps []Step) {
	for before := "\xff"; ; {
		earlier := slices.DeleteFunc(slices.Clone(s[name]), func(step Step) bool { return step.Turn >= before })
		slices.Reverse(earlier)
		renamed := slices.IndexFunc(earlier, func(step Step) bool { return step.From != "" && step.isPending() })
		if renamed < 0 {
			return append(steps, earlier...)
		}
		steps, name, before = append(steps, earlier[:renamed+1]...), earlier[renamed].From, earlier[renamed].Turn
	}
}

// renamedFrom is the name that a file had before the session's uncommitted renames.
func (s Steps) renamedFrom(name string) string {
	for _, step := range s.of(name) {
		if step.From != "" && step.isPending() {
			name = step.From
		}
	}
	return name
}

// past is a file as it is, and then as it would be without each further step of the session's, from the newest back.
type past struct {
	versions []*checkpoint.Version
	// base is the version that has none of the uncommitted steps. It is -1 if one of them cannot be taken back.
	base int
	// isShared says that one of those may be another session's.
	isShared bool
}

func (t *Tree) pastOf(current *checkpoint.Version, steps []Step) past {
	p := past{versions: []*checkpoint.Version{current}}
	for i, step := range steps {
		if step.Undone {
			continue
		}
		earlier, ok := t.contents.TakeBack(step.Change, current, nil)
		if !ok || step.Blocked == checkpoint.Mixed {
			if slices.ContainsFunc(steps[i:], Step.isPending) {
				p.base = -1
			}
			break
		}
		current, p.versions = earlier, append(p.versions, earlier)
		if !step.Committed {
			p.base, p.isShared = len(p.versions)-1, p.isShared || len(step.SharedWith) > 0
		}
	}
	return p
}
