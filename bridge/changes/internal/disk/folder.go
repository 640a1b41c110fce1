package disk

import (
	"bytes"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// Folder is a project's real folder. Paths in it have slashes, and its own is ".".
type Folder string

// NewFolder gives a folder its real name.
func NewFolder(abs string) Folder { return Folder(filename.Real(abs)) }

// Abs is a path as the system takes it.
func (f Folder) Abs(name string) string {
	return string(f) + string(filepath.Separator) + filepath.FromSlash(name)
}

// Rel is the inverse of Abs, for a path that has no link to follow.
func (f Folder) Rel(abs string) (name string, inside bool) {
	rel, err := filepath.Rel(string(f), abs)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Resolve returns the real name of the file that a write to an absolute path would reach.
func (f Folder) Resolve(abs string) (name string, inside bool) {
	if name, inside = f.Rel(filename.Real(abs)); !inside {
		return "", false
	}
	return name, true
}

// Overlaps reports whether one of the folders is in the other.
func (f Folder) Overlaps(other Folder) bool {
	_, below := f.Rel(string(other))
	_, above := other.Rel(string(f))
	return above || below
}

// Lstat asks the system, which follows the links among a path's folders and may ignore letter case. A [View] does neither.
func (f Folder) Lstat(name string) Stat {
	stat, _ := lstat(f.Abs(name)) // what cannot be looked at cannot be changed either
	return stat
}

// CanWrite reports whether files can be made and removed in a folder.
func (f Folder) CanWrite(dir string) bool { return canWrite(f.Abs(dir)) }

// Open opens a file or a folder, but not through a link in its place.
func (f Folder) Open(name string) (*os.File, error) { return os.OpenFile(f.Abs(name), openFlags, 0) }

// Read returns a file's content or a link's target. It reports false if that is unreadable or over the limit.
func (f Folder) Read(name string, stat Stat, limit int64) (data []byte, ok bool) {
	if stat.Mode == fs.ModeSymlink {
		target, err := os.Readlink(f.Abs(name))
		return []byte(target), err == nil
	}
	if !stat.IsFile() || stat.Size > limit {
		return nil, false
	}
	file, err := f.Open(name)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }()
	buffer := bytes.NewBuffer(make([]byte, 0, stat.Size+bytes.MinRead))
	size, err := buffer.ReadFrom(io.LimitReader(file, limit+1))
	return buffer.Bytes(), err == nil && size <= limit
}

// Parents yields the folders above a path, nearest first, without the project's own.
func Parents(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path.Dir(name); dir != "." && yield(dir); {
			dir = path.Dir(dir)
		}
	}
}

// IsDependency reports whether a path is among installed packages, which come last where room is limited.
func IsDependency(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case "node_modules", "site-packages", ".venv", "vendor":
			return true
		}
	}
	return false
}
