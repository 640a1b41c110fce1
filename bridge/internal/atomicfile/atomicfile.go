// Package atomicfile replaces a file in one step: a reader sees the old content or the new, never a part.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// ErrNotAlike means that a new file cannot have the owner or the extended attributes of the one that it would replace.
var ErrNotAlike = errors.New("a new file would have another owner or other attributes")

// Options says how a file is written.
type Options struct {
	// Perm is the file's mode, whatever it was before.
	Perm fs.FileMode
	// Umask lets the umask narrow Perm, as it does for any new file.
	Umask bool
	// Sync flushes the data to the disk before the rename, so that a power cut cannot leave an empty file.
	// A file that can be rebuilt, or that means nothing after a reboot, does not need it.
	Sync bool
	// Temporary, if set, is the result of [TemporaryName], for a caller that must know it beforehand.
	Temporary string
	// BeforeRename, if set, is called once the temporary file is complete, before each try to rename it.
	// Its error cancels the write.
	BeforeRename func() error
}

// TemporaryName is a new name for the file that will replace name.
func TemporaryName(name string) string {
	return filepath.Join(filepath.Dir(name), ".easel-"+rand.Text()+".tmp")
}

// Write replaces or creates the file at path. Its folder must exist.
func Write(path string, data []byte, options Options) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return WriteIn(root, filepath.Base(path), data, options)
}

// WriteIn is Write for a file under root.
func WriteIn(root *os.Root, name string, data []byte, options Options) error {
	temporary := cmp.Or(options.Temporary, TemporaryName(name))
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, options.Perm)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && !options.Umask {
		err = file.Chmod(options.Perm)
	}
	if err == nil && options.Sync {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = whileBusy(isBusy, func() error {
			if options.BeforeRename != nil {
				if err := options.BeforeRename(); err != nil {
					return err
				}
			}
			return root.Rename(temporary, name)
		})
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}

// whileBusy tries again for about a second.
func whileBusy(busy func(error) bool, try func() error) error {
	for wait := time.Millisecond; ; wait *= 2 {
		if err := try(); !busy(err) || wait > time.Second {
			return err
		}
		time.Sleep(wait)
	}
}
