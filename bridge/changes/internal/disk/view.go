package disk

import "path"

// View is a folder at about one moment. It remembers all that it has looked at.
type View struct {
	Folder
	stats map[string]Stat
	names map[string]map[string]bool
}

// NewView does no I/O.
func NewView(folder Folder) *View {
	return &View{Folder: folder, stats: map[string]Stat{}, names: map[string]map[string]bool{}}
}

// Stat finds nothing below a link, and nothing under another spelling.
func (v *View) Stat(name string) Stat {
	stat, known := v.stats[name]
	if known {
		return stat
	}
	if name == "." || v.lists(path.Dir(name), path.Base(name)) {
		stat = v.Lstat(name)
	}
	v.stats[name] = stat
	return stat
}

// lists gives the benefit of the doubt to a folder that can be entered but not read.
func (v *View) lists(dir, name string) bool {
	if !v.Stat(dir).IsDir() {
		return false
	}
	names := v.Names(dir)
	return names == nil || names[name]
}

// Names returns the entries of a folder, or nil if it cannot be read.
func (v *View) Names(dir string) map[string]bool {
	names, known := v.names[dir]
	if !known {
		names = v.readNames(dir)
		v.names[dir] = names
	}
	return names
}

func (v *View) readNames(dir string) map[string]bool {
	file, err := v.Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	list, err := file.Readdirnames(-1)
	if err != nil {
		return nil
	}
	names := make(map[string]bool, len(list))
	for _, name := range list {
		names[name] = true
	}
	return names
}

// Spelling returns a path as its folders list it. That differs only on a disk that takes several spellings for one name.
func (v *View) Spelling(name string) string {
	if name == "." {
		return name
	}
	dir := v.Spelling(path.Dir(name))
	name = path.Join(dir, path.Base(name))
	if !v.Stat(dir).IsDir() || v.Stat(name).Exists {
		return name
	}
	if twin := v.Lstat(name); twin.Exists {
		for other := range v.Names(dir) {
			if v.Stat(path.Join(dir, other)).ID() == twin.ID() {
				return path.Join(dir, other)
			}
		}
	}
	return name
}
