package changes

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
)

// Comparison is what some turns did to certain files.
type Comparison struct {
	// Files has those that changed, by the path that was asked for.
	Files map[string]ComparedFile
	// IsComplete says that the others are known not to have changed, except for the Ignored, which a command may have.
	IsComplete bool
	Ignored    map[string]bool
	// ChangedAny says that a file changed, whichever it was. IsLatest says that no later turn has begun or changed any.
	ChangedAny, IsLatest bool
}

// ComparedFile is one file's change.
type ComparedFile struct {
	File
	// Lines is nil unless its text is stored.
	Lines *linediff.Diff
}

// ErrUnderWay says that a turn has not ended, so that its changes are not known yet.
var ErrUnderWay = errors.New("the turn is under way")

// Compare looks up the files at some absolute paths. One that has been renamed is found by its old name.
func (s Session) Compare(ctx context.Context, scope Scope, paths []string) (Comparison, error) {
	running := s.store.recordings.running(s.id)
	if running != "" && scope.has(running) {
		return Comparison{}, ErrUnderWay
	}
	set, contents, err := s.open(ctx, scope)
	if err != nil {
		return Comparison{}, err
	}
	defer contents.Close()
	later := s.turnIDs(ctx, func(id string) bool { return id > scope.MessageID && !scope.has(id) && s.branch.Has(id) })
	hasGaps := func(turn checkpoint.Record) bool { return turn.Failure != "" || turn.Uncovered != "" }
	comparison := Comparison{
		Files: map[string]ComparedFile{}, IsComplete: !s.store.off.Load() && !slices.ContainsFunc(set.turns, hasGaps),
		ChangedAny: len(set.changes) > 0, IsLatest: running == "" && len(later) == 0,
	}
	absent, matching := map[string]string{}, filename.MatchingIn(string(s.folder))
	for path := range setOf(paths) {
		name, _ := s.folder.Resolve(path)
		key := matching.Key(name) // the file may have been deleted since, or have got another spelling
		at := slices.IndexFunc(set.changes, func(c checkpoint.Change) bool { return matching.Key(c.OldPath()) == key || matching.Key(c.Path) == key })
		if at < 0 {
			absent[path] = name
			continue
		}
		file := ComparedFile{File: set.files[at]}
		if diff, ok := contents.Diff(set.changes[at]); ok {
			file.Lines = &diff
		}
		comparison.Files[path] = file
	}
	comparison.Ignored = s.ignoredAmong(ctx, absent)
	return comparison, nil
}

// ignoredAmong takes the names of some files by their absolute paths, and gives the paths of those that are ignored.
func (s Session) ignoredAmong(ctx context.Context, names map[string]string) map[string]bool {
	repo, paths := s.store.reviews.repo(ctx, s.folder), map[string]bool{}
	if repo == nil {
		for path, name := range names {
			paths[path] = snapshot.IgnoredWithoutGit(s.folder, name)
		}
		return paths
	}
	ignored, err := repo.Ignored(ctx, slices.Collect(maps.Values(names)))
	for path, name := range names {
		paths[path] = ignored[name] || err != nil
	}
	return paths
}
