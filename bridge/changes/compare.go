package changes

import (
	"context"
	"errors"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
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
func (r Reviews) Compare(ctx context.Context, scope Scope, paths []string) (Comparison, error) {
	running := r.turns.running()
	if running != "" && scope.has(running) {
		return Comparison{}, ErrUnderWay
	}
	set, contents, err := r.turns.open(ctx, scope)
	if err != nil {
		return Comparison{}, err
	}
	defer contents.Close()
	later := r.turns.ids(ctx, func(id string) bool { return id > scope.MessageID && !scope.has(id) && r.turns.branch.Has(id) })
	hasGaps := func(turn checkpoint.Record) bool { return turn.Failure != "" || turn.Uncovered != "" }
	comparison := Comparison{
		Files: map[string]ComparedFile{}, IsComplete: !r.isOff && !slices.ContainsFunc(set.turns, hasGaps),
		ChangedAny: len(set.changes) > 0, IsLatest: running == "" && len(later) == 0,
	}
	absent, matching := map[string]string{}, filename.MatchingIn(string(r.dir.folder))
	for path := range setOf(paths) {
		name, _ := r.dir.folder.Resolve(path)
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
	comparison.Ignored = r.dir.ignoredAmong(ctx, absent)
	return comparison, nil
}
