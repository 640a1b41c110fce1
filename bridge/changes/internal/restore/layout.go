package restore

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
)

// layout works out whether the targets fit together, and with all else that is in the folder.
type layout struct {
	*tree
	skip func(path string, why Skip)
	// leaving has what is on the disk and goes.
	leaving map[string]bool
	// needed has the folders that must exist.
	needed map[string]bool
	// writable is by folder.
	writable map[string]bool
}

// layOut turns the targets into changes. It calls skip for each one that has no room, and the result is then of no use.
func (p *tree) layOut(skip func(path string, why Skip)) Plan {
	l := layout{p, skip, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	plan := Plan{Changes: l.fileChanges(), tree: p}
	for _, change := range plan.Changes {
		if change.After == nil || change.From != "" {
			l.leaving[change.OldPath()] = true
		}
		if change.After != nil {
			l.need(path.Dir(change.Path))
		}
	}
	plan.Folders = l.folderChanges()
	for _, change := range plan.Changes {
		if why := l.obstacle(change); why.Reason != "" {
			skip(change.Path, why)
		}
	}
	return plan
}

func (l layout) need(dir string) {
	for ; dir != "." && !l.needed[dir]; dir = path.Dir(dir) {
		l.needed[dir] = true
	}
}

func (l layout) fileChanges() (changes []checkpoint.Change) {
	moved := map[string]bool{}
	for name, target := range l.files {
		current := l.file(name)
		if target == nil || target.Equals(current) {
			continue
		}
		change := checkpoint.Change{Path: name, Before: current, After: target, InPlace: !l.replaced[name]}
		if from, isOnDisk := l.places[target]; isOnDisk && current == nil && l.files[from] == nil && from != name {
			change.From, change.Before, moved[from] = from, target, true
		} else if !target.IsKnown() {
			l.skip(name, Skip{Reason: checkpoint.NameTaken})
		}
		changes = append(changes, change)
	}
	for name, target := range l.files {
		if current := l.file(name); target == nil && current != nil && !moved[name] {
			changes = append(changes, checkpoint.Change{Path: name, Before: current})
		}
	}
	checkpoint.Sort(changes)
	return changes
}

func (l layout) folderChanges() (changes []checkpoint.Change) {
	for name, target := range l.folders {
		if target != nil && !l.Stat(name).IsDir() && l.fileInPlaceOf(name) == "" {
			l.need(name)
		}
	}
	// A folder goes only if all in it does, so the deepest are decided first.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(l.folders))) {
		current, target := l.folder(name), l.folders[name]
		switch {
		case current == nil:
		case target == nil && !l.needed[name] && l.isEmptied(name):
			l.leaving[name] = true
			changes = append(changes, checkpoint.Change{Path: name, Before: current})
		case target != nil && target.Mode != current.Mode:
			changes = append(changes, checkpoint.Change{Path: name, Before: current, After: target})
		}
	}
	for name := range l.needed {
		if !l.Stat(name).IsDir() {
			changes = append(changes, checkpoint.Change{Path: name, After: l.newFolder(name)})
		}
	}
	checkpoint.Sort(changes)
	return changes
}

func (l layout) isEmptied(dir string) bool {
	names := l.Names(dir)
	for name := range names {
		if !l.leaving[dir+"/"+name] {
			return false
		}
	}
	return names != nil
}

// newFolder gives a folder whose mode was not recorded that of the one above it.
func (l layout) newFolder(name string) *checkpoint.Version {
	for ; name != "."; name = path.Dir(name) {
		if version := cmp.Or(l.folders[name], l.folder(name)); version != nil {
			return version
		}
	}
	return l.folder(".")
}

// fileInPlaceOf names a file or a link that will be where a folder has to be, or one above it.
func (l layout) fileInPlaceOf(dir string) string {
	for ; dir != "."; dir = path.Dir(dir) {
		if target, isSet := l.files[dir]; target != nil || !isSet && l.Stat(dir).Exists && !l.Stat(dir).IsDir() {
			return dir
		}
	}
	return ""
}

// obstacle says why a change cannot be made, if it cannot.
func (l layout) obstacle(change checkpoint.Change) Skip {
	if change.After != nil {
		if file := l.fileInPlaceOf(path.Dir(change.Path)); file != "" {
			return Skip{checkpoint.InTheWay, file}
		}
		// On a disk that ignores letter case, what is there may be spelled differently.
		if there := l.Spelling(change.Path); (change.Before == nil || change.From != "") && l.Stat(there).Exists && !l.leaving[there] {
			return Skip{checkpoint.InTheWay, there}
		}
	}
	if change.From == "" && change.Before.IsRegular() && change.After.IsRegular() {
		return Skip{} // it can be written in place
	}
	for _, name := range []string{change.Path, change.OldPath()} {
		if dir := l.existingFolder(name); !l.canWrite(dir) {
			return Skip{checkpoint.ReadOnly, dir}
		}
	}
	return Skip{}
}

// existingFolder is the nearest one above a path.
func (p *tree) existingFolder(name string) string {
	dir := path.Dir(name)
	for dir != "." && !p.Stat(dir).IsDir() {
		dir = path.Dir(dir)
	}
	return dir
}

// canWrite counts a folder whose mode the plan changes, since that is opened up meanwhile.
func (l layout) canWrite(dir string) bool {
	writable, known := l.writable[dir]
	if !known {
		target := l.folders[dir]
		writable = l.leaving[dir] || target != nil && target.Mode != l.Stat(dir).Mode || l.CanWrite(dir)
		l.writable[dir] = writable
	}
	return writable
}
