package worktree

import (
	"cmp"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
)

// naming says which of git's entries each file of a commit becomes. On a disk that ignores case or Unicode form, a
// session's steps, HEAD and the index can all spell one file differently, and the commit must still have it once.
type naming struct {
	// entries has git's name for each file that is to be planned, by the name that the steps have for it.
	entries map[string]string
	// replaced has the old name of each file whose spelling the commit changes, by its new one.
	replaced map[string]string
	// unclear has the files that are staged under a spelling which no commit of them could keep.
	unclear map[string]bool
}

// namer works out a naming.
type namer struct {
	naming
	tree      *Tree
	steps     Steps
	spellings git.Spellings
	// staged has the name of each file whose content is staged, by its key.
	staged map[string]string
	// folders has the spellings that the uncommitted steps have for each folder, by its key.
	folders map[string]map[string]bool
}

func (t *Tree) nameEntries(spellings git.Spellings, steps Steps, names []string) naming {
	n := namer{naming{map[string]string{}, map[string]string{}, map[string]bool{}}, t, steps, spellings, map[string]string{}, map[string]map[string]bool{}}
	for name, staged := range t.Staged {
		if staged.To.ID != "" {
			n.staged[spellings.Key(name)] = name
		}
	}
	byFile := map[string][]string{}
	for _, name := range names {
		byFile[spellings.Key(name)] = append(byFile[spellings.Key(name)], name)
		if steps.last(name).isPending() {
			n.addFolders(name)
		}
	}
	for key, names := range byFile {
		n.nameFile(names, n.staged[key])
	}
	return n.naming
}

func (n namer) addFolders(name string) {
	for dir := range disk.Parents(name) {
		key := n.spellings.Key(dir)
		if n.folders[key] == nil {
			n.folders[key] = map[string]bool{}
		}
		n.folders[key][dir] = true
	}
}

// nameFile takes all the spellings that the steps have for one file, and the one under which it is staged, if any.
func (n namer) nameFile(names []string, staged string) {
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(n.steps.last(a).Turn, n.steps.last(b).Turn) })
	var present, removed string
	for _, name := range names {
		switch last := n.steps.last(name); {
		case n.tree.view.Stat(name).IsFile():
			present = name
		case removed == "" && last.After == nil && last.isPending():
			removed = name
		}
	}
	name := cmp.Or(present, removed, names[len(names)-1])
	inHead := n.spellings.InCommit(cmp.Or(removed, name))
	switch {
	case present == "":
		n.entries[name] = cmp.Or(inHead, staged, name)
	case removed != "" && inHead != "": // the session has changed the spelling
		n.entries[name] = n.newEntry(name)
	default:
		n.entries[name] = cmp.Or(staged, inHead, n.newEntry(name))
	}
	if old := cmp.Or(removed, inHead); inHead != "" && inHead != n.entries[name] && old != name {
		n.entries[old], n.replaced[name] = inHead, old
	}
	n.unclear[name] = staged != "" && staged != n.entries[name] && staged != n.entries[n.replaced[name]] ||
		inHead != "" && inHead != n.entries[name] && n.replaced[name] == ""
}

// newEntry keeps HEAD's spelling of the folders above a file, unless the session has changed that.
func (n namer) newEntry(name string) string {
	for dir := range disk.Parents(name) {
		if len(n.folders[n.spellings.Key(dir)]) > 1 {
			return n.spellings.Composed(name)
		}
	}
	return n.spellings.InFolderOfCommit(name)
}
