package restore

import (
	"cmp"
	"path"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
)

// losses is the content that is gone and will not come back. A file that the same or an earlier turn wrote may be all
// that is left of it, as an archive or a backup is.
type losses struct {
	// deleted is one of the changes' deletions, and deletedIgnored one of an ignored file.
	deleted, deletedIgnored string
	deletedBySize           map[int64]string
	// The maps have the files that were written over too. Size and name are all that is known of one without a copy.
	byRevision, byName map[string]string
	bySize             map[int64]string
}

func newLosses() *losses {
	return &losses{deletedBySize: map[int64]string{}, byRevision: map[string]string{}, byName: map[string]string{}, bySize: map[int64]string{}}
}

func (l *losses) add(set Set, skipped map[string]Skip) {
	for _, lost := range set.Lost {
		l.remember(lost.Path, &checkpoint.Version{Size: lost.Size, Revision: lost.Revision})
		if lost.Deleted {
			l.deletedIgnored, l.deletedBySize[lost.Size] = cmp.Or(l.deletedIgnored, lost.Path), lost.Path
		}
	}
	for _, change := range set.Changes {
		if _, stays := skipped[change.Path]; !stays || change.Before == nil || change.From != "" {
			continue
		}
		if change.After == nil {
			l.deleted, l.deletedBySize[change.Before.Size] = cmp.Or(l.deleted, change.Path), change.Path
		}
		l.remember(change.Path, change.Before)
	}
}

func (l *losses) remember(name string, version *checkpoint.Version) {
	if version.Size == 0 {
		return
	}
	l.byName[path.Base(name)] = name
	if version.IsKnown() {
		l.byRevision[version.Revision] = name
	} else {
		l.bySize[version.Size] = name
	}
}

// mayBeIn names a lost file whose content taking a change back might remove.
func (l *losses) mayBeIn(change checkpoint.Change) string {
	if change.After == nil || change.Before.Equals(change.After) {
		return ""
	}
	held := l.byRevision[change.After.Revision]
	if change.Before == nil {
		held = cmp.Or(held, l.deleted)
	}
	// Builds delete ignored files all the time, and a tool that names its file copies no other.
	if !change.ByCommand {
		return held
	}
	if name := path.Base(change.Path); change.Before == nil {
		held = cmp.Or(held, l.deletedIgnored, l.byName[strings.TrimSuffix(name, path.Ext(name))])
	}
	if change.Before != nil && change.After.Size > change.Before.Size { // it may have been appended
		held = cmp.Or(held, l.deletedBySize[change.After.Size-change.Before.Size])
	}
	return cmp.Or(held, l.bySize[change.After.Size])
}
