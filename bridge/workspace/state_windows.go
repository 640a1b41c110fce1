package workspace

import (
	"io/fs"
	"os"
	"syscall"
)

func linkCount(file *os.File) (uint64, error) {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return uint64(info.NumberOfLinks), err
}

// sameOwner is true on Windows, where a new file takes its access rights from its folder.
func sameOwner(_, _ fs.FileInfo) bool { return true }
