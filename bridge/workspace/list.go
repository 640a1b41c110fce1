package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// MaxEntries is the most that is listed of one folder, and the most that one search looks at.
const MaxEntries = 100_000

// Types of an [Entry].
const (
	File      = "file"
	Directory = "directory"
)

// Entry is a file or a folder. Its JSON is what OpenCode's clients and PiAgentUI both expect.
type Entry struct {
	Name     string `json:"name"`
	Path     string `json:"path"` // from the project's folder, with forward slashes
	Absolute string `json:"absolute"`
	Type     string `json:"type" ts:"FileType"`
	Size     int64  `json:"size"`
	Ignored  bool   `json:"ignored"`
	// LinkProblem is set for a symlink that cannot be opened.
	LinkProblem string `json:"linkProblem,omitempty" ts:"LinkProblem"`
}

// The reasons why a symlink cannot be opened.
const (
	LinkLeavesProject = "outside"
	LinkIsBroken      = "broken"
)

// List returns a folder's entries by name, folders first. It leaves out .git, devices and pipes.
func List(directory, path string) ([]Entry, error) {
	at, err := Locate(directory, path)
	if err != nil {
		return nil, err
	}
	children, err := at.readDir()
	if err != nil {
		return nil, err
	}
	rules := rulesAbove(directory, at.Rel).With(ownRules(directory, at.Rel))
	entries := []Entry{}
	for _, child := range children {
		rel := filepath.Join(at.Rel, child.Name())
		entry, isListed := describeChild(directory, rel, child)
		if !isListed || child.Name() == ".git" {
			continue
		}
		entry.Name, entry.Path, entry.Absolute = child.Name(), filepath.ToSlash(rel), filepath.Join(directory, rel)
		entry.Ignored = rules.Ignores(entry.Path, entry.Type == Directory)
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return entries, nil
}

// describeChild gives an entry its type and size, which for a symlink are those of what it leads to.
func describeChild(directory, rel string, child fs.DirEntry) (entry Entry, isListed bool) {
	info, err := child.Info()
	if child.Type() == fs.ModeSymlink {
		if info, err = stat(directory, rel); err != nil {
			return describeUnusableLink(filepath.Join(directory, rel)), true
		}
	}
	switch {
	case err != nil:
		return Entry{}, false
	case info.IsDir():
		return Entry{Type: Directory}, true
	}
	return Entry{Type: File, Size: info.Size()}, info.Mode().IsRegular()
}

// describeUnusableLink tells nothing of a target outside the project but whether it is a folder.
func describeUnusableLink(path string) Entry {
	switch info, err := os.Stat(path); {
	case err != nil:
		return Entry{Type: File, LinkProblem: LinkIsBroken}
	case info.IsDir():
		return Entry{Type: Directory, LinkProblem: LinkLeavesProject}
	}
	return Entry{Type: File, LinkProblem: LinkLeavesProject}
}

// stat describes what path leads to.
func stat(directory, path string) (fs.FileInfo, error) {
	at, err := Locate(directory, path)
	if err != nil {
		return nil, err
	}
	return os.Stat(filepath.Join(at.Root, at.Target))
}

func (at Location) readDir() ([]fs.DirEntry, error) {
	dir, err := at.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	children, err := dir.ReadDir(MaxEntries)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return nil, fmt.Errorf("%s is %w: it is not a folder", at.Rel, ErrBadPath)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, at.Explain(err)
	}
	return children, nil
}
