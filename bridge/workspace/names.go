package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/ignore"
)

// coarsestClock is the tick of a FAT drive. What changed more recently may change again without getting a new time.
const coarsestClock = 2 * time.Second

// name is a path from the project's folder. A folder's ends in a slash.
type name struct {
	path, folded string
	depth        int
}

func (n *name) kind() string {
	if strings.HasSuffix(n.path, "/") {
		return Directory
	}
	return File
}

// names is all that can be found in a project.
type names struct {
	directory string
	entries   []name
	// sources are the folders and ignore files that were read, each with its time of change just before.
	sources map[string]time.Time
	read    time.Time
}

// current reports whether reading the names again would give the same.
func (n *names) current() bool {
	for path, changed := range n.sources {
		if n.read.Sub(changed) < coarsestClock || !modifiedAt(path).Equal(changed) {
			return false
		}
	}
	return true
}

// modifiedAt is the zero time for what is missing.
func modifiedAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (n *names) add(rel, suffix string) {
	path := filepath.ToSlash(rel) + suffix
	n.entries = append(n.entries, name{path, fold(path), strings.Count(path, "/")})
}

func (n *names) addSource(rel ...string) {
	path := filepath.Join(n.directory, filepath.Join(rel...))
	n.sources[path] = modifiedAt(path)
}

// readNames goes breadth first, so that its limit costs only the deepest files.
func readNames(directory string) (*names, error) {
	type folder struct {
		rel   string
		rules ignore.Rules
	}
	top, err := Locate(directory, ".")
	if err != nil {
		return nil, err
	}
	all := &names{directory: directory, sources: map[string]time.Time{}, read: time.Now()}
	all.addSource(".git", "info", "exclude")
	queue := []folder{{".", rulesAbove(directory, ".")}}
	for seen := 0; len(queue) > 0 && seen < MaxEntries; queue = queue[1:] {
		dir, rules := queue[0].rel, queue[0].rules
		all.addSource(dir)
		children, _ := Location{Rel: dir, Root: top.Root, Target: dir}.readDir() // an unreadable folder has no matches
		seen += len(children)
		if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == ".gitignore" }) {
			all.addSource(dir, ".gitignore")
			rules = rules.With(ownRules(directory, dir))
		}
		for _, child := range children {
			rel := filepath.Join(dir, child.Name())
			switch {
			case child.Name() == ".git" || rules.Ignores(filepath.ToSlash(rel), child.IsDir()):
			case child.IsDir():
				all.add(rel, "/")
				queue = append(queue, folder{rel, rules})
			case child.Type().IsRegular() || isLinkToFile(directory, rel):
				all.add(rel, "")
			}
		}
	}
	return all, nil
}

func isLinkToFile(directory, rel string) bool {
	info, err := stat(directory, rel)
	return err == nil && info.Mode().IsRegular()
}
