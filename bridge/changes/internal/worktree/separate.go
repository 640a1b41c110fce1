package worktree

import (
	"context"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
)

// file is one path that is being planned.
type file struct {
	*planner
	past
	// entry is git's name for it.
	name, entry string
	conversion  git.Conversion
	// start is the blob that the session's changes go onto: HEAD's, under the name that the file had there.
	start git.Blob
}

// planFile gives neither a plan nor a cause for a file of which the session has nothing to commit.
func (p *planner) planFile(ctx context.Context, name string) (*Planned, Cause) {
	entry := p.entries[name]
	current, inHead, from := p.onDisk(name), p.inHead[entry], name
	if inHead.ID == "" && current != nil {
		from = p.Steps.renamedFrom(name)
	}
	f := file{p, p.pastOf(current, p.Steps.of(name)), name, entry, p.conversions[entry], p.inHead[p.entries[from]]}
	planned := &Planned{File: git.File{Path: entry, IsDeleted: current == nil}, InHead: inHead, OnDisk: current}
	planned.Change = checkpoint.Change{Path: name, Before: p.inGit(inHead)}
	planned.Change.After, _ = p.asBlob(current, p.inGit(f.start), f.conversion)
	if from != name {
		planned.Change.Origin = from
	}

	var cause Cause
	if !p.Whole[name] {
		cause = f.separate(ctx, planned)
	}
	before, after := planned.Change.Before, planned.Change.After
	switch {
	case before == after, sameContent(before, after) && before.Mode == after.Mode:
		return nil, ""
	case p.unclear[name]:
		return nil, Mixed
	case p.Whole[name]:
		return planned, ""
	case cause != "":
		return nil, cause
	case f.isShared:
		return nil, Shared
	case !f.keepStaged(ctx, planned):
		return nil, Mixed
	}
	return planned, ""
}

// separate takes other edits out of a file that is planned as it is on disk.
func (f file) separate(ctx context.Context, planned *Planned) Cause {
	change, start := &planned.Change, f.inGit(f.start)
	committed := f.oldestHeldBy(ctx, f.start)
	var data []byte
	switch {
	case committed >= 0 && f.conversion == git.Filtered: // only the filter knows the blob, so the user sees the file itself
		if change.Before != nil {
			change.Before, _ = f.asBlob(f.versions[committed], nil, git.AsItIs)
		}
		return ""
	case committed >= 0:
		data = f.data(change.After)
	case change.Origin == "" && f.base >= 0 && f.versions[f.base].Equals(planned.OnDisk): // all that is left is others'
		change.After = change.Before
		return ""
	case planned.OnDisk == nil && f.base >= 0: // other edits have gone with the file
		return ""
	default:
		var ok bool
		if data, ok = f.applyTo(start, f.base); !ok {
			return Mixed
		}
		committed = f.base
	}
	if !start.IsRegular() || !change.After.IsRegular() || !change.After.IsKnown() {
		return ""
	}
	mode := change.After.Mode
	if was := f.versions[committed]; was != nil && gitMode(was.Mode) == gitMode(mode) {
		mode = start.Mode
	}
	if own := f.contents.Add(mode, data); !own.Equals(change.After) {
		planned.Part, planned.Working, change.After = &git.Content{Mode: gitMode(mode), Data: data}, f.data(change.After), own
	}
	return ""
}

// oldestHeldBy finds the version of the file's past that a blob has, or gives -1. If there is one, all that has been
// done to that blob since is the session's.
func (f file) oldestHeldBy(ctx context.Context, blob git.Blob) int {
	stored, formatted := f.inGit(blob), f.Formatted[f.name]
	for at, version := range slices.Backward(f.versions) {
		converted, known := f.asBlob(version, stored, f.conversion)
		switch {
		case sameContent(version, stored), known && sameContent(converted, stored):
		case version == nil || !version.IsKnown():
			continue
		case formatted == Formatted{version.Revision, blob.ID}:
		case known || blob.ID == "" || !f.committer.Cleans(ctx, f.entry, f.data(version), blob.ID):
			continue
		}
		return at
	}
	return -1
}

// applyTo gives a blob's content with the edits that have been made since a version of the file's past.
func (f file) applyTo(blob *checkpoint.Version, since int) ([]byte, bool) {
	if since < 0 {
		return nil, false
	}
	base, isKnown := f.asBlob(f.versions[since], blob, f.conversion)
	current, _ := f.asBlob(f.versions[0], blob, f.conversion)
	var texts []string
	for _, version := range []*checkpoint.Version{base, blob, current} {
		if !isKnown || !version.IsRegular() {
			return nil, false
		}
		data, ok := f.contents.Read(version.Revision)
		if !ok || slices.Contains(data, 0) {
			return nil, false
		}
		texts = append(texts, string(data))
	}
	merged, ok := linediff.Merge(texts[0], texts[1], texts[2])
	return []byte(merged), ok
}

// keepStaged plans what the index is to have afterwards. It reports false if something that is staged would be lost.
func (f file) keepStaged(ctx context.Context, planned *Planned) bool {
	staged, isStaged := f.Staged[f.entry]
	if old := f.Staged[f.entries[f.replaced[f.name]]]; !isStaged && old.To.ID != "" { // it moves to the new spelling
		staged, isStaged = old, true
	}
	if !isStaged {
		return true
	}
	var data []byte
	found := f.oldestHeldBy(ctx, staged.To) >= 0
	if found && planned.Part == nil {
		return true
	}
	if found {
		data = planned.Working
	}
	for since := len(f.versions) - 1; since > 0 && !found; since-- {
		data, found = f.applyTo(f.inGit(staged.To), since)
	}
	planned.Staged = &git.Content{Mode: staged.To.Mode, Data: data}
	if staged.To.Mode == staged.From.Mode && planned.Change.After != nil {
		planned.Staged.Mode = gitMode(planned.Change.After.Mode)
	}
	return found
}
