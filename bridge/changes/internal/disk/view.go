package disk

import (
	"path"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// View is a folder at about one moment. It remembers all that it has looked at.
type View struct {
	Folder
	*filename.Listing
	stats map[string]Stat
}

// NewView does no I/O.
func NewView(folder Folder) *View {
	return &View{folder, filename.NewListing(string(folder)), map[string]Stat{}}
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

// Spelling returns a path as its folders list it. That differs only on a disk that takes several spellings for one name.
func (v *View) Spelling(name string) string {
	if v.Stat(name).Exists {
		return name
	}
	return v.Listing.Spelling(name)
}
