package push

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/pi-easel/pi-easel/bridge/sharedfile"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

const (
	fileVersion = 1
	lockTimeout = 5 * time.Second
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
	r, err := sharedfile.Read[record](string(f), fileVersion)
	switch {
	case err == nil:
		return r, nil
	case errors.Is(err, sharedfile.ErrDamaged):
		slog.Warn("the push subscriptions are damaged, and start anew", "file", f, "error", err)
	case !errors.Is(err, fs.ErrNotExist):
		return record{}, fmt.Errorf("the push subscriptions cannot be read: %w", err)
	}
	return record{Version: fileVersion}, nil
}

// update changes the record while no other sidecar does. It writes nothing if that leaves it the same.
func (f file) update(change func(*record) error) error {
	unlock, err := sharedfile.Lock(context.Background(), string(f)+".lock", lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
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
