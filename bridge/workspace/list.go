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
}

// List returns a folder's entries by name, folders first. It leaves out .git and what cannot be opened: devices,
// pipes, and symlinks that dangle or leave the project.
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
		info, err := child.Info()
		if child.Type() == fs.ModeSymlink {
			info, err = stat(directory, rel)
		}
		if err != nil || child.Name() == ".git" || !info.IsDir() && !info.Mode().IsRegular() {
			continue
		}
		entry := Entry{
			Name:     child.Name(),
			Path:     filepath.ToSlash(rel),
			Absolute: filepath.Join(directory, rel),
			Type:     Directory,
			Ignored:  rules.Ignores(filepath.ToSlash(rel), info.IsDir()),
		}
		if !info.IsDir() {
			entry.Type, entry.Size = File, info.Size()
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return entries, nil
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
