package restore

import (
	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
)

// tree is a folder as it is, and as a plan would leave it.
type tree struct {
	*disk.View
	contents *checkpoint.Contents
	// limits has, by path, the size up to which a file is worth reading. One that no change has a copy of never is.
	limits map[string]int64

	found map[string]*checkpoint.Version // what is on the disk, folders too
	// places says where each of those is. A version that is a target elsewhere can be moved there.
	places map[*checkpoint.Version]string

	// files and folders have the targets that the plan has set. A nil one is to be absent.
	files, folders map[string]*checkpoint.Version
	// replaced has the files that a change has put another in the place of. Their hard links are not to be written.
	replaced map[string]bool
}

func newTree(folder disk.Folder, contents *checkpoint.Contents) *tree {
	return &tree{
		View: disk.NewView(folder), contents: contents, limits: map[string]int64{},
		found: map[string]*checkpoint.Version{}, places: map[*checkpoint.Version]string{},
	}
}

// expect readies the project for the paths of some changes.
func (t *tree) expect(changes []checkpoint.Change) {
	for _, change := range changes {
		for _, side := range []*checkpoint.Version{change.Before, change.After} {
			if side == nil || !side.IsKnown() {
				continue
			}
			for _, name := range []string{change.Path, change.OldPath()} {
				t.limits[name] = max(t.limits[name], checkpoint.MaxFileBytes, 2*side.Size) // it may have grown since
			}
		}
	}
}

func (t *tree) reset() {
	t.files, t.folders = map[string]*checkpoint.Version{}, map[string]*checkpoint.Version{}
	t.replaced = map[string]bool{}
}

// entry reads whatever is at a path, once.
func (t *tree) entry(name string) *checkpoint.Version {
	version, known := t.found[name]
	if known {
		return version
	}
	if stat := t.Stat(name); stat.Exists {
		version = checkpoint.NewVersion(stat, "")
		if limit := t.limits[name]; limit > 0 {
			if data, ok := t.Read(name, stat, limit); ok {
				version = t.contents.Add(stat.Mode, data)
			}
		}
		t.places[version] = name
	}
	t.found[name] = version
	return version
}

// file takes a folder for no file.
func (t *tree) file(name string) *checkpoint.Version {
	if t.Stat(name).IsDir() {
		return nil
	}
	return t.entry(name)
}

func (t *tree) target(name string) *checkpoint.Version {
	if version, isSet := t.files[name]; isSet {
		return version
	}
	return t.file(name)
}

// targetFor is target, but sees folders too if the change moves a whole one.
func (t *tree) targetFor(change checkpoint.Change, name string) *checkpoint.Version {
	if _, isSet := t.files[name]; !isSet && change.From != "" && change.After.Mode.IsDir() {
		return t.entry(name)
	}
	return t.target(name)
}

func (t *tree) setTarget(name string, version *checkpoint.Version) { t.files[name] = version }

// isStill reports whether a version is of the file that was recorded. Without a copy, its identity has to tell.
func (t *tree) isStill(version, recorded *checkpoint.Version) bool {
	place, isOnDisk := t.places[version]
	return version.Equals(recorded) || isOnDisk && recorded.ID != disk.ID{} && t.Stat(place).ID() == recorded.ID
}

func (t *tree) folder(name string) *checkpoint.Version {
	if stat := t.Stat(name); stat.IsDir() {
		return &checkpoint.Version{Mode: stat.Mode}
	}
	return nil
}

func (t *tree) takeBackFolder(change checkpoint.Change) {
	current, isSet := t.folders[change.Path]
	if !isSet {
		current = t.folder(change.Path)
	}
	switch {
	case change.Before == nil, change.After == nil && current == nil:
		t.folders[change.Path] = change.Before
	case change.After != nil && current != nil && current.Mode == change.After.Mode:
		t.folders[change.Path] = change.Before
	}
}
