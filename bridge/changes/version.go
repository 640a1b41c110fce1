package changes

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/pi-easel/pi-easel/bridge/internal/gitcmd"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// version is a file at one moment. A nil version is a file that does not exist.
type version struct {
	// Mode has the permissions, or is [fs.ModeSymlink]. A link's content is its target.
	Mode fs.FileMode `json:"mode"`
	Size int64       `json:"size"`
	// Revision names the content, and is empty if that is not known.
	Revision string `json:"revision,omitempty"`

	data []byte // set once the content has been read
}

func newVersion(mode fs.FileMode, data []byte) *version {
	return &version{Mode: mode, Size: int64(len(data)), Revision: workspace.Revision(data), data: data}
}

// isKnown reports whether the file could be brought to this version.
func (v *version) isKnown() bool { return v == nil || v.Revision != "" }

// equals is false for a version that is not known.
func (v *version) equals(other *version) bool {
	if v == nil || other == nil {
		return v == other
	}
	return v.isKnown() && v.Revision == other.Revision && v.Mode == other.Mode
}

func (v *version) isLink() bool { return v != nil && v.Mode == fs.ModeSymlink }

// isText is true of a missing file, which reads as an empty one.
func (v *version) isText() bool {
	return v == nil || v.isKnown() && utf8.Valid(v.data) && !bytes.ContainsRune(v.data, 0)
}

func (v *version) text() string {
	if v == nil {
		return ""
	}
	return string(v.data)
}

// withoutData returns a version that can be held for thousands of files.
func (v *version) withoutData() *version {
	if v == nil {
		return nil
	}
	return &version{Mode: v.Mode, Size: v.Size, Revision: v.Revision}
}

// withEdit returns v with the edit that turned from into to. It reports false if the edit does not apply to v.
func (v *version) withEdit(from, to *version) (*version, bool) {
	if v.equals(from) || v.equals(to) {
		return to, true
	}
	for _, side := range []*version{v, from, to} {
		if side == nil || side.isLink() || !side.isText() {
			return nil, false
		}
	}
	merged, ok := linediff.Merge(from.text(), v.text(), to.text())
	if from.Mode != to.Mode {
		return newVersion(to.Mode, []byte(merged)), ok
	}
	return newVersion(v.Mode, []byte(merged)), ok
}

// fileStat is zero where there is no file or link.
type fileStat struct {
	gitcmd.Stat
	mode   fs.FileMode
	exists bool
}

func (s fileStat) unknownVersion() *version {
	if !s.exists {
		return nil
	}
	return &version{Mode: s.mode, Size: s.Size}
}

// folder is a project's real folder. Paths in it have slashes.
type folder string

func (f folder) abs(path string) string {
	return string(f) + string(filepath.Separator) + filepath.FromSlash(path)
}

func (f folder) stat(path string) fileStat { return statOf(os.Lstat(f.abs(path))) }

func statOf(info fs.FileInfo, err error) fileStat {
	if err != nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return fileStat{}
	}
	stat := fileStat{gitcmd.Stat{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(info)}, info.Mode().Perm(), true}
	if !info.Mode().IsRegular() {
		stat.mode = fs.ModeSymlink
	}
	return stat
}

// read returns the file as it is now. The content of one that is too large or unreadable is not known.
func (f folder) read(path string) *version {
	stat := f.stat(path)
	if !stat.exists {
		return nil
	}
	if stat.mode == fs.ModeSymlink {
		if target, err := os.Readlink(f.abs(path)); err == nil {
			return newVersion(stat.mode, []byte(target))
		}
	} else if data, _, err := workspace.ReadAtMost(string(f), path, maxFileBytes); err == nil {
		return newVersion(stat.mode, data)
	}
	return stat.unknownVersion()
}

// pathOf returns the path in the folder of the file that an absolute path leads to.
func (f folder) pathOf(abs string) (path string, inside bool) { return f.relative(realPath(abs)) }

// relative is pathOf for a path that has no link to follow.
func (f folder) relative(abs string) (path string, inside bool) {
	rel, err := filepath.Rel(string(f), abs)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// realPath follows the links in as much of a path as exists.
func realPath(abs string) string {
	resolved, err := filepath.EvalSymlinks(abs)
	switch parent := filepath.Dir(abs); {
	case err == nil:
		return resolved
	case errors.Is(err, fs.ErrNotExist) && parent != abs:
		return filepath.Join(realPath(parent), filepath.Base(abs))
	}
	return abs
}
