package restore

import (
	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
)

// project is a folder as it is, and as a plan would leave it.
type project struct {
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

func newProject(folder disk.Folder, contents *checkpoint.Contents) *project {
	return &project{
		View: disk.NewView(folder), contents: contents, limits: map[string]int64{},
		found: map[string]*checkpoint.Version{}, places: map[*checkpoint.Version]string{},
	}
}

// expect readies the project for the paths of some changes.
func (p *project) expect(changes []checkpoint.Change) {
	for _, change := range changes {
		for _, side := range []*checkpoint.Version{change.Before, change.After} {
			if side == nil || !side.IsKnown() {
				continue
			}
			for _, name := range []string{change.Path, change.OldPath()} {
				p.limits[name] = max(p.limits[name], checkpoint.MaxFileBytes, 2*side.Size) // it may have grown since
			}
		}
	}
}

func (p *project) reset() {
	p.files, p.folders = map[string]*checkpoint.Version{}, map[string]*checkpoint.Version{}
	p.replaced = map[string]bool{}
}

// entry reads whatever is at a path, once.
func (p *project) entry(name string) *checkpoint.Version {
	version, known := p.found[name]
	if known {
		return version
	}
	if stat := p.Stat(name); stat.Exists {
		version = checkpoint.NewVersion(stat, "")
		if limit := p.limits[name]; limit > 0 {
			if data, ok := p.Read(name, stat, limit); ok {
				version = p.contents.Add(stat.Mode, data)
			}
		}
		p.places[version] = name
	}
	p.found[name] = version
	return version
}

// file takes a folder for no file.
func (p *project) file(name string) *checkpoint.Version {
	if p.Stat(name).IsDir() {
		return nil
	}
	return p.entry(name)
}

func (p *project) target(name string) *checkpoint.Version {
	if version, isSet := p.files[name]; isSet {
		return version
	}
	return p.file(name)
}

// targetFor is target, but sees folders too if the change moves a whole one.
func (p *project) targetFor(change checkpoint.Change, name string) *checkpoint.Version {
	if _, isSet := p.files[name]; !isSet && change.From != "" && change.After.Mode.IsDir() {
		return p.entry(name)
	}
	return p.target(name)
}

func (p *project) setTarget(name string, version *checkpoint.Version) { p.files[name] = version }

// isStill reports whether a version is of the file that was recorded. Without a copy, its identity has to tell.
func (p *project) isStill(version, recorded *checkpoint.Version) bool {
	place, isOnDisk := p.places[version]
	return version.Equals(recorded) || isOnDisk && recorded.ID != disk.ID{} && p.Stat(place).ID() == recorded.ID
}

func (p *project) folder(name string) *checkpoint.Version {
	if stat := p.Stat(name); stat.IsDir() {
		return &checkpoint.Version{Mode: stat.Mode}
	}
	return nil
}

func (p *project) takeBackFolder(change checkpoint.Change) {
	current, isSet := p.folders[change.Path]
	if !isSet {
		current = p.folder(change.Path)
	}
	switch {
	case change.Before == nil, change.After == nil && current == nil:
		p.folders[change.Path] = change.Before
	case change.After != nil && current != nil && current.Mode == change.After.Mode:
		p.folders[change.Path] = change.Before
	}
}
