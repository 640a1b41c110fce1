// Package disk looks at a project's files as they really are: it follows no link, and takes a name only in the
// spelling that its folder lists, even on a disk that ignores letter case.
package disk

import (
	"io/fs"
	"time"
)

// Stat is zero where there is nothing. Times are nanoseconds since 1970.
type Stat struct {
	Exists bool
	// Mode has the kind and the permissions. A link has no permissions.
	Mode                    fs.FileMode
	Size, Modified, Changed int64
	// Born and Inode are zero if the system does not tell them.
	Born  int64
	Inode uint64
}

// ID tells one file from all others, wherever it is moved.
type ID struct {
	Inode uint64 `json:"inode,omitempty"`
	Born  int64  `json:"born,omitempty"`
	// Modified and Size stand in where one of the others is not known, since an inode is used again and two files can
	// be born at once. Such an ID changes when the file is written.
	Modified int64 `json:"modified,omitempty"`
	Size     int64 `json:"size,omitempty"`
}

// ID identifies the file.
func (s Stat) ID() ID {
	if s.Inode == 0 || s.Born == 0 {
		return ID{s.Inode, s.Born, s.Modified, s.Size}
	}
	return ID{Inode: s.Inode, Born: s.Born}
}

// IsSameFile reports whether two looks at one path saw the same file, even if it was written in between.
func (s Stat) IsSameFile(other Stat) bool { return s.Inode == other.Inode && s.Born == other.Born }

// IsDir is false for a link to a folder.
func (s Stat) IsDir() bool { return s.Mode.IsDir() }

// IsFile is true for a regular file and for a link.
func (s Stat) IsFile() bool { return s.Exists && s.Mode.Type()&^fs.ModeSymlink == 0 }

// A file's time is behind the system's clock by up to a tick of the kernel's. Some disks keep only whole seconds, or
// every other one.
const (
	clockLag   = 12 * time.Millisecond
	coarseStep = 2 * time.Second
)

func isCoarse(fileTime int64) bool { return fileTime%int64(time.Second) == 0 }

// MayBeBornBefore is false if the system does not tell when files are born.
func (s Stat) MayBeBornBefore(moment time.Time) bool {
	return s.Born != 0 && mayBeBefore(s.Born, moment)
}

// MayBeModifiedBefore reports whether the file's content claims to be older than a moment.
func (s Stat) MayBeModifiedBefore(moment time.Time) bool { return mayBeBefore(s.Modified, moment) }

// mayBeBefore is also true where a disk's coarse times leave it open.
func mayBeBefore(fileTime int64, moment time.Time) bool {
	return fileTime < moment.Add(-clockLag).UnixNano()
}

// IsRacy reports whether the file, looked at no earlier than now, could be written again and keep its Stat.
func (s Stat) IsRacy(now time.Time) bool {
	isRecent := func(fileTime int64) bool {
		step := clockLag
		if isCoarse(fileTime) {
			step += coarseStep
		}
		return fileTime >= now.Add(-step).UnixNano()
	}
	return isRecent(s.Changed) || isRecent(s.Modified) && s.Modified < now.Add(time.Minute).UnixNano()
}

// plainMode leaves out the bits that Easel neither compares nor restores.
func plainMode(mode fs.FileMode) fs.FileMode {
	switch mode.Type() {
	case 0:
		return mode.Perm()
	case fs.ModeDir:
		return mode & (fs.ModeDir | fs.ModePerm | fs.ModeSetgid | fs.ModeSticky)
	case fs.ModeSymlink:
		return fs.ModeSymlink
	}
	return fs.ModeIrregular
}
