package push

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

const (
	fileVersion = 1
	// lockTimeout is for a sidecar that was suspended while it held the file's lock.
	lockTimeout = 5 * time.Second
	lockRetry   = 5 * time.Millisecond
)

// record is the content of the file.
type record struct {
	Version int `json:"version"`
	// The VAPID keys tell a push service that a message comes from the server that was subscribed to.
	PublicKey     string       `json:"publicKey"`
	PrivateKey    string       `json:"privateKey"`
	Subscriptions []subscriber `json:"subscriptions"` // oldest first
}

// file is the path of the record. All of the user's sidecars share it, so it is read anew for each use.
type file string

// read gives an empty record if there is no file, or a damaged one: browsers subscribe again when they see a new key.
// It refuses another version's, which must not be overwritten.
func (f file) read() (record, error) {
	data, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return record{Version: fileVersion}, nil
	} else if err != nil {
		return record{}, fmt.Errorf("the push subscriptions cannot be read: %w", err)
	}
	var r record
	err = json.Unmarshal(data, &r)
	switch {
	case r.Version > fileVersion:
		return record{}, fmt.Errorf("%s was written by a newer Easel: its version is %d, not %d", f, r.Version, fileVersion)
	case err != nil || r.Version != fileVersion:
		slog.Warn("the push subscriptions are damaged, and start anew", "file", f, "error", err)
		return record{Version: fileVersion}, nil
	}
	return r, nil
}

// update changes the record while no other sidecar does. It writes nothing if that leaves it the same.
func (f file) update(change func(*record) error) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	lock := flock.New(string(f) + ".lock")
	defer func() { _ = lock.Close() }()
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("the push subscriptions cannot be locked: %w", err)
	}
	r, err := f.read()
	if err != nil {
		return err
	}
	before, _ := json.Marshal(r) // strings always encode
	if err := change(&r); err != nil {
		return err
	}
	if after, _ := json.Marshal(r); !bytes.Equal(before, after) {
		return workspace.WriteAtomic(string(f), after, 0o600)
	}
	return nil
}
