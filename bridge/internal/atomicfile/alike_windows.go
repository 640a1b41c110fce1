package atomicfile

import (
	"os"
	"syscall"
)

// HasOtherLinks reports whether a file has further hard links, which a rename over it would cut off.
func HasOtherLinks(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var info syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return err == nil && info.NumberOfLinks > 1
}

// MakeAlike has nothing to do on Windows, where a new file takes its access rights from its folder.
func MakeAlike(_, _ string) error { return nil }
