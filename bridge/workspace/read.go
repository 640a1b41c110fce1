package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// MaxFileBytes is the most that is read or saved. A table of 100,000 rows by 20 columns takes about 20 MB.
const MaxFileBytes = 128 << 20

// ErrTooLarge means that a file is over the limit.
var ErrTooLarge = errors.New("too large")

// Read returns a file's bytes, and its revision, which depends on those bytes alone.
func Read(directory, path string) (data []byte, revision string, err error) {
	return ReadAtMost(directory, path, MaxFileBytes)
}

// ReadAtMost is Read with a lower limit. A larger file is refused unread.
func ReadAtMost(directory, path string, limit int64) (data []byte, revision string, err error) {
	at, err := Locate(directory, path)
	if err != nil {
		return nil, "", err
	}
	if data, err = at.Read(min(limit, MaxFileBytes)); err != nil {
		return nil, "", err
	}
	return data, Revision(data), nil
}

// Read refuses a file of more than limit bytes.
func (at Location) Read(limit int64) ([]byte, error) {
	file, err := at.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := at.StatRegular(file, limit)
	if err != nil {
		return nil, err
	}
	buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	size, err := buffer.ReadFrom(io.LimitReader(file, limit+1))
	if size > limit {
		return nil, at.TooLarge(limit)
	}
	return buffer.Bytes(), err
}

// StatRegular refuses anything but a regular file of at most limit bytes.
func (at Location) StatRegular(file *os.File, limit int64) (os.FileInfo, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is %w: it is not a file", at.Rel, ErrBadPath)
	case info.Size() > limit:
		return nil, at.TooLarge(limit)
	}
	return info, nil
}

// Open does not block, as it otherwise would on a named pipe.
func (at Location) Open() (*os.File, error) {
	root, err := os.OpenRoot(at.Root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	file, err := root.OpenFile(at.Target, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, at.Explain(err)
	}
	return file, nil
}

// Explain rewrites a system error to name the user's path, rather than a system call and a temporary file.
func (at Location) Explain(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	return fmt.Errorf("%s: %w", at.Rel, err)
}

// TooLarge is the error for a file that is over a limit.
func (at Location) TooLarge(limit int64) error {
	const megabyte = 1 << 20
	return fmt.Errorf("%s is %w: the limit is %.1f MB", at.Rel, ErrTooLarge, float64(limit)/megabyte)
}

// Revision is the revision of a file with these bytes.
func Revision(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
