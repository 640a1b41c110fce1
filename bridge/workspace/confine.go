// Package workspace finds, lists and reads the files of a project.
//
// A path is relative to the project's folder, or absolute. Nothing outside that folder is ever opened, whether by
// name or through a symlink.
package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

var (
	// ErrOutside means that a path, or a symlink on it, leaves the project.
	ErrOutside = errors.New("outside the project")
	// ErrBadPath means that a path cannot name what was asked for, such as a folder given for a file.
	ErrBadPath = errors.New("not a usable path")
)

// maxPathBytes is Linux's own limit, and the highest of the common systems.
const maxPathBytes = 4096

// Resolve returns path as an absolute path under the directory as spelled. The file need not exist.
func Resolve(directory, path string) (abs string, err error) {
	at, err := Locate(directory, path)
	return at.Abs, err
}

// ResolveListed is [Resolve] with the path below the directory spelled as its folders list it, as in [List].
func ResolveListed(directory, path string) (abs string, err error) {
	at, err := Locate(directory, path)
	if err != nil {
		return "", err
	}
	return filepath.Join(directory, filename.NewListing(at.Root).Spelling(filepath.ToSlash(at.Rel))), nil
}

// A Location is a path known to stay inside its project.
type Location struct {
	Abs    string // under the project's folder as spelled
	Rel    string // the same, from that folder
	Root   string // the project's real folder
	Target string // what Rel really is, from Root, as [RealPath] names it
}

// Locate follows symlinks itself because os.Root refuses every absolute one, even into the project. Files are still
// opened through os.Root, which holds if a link changes in between.
func Locate(directory, path string) (Location, error) {
	if len(path) > maxPathBytes || strings.ContainsRune(path, 0) {
		return Location{}, fmt.Errorf("%.80q is %w", path, ErrBadPath)
	}
	root, err := RealFolder(directory)
	if err != nil {
		return Location{}, fmt.Errorf("the project's folder: %w", err)
	}
	named := path
	if !filepath.IsAbs(named) {
		named = filepath.Join(directory, named)
	}
	rel, ok := within(directory, named)
	if !ok {
		rel, ok = within(root, named)
	}
	if !ok {
		rel, ok = within(root, filename.Spelling(named))
	}
	if !ok {
		return Location{}, fmt.Errorf("%s is %w", path, ErrOutside)
	}
	followed, err := RealPath(filepath.Join(root, rel))
	if err != nil {
		return Location{}, fmt.Errorf("%s is %w: %w", path, ErrBadPath, err)
	}
	target, ok := within(root, followed)
	if !ok {
		return Location{}, fmt.Errorf("%s links to a place %w", path, ErrOutside)
	}
	return Location{Abs: filepath.Join(directory, rel), Rel: rel, Root: root, Target: target}, nil
}

func within(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// RealPath is the one name of what a path reaches: it has no link on it, and is spelled as its folders list it. The
// path's end may be missing.
func RealPath(path string) (string, error) { return filename.Resolve(path) }

// RealFolder is [RealPath] for a folder that has to exist.
func RealFolder(directory string) (string, error) {
	resolved, err := RealPath(directory)
	if err == nil {
		_, err = os.Stat(resolved)
	}
	return resolved, err
}
