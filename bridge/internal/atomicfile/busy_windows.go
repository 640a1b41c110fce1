package atomicfile

import (
	"errors"

	"golang.org/x/sys/windows"
)

// isBusy reports whether a rename failed because some process has the file open without FILE_SHARE_DELETE, as most
// readers and virus scanners do for a moment.
func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
