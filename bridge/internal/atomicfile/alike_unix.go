//go:build unix

package atomicfile

import (
	"bytes"
	"errors"
	"syscall"

	"github.com/pkg/xattr"
)

// HasOtherLinks reports whether a file has further hard links, which a rename over it would cut off.
func HasOtherLinks(path string) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) == nil && stat.Nlink > 1
}

// MakeAlike gives a temporary file the extended attributes of the file that it is to replace. It fails with
// [ErrNotAlike] if it cannot, or if their owners differ.
func MakeAlike(temporary, original string) error {
	// Who owns a new file depends on the system, the mount and the folder, so only the file itself can tell.
	var created, old syscall.Stat_t
	if err := syscall.Lstat(temporary, &created); err != nil {
		return err
	}
	if err := syscall.Lstat(original, &old); errors.Is(err, syscall.ENOENT) {
		return nil
	}
	if created.Uid != old.Uid || created.Gid != old.Gid {
		return ErrNotAlike
	}
	names, _ := xattr.List(original) // many file systems have none
	for _, name := range names {
		value, err := xattr.Get(original, name)
		if err != nil {
			return ErrNotAlike
		}
		// Some attributes, such as a security label, are given to every new file and cannot be set.
		if given, err := xattr.Get(temporary, name); err == nil && bytes.Equal(given, value) {
			continue
		}
		if err := xattr.Set(temporary, name, value); err != nil {
			return ErrNotAlike
		}
	}
	return nil
}
