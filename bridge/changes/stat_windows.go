package changes

import (
	"io/fs"
	"syscall"
)

// changeTime is the time of creation, which is what Git for Windows keeps in its place.
func changeTime(info fs.FileInfo) int64 {
	return info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
}
