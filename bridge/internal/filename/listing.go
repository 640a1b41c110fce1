package filename

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Listing has the names in the folders below a root, each as it was when first needed. Its paths have slashes, and the
// root's own is ".". It is for one goroutine.
type Listing struct {
	root    string
	folders map[string]map[string]bool
	// folded has the names of some folders by their [Fold].
	folded map[string]map[string][]string
}

// NewListing does no I/O.
func NewListing(root string) *Listing {
	return &Listing{root, map[string]map[string]bool{}, map[string]map[string][]string{}}
}

// Names returns the entries of a folder, or nil if it cannot be read.
func (l *Listing) Names(dir string) map[string]bool {
	names, known := l.folders[dir]
	if !known {
		names = list(filepath.Join(l.root, dir))
		l.folders[dir] = names
	}
	return names
}

// Spelling returns a path as its folders list it. Whatever is missing of it stays as it is spelled.
func (l *Listing) Spelling(name string) string {
	spelled := "."
	for part := range strings.SplitSeq(name, "/") {
		spelled = path.Join(spelled, l.entry(spelled, part))
	}
	return spelled
}

// entry is the name under which a folder lists what a spelling reaches.
func (l *Listing) entry(dir, spelling string) string {
	if _, isListed := l.folders[dir]; !isListed && !l.mayHaveOtherSpelling(dir, spelling) || l.Names(dir)[spelling] {
		return spelling
	}
	reached, err := Lstat(filepath.Join(l.root, dir, spelling))
	if err != nil {
		return spelling
	}
	alike := l.byFold(dir)[Fold(spelling)]
	for _, name := range alike {
		// A disk that ignores only the case, or only the form, can have several.
		if info, err := Lstat(filepath.Join(l.root, dir, name)); err == nil && (len(alike) == 1 || os.SameFile(info, reached)) {
			return name
		}
	}
	return spelling
}

// mayHaveOtherSpelling spares most disks the listing of a folder, which may be large.
func (l *Listing) mayHaveOtherSpelling(dir, name string) bool {
	others := []string{swapCase(name), strings.ToUpper(name), strings.ToLower(name), norm.NFC.String(name), norm.NFD.String(name)}
	return slices.ContainsFunc(slices.Compact(others), func(other string) bool {
		return other != name && exists(filepath.Join(l.root, dir, other))
	})
}

func (l *Listing) byFold(dir string) map[string][]string {
	if l.folded[dir] == nil {
		l.folded[dir] = map[string][]string{}
		for name := range l.Names(dir) {
			l.folded[dir][Fold(name)] = append(l.folded[dir][Fold(name)], name)
		}
	}
	return l.folded[dir]
}

func list(dir string) map[string]bool {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil
	}
	names := make(map[string]bool, len(entries))
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	return names
}
