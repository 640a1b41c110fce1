package worktree

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// Limits on what is uncommitted. Files past the bytes are listed without their content.
const (
	maxListed       = 5000
	maxContentBytes = 64 << 20
)

// Uncommitted lists the files that differ from HEAD, or only one of them, and counts those past the limit. It runs none
// of the repository's programs, so it takes a filtered file for changed if its times or its size are.
func (t *Tree) Uncommitted(ctx context.Context, only string) (changes []checkpoint.Change, unlisted int, err error) {
	inHead, err := t.suspects(ctx, only)
	if err != nil {
		return nil, 0, err
	}
	names := slices.Sorted(maps.Keys(inHead))
	conversions, err := t.Repo.Conversions(ctx, names)
	if err != nil {
		return nil, 0, err
	}
	trustsModes := t.Repo.TrustsModes(ctx)
	names = slices.DeleteFunc(names, func(name string) bool { return t.isAsCommitted(name, inHead[name], conversions[name], trustsModes) })
	names, unlisted = names[:min(len(names), maxListed)], max(len(names)-maxListed, 0)

	var blobs []git.Blob
	room, fits := int64(maxContentBytes), map[string]bool{}
	for _, name := range names {
		if size := t.view.Stat(name).Size; size <= room {
			room, fits[name] = room-size, true
			if conversions[name] != git.Filtered {
				blobs = append(blobs, inHead[name])
			}
		}
	}
	if err := t.load(ctx, blobs); err != nil {
		return nil, 0, err
	}
	for _, name := range names {
		change := checkpoint.Change{Path: name, Before: t.inGit(inHead[name]), After: checkpoint.NewVersion(t.view.Stat(name), "")}
		if fits[name] {
			change.After, _ = t.asBlob(t.onDisk(name), change.Before, conversions[name])
		}
		if !trustsModes && change.Before.IsRegular() && change.After.IsRegular() {
			change.After.Mode = change.Before.Mode
		}
		changes = append(changes, change)
	}
	return changes, unlisted, nil
}

// suspects finds the files that may differ from HEAD, each with what HEAD has.
func (t *Tree) suspects(ctx context.Context, only string) (map[string]git.Blob, error) {
	inHead := map[string]git.Blob{}
	untracked, err := t.Repo.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range untracked {
		inHead[name] = git.Blob{}
	}
	err = t.Repo.Tracked(ctx, func(entry git.Entry) {
		if entry.Unwatched || only != "" && filename.Fold(entry.Path) != filename.Fold(only) {
			return
		}
		stat := t.view.Lstat(entry.Path)
		if entry.Racy || entry.Stat != (git.Stat{Size: stat.Size, Modified: stat.Modified, Changed: stat.Changed}) {
			inHead[entry.Path] = git.Blob{Mode: entry.Mode, ID: entry.Blob}
		}
	})
	for name, staged := range t.Staged {
		inHead[name] = staged.From
	}
	maps.DeleteFunc(inHead, func(name string, blob git.Blob) bool {
		return blob.Mode == git.Submodule || strings.HasSuffix(name, "/") || strings.HasPrefix(name, "../")
	})
	inHead = t.byRealName(inHead)
	maps.DeleteFunc(inHead, func(name string, _ git.Blob) bool { return only != "" && name != only })
	return inHead, err
}

// byRealName takes what HEAD has for some files by git's names. A staged deletion keeps its name, since that is how a
// change of spelling shows.
func (t *Tree) byRealName(inHead map[string]git.Blob) map[string]git.Blob {
	named := make(map[string]git.Blob, len(inHead))
	for entry, blob := range inHead {
		name := t.view.Spelling(entry)
		if staged, isStaged := t.Staged[entry]; isStaged && staged.To.ID == "" {
			name = entry
		}
		if named[name].ID == "" || name == entry && blob.ID != "" {
			named[name] = blob
		}
	}
	return named
}

// isAsCommitted keeps nothing in memory, since every file is a suspect once a project has been copied.
func (t *Tree) isAsCommitted(name string, blob git.Blob, conversion git.Conversion, trustsModes bool) bool {
	stat := t.view.Stat(name)
	if blob.ID == "" || !stat.IsFile() {
		return blob.ID == "" && !stat.IsFile()
	}
	data, ok := t.view.Read(name, stat, checkpoint.MaxFileBytes)
	converted, _ := conversion.Apply(data, nil)
	return ok && (!trustsModes || gitMode(stat.Mode) == blob.Mode) && (git.IsBlobOf(blob.ID, data) || git.IsBlobOf(blob.ID, converted))
}
