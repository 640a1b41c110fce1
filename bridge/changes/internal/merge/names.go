package merge

import (
	"path"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// places are where one file is, from the top of each folder. They differ only on a disk that ignores case or Unicode
// form, where git and the two folders can each have another spelling for it.
type places struct {
	ours, theirs string
	// merged is where the result goes.
	merged string
	// isContested says that another of their files has the same place in our folder.
	isContested bool
}

// placed is one of their changes.
type placed struct {
	git.Difference
	at places
}

// place finds the files of some changes to the repository at a path. If they have changed a file's spelling, and our disk
// cannot hold both, the deletion and the addition become one change.
func (m Merger) place(at string, differences []git.Difference) (changes []placed) {
	matching := filename.MatchingIn(string(m.Ours.Folder))
	deleted, remaining, leaving := map[string]git.Difference{}, map[string]int{}, map[string]bool{}
	for _, d := range differences {
		if key := matching.Key(d.Path); d.To.ID != "" {
			remaining[key]++
		} else {
			deleted[key], leaving[m.Ours.Spelling(path.Join(at, d.Path))] = d, true
		}
	}
	for _, d := range differences {
		name, key := path.Join(at, d.Path), matching.Key(d.Path)
		c := placed{d, places{ours: m.Ours.Spelling(name), theirs: name, isContested: remaining[key] > 1}}
		switch old, isRespelled := deleted[key]; {
		case d.To.ID == "" && (remaining[key] > 0 || old != d):
			continue
		case d.To.ID == "":
			c.at.merged = c.at.ours
		case d.From.ID == "" && (isRespelled || !m.Ours.Stat(c.at.ours).Exists):
			c.at.theirs = m.Theirs.Spelling(name)
			c.From, c.at.merged = old.From, m.newPlace(c.at.theirs, leaving)
		default:
			c.at.theirs, c.at.merged = m.Theirs.Spelling(name), c.at.ours
		}
		changes = append(changes, c)
	}
	return changes
}

// newPlace keeps their spelling, but for those of our folders that stay.
func (m Merger) newPlace(name string, leaving map[string]bool) string {
	for dir := range disk.Parents(name) {
		if ours := m.Ours.Spelling(dir); ours != dir && m.Ours.Stat(ours).IsDir() && !m.isEmptied(ours, leaving) {
			return ours + strings.TrimPrefix(name, dir)
		}
	}
	return name
}

// isEmptied reports whether a folder of ours has files, and loses them all.
func (m Merger) isEmptied(dir string, leaving map[string]bool) bool {
	names := m.Ours.Names(dir)
	for name := range names {
		if entry := dir + "/" + name; !leaving[entry] && (!m.Ours.Stat(entry).IsDir() || !m.isEmptied(entry, leaving)) {
			return false
		}
	}
	return len(names) > 0
}
