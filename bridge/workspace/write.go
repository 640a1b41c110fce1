package workspace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// ErrConflict means that a file is no longer as its writer last read it.
var ErrConflict = errors.New("changed on disk")

// saving makes a check and its rename one step, so that of two saves on one revision only the first succeeds.
var saving sync.Mutex

// Save replaces a file that is still at revision base, or with an empty base creates it and its folders. It keeps the
// file's mode and writes through a symlink. A file that already holds data is left alone, so a save can be repeated.
func Save(projectDir, path string, data []byte, base string) (revision string, err error) {
	at, err := locate(projectDir, path)
	if err != nil {
		return "", err
	}
	if len(data) > MaxFileBytes {
		return "", at.tooLarge(int64(len(data)), MaxFileBytes)
	}
	root, err := os.OpenRoot(at.root)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()

	revision = revisionOf(data)
	saving.Lock()
	defer saving.Unlock()
	current, err := at.revision()
	switch {
	case err != nil:
		return "", err
	case current == revision:
		return revision, nil
	case current == "" && base == "":
		err = create(root, at.target, data)
	case current == base:
		err = overwrite(root, at.target, data)
	case base == "":
		return "", fmt.Errorf("%s already exists, or has %w", at.rel, ErrConflict)
	default:
		return "", fmt.Errorf("%s has %w", at.rel, ErrConflict)
	}
	if err != nil {
		return "", at.explain(err)
	}
	return revision, nil
}

// revision is empty for a missing file.
func (at location) revision() (string, error) {
	data, err := at.read(MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return revisionOf(data), err
}

func create(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return replace(root, name, data, 0o666, false)
}

func overwrite(root *os.Root, name string, data []byte) error {
	info, err := root.Stat(name)
	if err != nil {
		return err
	}
	// A rename asks only for the folder's permission, and would go past the file's own.
	if info.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("the file is read-only: %w", fs.ErrPermission)
	}
	return replace(root, name, data, info.Mode().Perm(), true)
}

// WriteAtomic is os.WriteFile where a reader sees the old file or the new one, never a part. It confines nothing.
func WriteAtomic(path string, data []byte, perm fs.FileMode) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return replace(root, filepath.Base(path), data, perm, true)
}

// replace renames a finished temporary file over name. Unless exactPerm is set, the umask narrows perm.
func replace(root *os.Root, name string, data []byte, perm fs.FileMode, exactPerm bool) error {
	temporary := filepath.Join(filepath.Dir(name), ".easel-"+rand.Text()+".tmp")
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && exactPerm {
		err = file.Chmod(perm)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}
