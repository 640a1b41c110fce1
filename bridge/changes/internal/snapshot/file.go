package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
)

// File is a file, a link or a folder at one moment.
type File struct {
	disk.Stat
	// Ignored says that git ignores it.
	Ignored bool
	// Unlisted marks a folder whose entries are not known.
	Unlisted bool
	// Revision is set if the content can be had from [Tracker.Read]. [Tracker.Load] may find more.
	Revision string

	blob blob
	racy bool // its Stat will not prove it unchanged
}

// blob is git's copy of a file.
type blob struct {
	repo  *git.Repo
	entry *git.Entry
	// usable says that the file can be made from it. Otherwise git merely takes it for the file's content.
	usable bool
}

func (b blob) id() string {
	if b.entry == nil {
		return ""
	}
	return b.entry.Blob
}

// differs reports whether a path has changed in any way that matters. Either side may be nil.
func (f *File) differs(other *File) bool {
	switch {
	case f == nil || other == nil:
		return f != other
	case f.Mode != other.Mode || f.ID() != other.ID():
		return true
	}
	return !f.IsDir() && !f.SameContent(other)
}

// SameContent reports whether two files are known to have the same bytes and mode. Either may be nil.
func (f *File) SameContent(other *File) bool {
	switch {
	case f == nil || other == nil:
		return f == other
	case f.Mode != other.Mode || f.Size != other.Size:
		return false
	case f.Revision != "" && other.Revision != "":
		return f.Revision == other.Revision
	case f.blob.usable && other.blob.usable:
		return f.blob.id() == other.blob.id()
	case !f.hasContent() && !other.hasContent(), f.Ignored && !f.hasContent(), other.Ignored && !other.hasContent():
		return f.ID() == other.ID() && f.Modified == other.Modified
	}
	return f.Stat == other.Stat && (f == other || !f.racy)
}

func (f *File) hasContent() bool { return f.Revision != "" || f.blob.usable }

// node is an entry of the tree that a scan makes. A scan shares the nodes that have not changed with the one before.
type node struct {
	File
	name     string
	children []*node // by name
	// judged says that a scan has decided whether it is ignored.
	judged bool
	// skipped says that a scan had no room for its copy, so that later ones need not try.
	skipped bool
	rules   *ruleFile // of a folder's .gitignore
}

// maxIgnoredBytes is the largest ignored file that is copied. That takes in settings and secrets, which a command may
// move, and the files whose sizes say too little to recognise a copy by.
const maxIgnoredBytes = 16 << 10

func (n *node) needsCopy() bool {
	return n.IsFile() && !n.hasContent() && !n.skipped && (!n.Ignored || n.Size <= maxIgnoredBytes)
}

func (n *node) file() *File {
	if n == nil || !n.IsFile() && !n.IsDir() {
		return nil
	}
	return &n.File
}

func (n *node) entries() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) child(name string) *node {
	at, found := slices.BinarySearchFunc(n.entries(), name, func(child *node, name string) int { return cmp.Compare(child.name, name) })
	if !found {
		return nil
	}
	return n.children[at]
}

// find returns the node at a path, or nil. It reports false if the scan did not look there.
func (n *node) find(path string) (found *node, listed bool) {
	if n == nil {
		return nil, false
	}
	for name := range strings.SplitSeq(path, "/") {
		if n != nil && n.Unlisted {
			return nil, false
		}
		n = n.child(name)
	}
	return n, true
}

// compareFolders appends the differences between the entries of two folders, of which either may be nil.
func (t *Tracker) compareFolders(differences []Difference, prefix string, before, after *node) []Difference {
	for old, now := before.entries(), after.entries(); len(old) > 0 || len(now) > 0; {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].name < now[0].name:
			differences, old = t.compare(differences, prefix+old[0].name, old[0], nil), old[1:]
		case len(old) == 0 || old[0].name > now[0].name:
			differences, now = t.compare(differences, prefix+now[0].name, nil, now[0]), now[1:]
		default:
			if old[0] != now[0] {
				differences = t.compare(differences, prefix+old[0].name, old[0], now[0])
			}
			old, now = old[1:], now[1:]
		}
	}
	return differences
}

func (t *Tracker) compare(differences []Difference, path string, before, after *node) []Difference {
	if t.Excluded(path) {
		return differences
	}
	if _, pinned := t.pins[path]; !pinned && before.file().differs(after.file()) {
		differences = append(differences, Difference{path, before.file(), after.file()})
	}
	// Entries that come into sight, or go out of it, have not changed.
	if before != nil && after != nil && before.IsDir() && after.IsDir() && (before.Unlisted || after.Unlisted) {
		return differences
	}
	return t.compareFolders(differences, path+"/", before, after)
}
