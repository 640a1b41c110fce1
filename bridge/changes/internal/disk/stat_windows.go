package disk

import (
	"os"
	"path/filepath"
	"syscall"
)

const openFlags = os.O_RDONLY

// StatAt looks at an entry of an open folder.
func StatAt(dir *os.File, name string) (Stat, error) { return lstat(filepath.Join(dir.Name(), name)) }

// lstat gives the time of creation for Changed too, as Git for Windows does.
func lstat(abs string) (Stat, error) {
	info, err := os.Lstat(abs)
	if err != nil {
		return Stat{}, err
	}
	born := info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
	return Stat{Exists: true, Mode: plainMode(info.Mode()), Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: born, Born: born}, nil
}

// canWrite cannot tell on Windows, where the write itself says.
func canWrite(string) bool { return true }
