// Package sharedfile locks and reads the files that all of a user's sidecars share. Those may be of different builds.
package sharedfile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = time.Millisecond

// Lock waits for a lock file, which it makes with its folder. The timeout is for a sidecar that was suspended while it
// held the lock, and its error is a [context.DeadlineExceeded].
func Lock(ctx context.Context, path string, timeout time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return func() { _ = lock.Close() }, nil
}

// ErrDamaged means that no build of Easel can read a file, so it may be replaced.
var ErrDamaged = errors.New("the file is damaged")

// Read decodes a JSON file whose field "version" must be the one given. A later version's file is not damaged, and
// must not be overwritten.
func Read[T any](path string, version int) (T, error) {
	var value, none T
	data, err := os.ReadFile(path)
	if err != nil {
		return none, err
	}
	var head struct {
		Version int `json:"version"`
	}
	err = errors.Join(json.Unmarshal(data, &head), json.Unmarshal(data, &value))
	switch {
	case head.Version > version:
		return none, fmt.Errorf("a newer Easel has written %s; update this one", path)
	case err != nil:
		return none, fmt.Errorf("%w: %w", ErrDamaged, err)
	case head.Version != version:
		return none, fmt.Errorf("%w: its version is %d", ErrDamaged, head.Version)
	}
	return value, nil
}
