package task

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/internal/ignore"
)

const (
	includeName = ".worktreeinclude"
	// defaultIncludes stands in for that file.
	defaultIncludes = ".env*\n"
	// piIncludes is what Pi loads from a project. Without it, a task would lack the project's guards. Sessions stay behind.
	piIncludes = ".pi/\n.agents/\nAGENTS.md\nAGENTS.override.md\nCLAUDE.md\n!*.jsonl\n"
)

// includes chooses the ignored files that a task gets.
type includes struct {
	place
	own, pi ignore.Rules
	// matching is that of the project's disk. The rules go by its keys.
	matching filename.Matching
	// searches says that the rules are the user's own, and so may name a file deep in an ignored folder.
	searches bool
}

func (f folder) readIncludes() includes {
	rules := includes{place: f.place, matching: filename.MatchingIn(f.origin.Root)}
	rules.pi = rules.parse(piIncludes, ".")
	for _, dir := range []string{".", filepath.ToSlash(f.origin.Subfolder)} {
		if content, err := os.ReadFile(filepath.Join(f.origin.Root, dir, includeName)); err == nil {
			rules.own, rules.searches = rules.own.With(rules.parse(string(content), dir)), true
		}
	}
	if !rules.searches {
		rules.own = rules.parse(defaultIncludes, ".")
	}
	return rules
}

func (i includes) parse(content, dir string) ignore.Rules {
	return ignore.Parse([]byte(i.matching.Key(content)), i.matching.Key(dir))
}

func (i includes) has(name string, isDir bool) bool {
	name = i.matching.Key(name)
	return i.own.Ignores(name, isDir) || i.pi.Ignores(name, isDir)
}

// enters reports whether a folder may have files to copy.
func (i includes) enters(name, abs string) bool {
	switch {
	case exists(filepath.Join(abs, "pyvenv.cfg")): // a copy of a Python environment would still install into the original
		return false
	case i.has(name, true):
		return true
	}
	return i.searches && path.Base(name) != "node_modules" && !exists(filepath.Join(abs, ".git")) && !isCache(abs)
}

// copyIgnored copies what the rules name among the ignored files and folders of the repository at a path.
func (i includes) copyIgnored(at string, ignored []string) error {
	project := filename.NewListing(i.origin.Root)
	for _, name := range ignored {
		name = project.Spelling(path.Join(at, name))
		if exists(filepath.Join(i.kept(), name)) || exists(filepath.Join(i.worktree(), name)) {
			continue
		}
		err := filepath.WalkDir(filepath.Join(i.origin.Root, name), func(abs string, entry fs.DirEntry, err error) error {
			name := filepath.ToSlash(rebase(abs, i.origin.Root, "."))
			switch {
			case err != nil && i.has(name, true):
				return err
			case err != nil, entry.IsDir() && !i.enters(name, abs):
				return fs.SkipDir
			case entry.IsDir() || !i.has(name, entry.Type() == fs.ModeSymlink): // a link may stand for a folder
				return nil
			}
			return i.copyFile(abs, entry)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (i includes) copyFile(source string, entry fs.DirEntry) error {
	target := i.FromProject(source)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	switch entry.Type() {
	case 0:
		return copyRegular(source, target)
	case fs.ModeSymlink:
		return i.copyLink(source, target)
	}
	return nil // a socket or a pipe belongs to a running program
}

// copyLink makes a link that leads to the task's own version of what is in the project, and to the same place otherwise.
func (i includes) copyLink(source, target string) error {
	destination, err := os.Readlink(source)
	if err != nil {
		return err
	}
	if filepath.IsAbs(destination) {
		destination = i.FromProject(destination)
	} else if abs := filepath.Join(filepath.Dir(source), destination); !isWithin(abs, i.origin.Root) {
		destination = abs
	}
	return os.Symlink(destination, target)
}
