package httpfront

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

const (
	keyFileVersion = 1
	// maxKeys bounds the browsers that are signed in. One more signs out the oldest.
	maxKeys = 100
)

// browserKey is what the server keeps of a key. The key itself is only in its browser.
type browserKey struct {
	ID     string `json:"id"`
	Digest digest `json:"sha256"`
	// Address is where the server listened when it issued the key. The key is good there only, because
	// once the server has moved, another program can serve a page at that address which reads the key.
	Address string `json:"address"`
	// TokenID and Cwd are those of the terminal whose token was traded for the key.
	TokenID string `json:"tokenId"`
	Cwd     string `json:"cwd"`
}

type keyFile struct {
	Version int          `json:"version"`
	Keys    []browserKey `json:"keys"`
}

// keyStore holds the browsers' keys, and keeps them in a file if it has a path.
type keyStore struct {
	path string
	// fileMu orders the changes, each with its write, so that requests never wait for the disk.
	fileMu sync.Mutex

	mu       sync.Mutex
	keys     []browserKey // the first is the next to be evicted
	valid    context.Context
	withdraw context.CancelFunc
}

// openKeyStore starts without keys if the file cannot be read: a link signs each browser in again.
func openKeyStore(path string) *keyStore {
	keys, err := readKeyFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("cannot read the browsers' keys", "file", path, "error", err)
	}
	s := &keyStore{path: path, keys: keys}
	s.valid, s.withdraw = context.WithCancel(context.Background())
	return s
}

func readKeyFile(path string) ([]browserKey, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file keyFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if file.Version != keyFileVersion {
		return nil, fmt.Errorf("its version is %d, not %d", file.Version, keyFileVersion)
	}
	return file.Keys, nil
}

func (s *keyStore) write(keys []browserKey) error {
	if s.path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	data, _ := json.Marshal(keyFile{keyFileVersion, keys}) // strings always encode
	return workspace.WriteAtomic(s.path, data, 0o600)
}

// find returns a key that is good at an address, with a context that ends when the keys are dropped.
func (s *keyStore) find(address string, fits func(browserKey) bool) (browserKey, context.Context, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.keys, fits); i >= 0 && s.keys[i].Address == address {
		return s.keys[i], s.valid, true
	}
	return browserKey{}, nil, false
}

// issue makes a key. The browser's previous key stays good, since its other tabs may be sending it
// at this moment, but becomes the next to be evicted.
func (s *keyStore) issue(terminal Terminal, address, previousID string) string {
	secret := rand.Text()
	key := browserKey{Digest: digestOf(secret), Address: address, TokenID: digestOf(terminal.Token).id(), Cwd: terminal.Cwd}
	key.ID = key.Digest.id()

	s.fileMu.Lock()
	defer s.fileMu.Unlock()
	s.mu.Lock()
	keys := append(slices.Clone(s.keys), key)
	if i := slices.IndexFunc(keys, func(k browserKey) bool { return k.ID == previousID }); i >= 0 {
		keys = slices.Concat(keys[i:i+1], keys[:i], keys[i+1:])
	}
	keys = keys[max(0, len(keys)-maxKeys):]
	s.keys = keys
	s.mu.Unlock()
	if err := s.write(keys); err != nil {
		slog.Warn("cannot store a browser's key, so it ends with this process", "file", s.path, "error", err)
	}
	return secret
}

func (s *keyStore) drop() error {
	s.fileMu.Lock()
	defer s.fileMu.Unlock()
	s.mu.Lock()
	s.withdraw()
	s.keys = nil
	s.valid, s.withdraw = context.WithCancel(context.Background())
	s.mu.Unlock()
	if err := os.Remove(s.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
