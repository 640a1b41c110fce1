//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"syscall"
)

func linkCount(file *os.File) (uint64, error) {
	var stat syscall.Stat_t
	err := syscall.Fstat(int(file.Fd()), &stat)
	return uint64(stat.Nlink), err //nolint:unconvert // its type differs among systems
}

func sameOwner(a, b fs.FileInfo) bool {
	first, second := a.Sys().(*syscall.Stat_t), b.Sys().(*syscall.Stat_t)
	return first.Uid == second.Uid && first.Gid == second.Gid
}
