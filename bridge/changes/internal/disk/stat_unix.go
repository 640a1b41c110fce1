//go:build unix

package disk

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openFlags neither follow a link nor wait for the writer of a named pipe.
const openFlags = os.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK

// StatAt looks at an entry of an open folder, which spares the system a whole path for each.
func StatAt(dir *os.File, name string) (Stat, error) { return statAt(int(dir.Fd()), name) }

func lstat(abs string) (Stat, error) { return statAt(unix.AT_FDCWD, abs) }

func canWrite(abs string) bool { return unix.Access(abs, unix.W_OK|unix.X_OK) == nil }

func modeOf(mode uint32) fs.FileMode {
	result := fs.FileMode(mode).Perm()
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		result |= fs.ModeDir
	case unix.S_IFLNK:
		result |= fs.ModeSymlink
	default:
		result |= fs.ModeIrregular
	}
	if mode&unix.S_ISGID != 0 {
		result |= fs.ModeSetgid
	}
	if mode&unix.S_ISVTX != 0 {
		result |= fs.ModeSticky
	}
	return plainMode(result)
}
