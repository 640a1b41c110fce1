package httpfront

import (
	"bytes"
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
	// keyFileVersion 2 has added the phones to version 1, and changed nothing else.
	keyFileVersion = 2
	// maxKeys bounds the browsers that are signed in, phones aside. One more signs out the oldest.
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
	// Phone is set if the key was given for a phone's code.
	Phone *phoneRecord `json:"phone,omitempty"`

	// valid ends when the key leaves the store.
	valid    context.Context
	withdraw context.CancelFunc
}

func newKey(terminal Terminal, address string) (secret string, key browserKey) {
	secret = rand.Text()
	key = browserKey{Digest: digestOf(secret), Address: address, TokenID: digestOf(terminal.Token).id(), Cwd: terminal.Cwd}
	key.ID = key.Digest.id()
	key.valid, key.withdraw = context.WithCancel(context.Background())
	return secret, key
}

func (k browserKey) isPhone() bool { return k.Phone != nil }

type keyFile struct {
	Version   int              `json:"version"`
	Keys      []browserKey     `json:"keys"`
	SignedOut []signedOutPhone `json:"signedOut,omitempty"`
}

// keyStore holds the browsers' keys, and keeps them in a file if it has a path.
type keyStore struct {
	path string
	// fileMu orders the changes, each with its write, so that requests never wait for the disk. It guards the next two fields.
	fileMu sync.Mutex
	// stored is what the file holds, as [keyStore.encode] gives it.
	stored []byte
	closed bool

	mu        sync.Mutex
	keys      []browserKey // the first that is no phone's is the next to be evicted
	signedOut []signedOutPhone
	saveDue   bool // a timer will store when the phones were last seen
}

// openKeyStore starts without keys if the file cannot be read: a link signs each browser in again.
func openKeyStore(path string) *keyStore {
	file, err := readKeyFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("cannot read the browsers' keys", "file", path, "error", err)
	}
	s := &keyStore{path: path, keys: file.Keys, signedOut: file.SignedOut}
	for i := range s.keys {
		s.keys[i].valid, s.keys[i].withdraw = context.WithCancel(context.Background())
	}
	s.stored = s.encode()
	return s
}

func readKeyFile(path string) (file keyFile, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return keyFile{}, err
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return keyFile{}, err
	}
	if file.Version < 1 || file.Version > keyFileVersion {
		return keyFile{}, fmt.Errorf("its version is %d, not %d", file.Version, keyFileVersion)
	}
	return file, nil
}

// encode gives nil if there is nothing to keep. The caller holds mu.
func (s *keyStore) encode() []byte {
	if len(s.keys)+len(s.signedOut) == 0 {
		return nil
	}
	data, _ := json.Marshal(keyFile{keyFileVersion, s.keys, s.signedOut}) // strings and numbers always encode
	return data
}

// change calls edit with mu held, ends the open requests of each key that it has taken out, and stores the result.
func (s *keyStore) change(edit func()) error {
	s.fileMu.Lock()
	defer s.fileMu.Unlock()
	s.mu.Lock()
	before := slices.Clone(s.keys)
	edit()
	for _, key := range before {
		if !slices.ContainsFunc(s.keys, func(k browserKey) bool { return k.ID == key.ID }) {
			key.withdraw()
		}
	}
	data := s.encode()
	s.mu.Unlock()
	// Without keys the file goes in any case, since one that could not be read may still hold some.
	if s.path == "" || s.closed || data != nil && bytes.Equal(data, s.stored) {
		return nil
	}
	err := writeKeyFile(s.path, data)
	if err == nil {
		s.stored = data
	}
	return err
}

func writeKeyFile(path string, data []byte) error {
	if data == nil {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return workspace.WriteAtomic(path, data, 0o600)
}

// close writes the file for the last time, since it is about to be the next server's.
func (s *keyStore) close() {
	s.saveLastSeen()
	s.fileMu.Lock()
	defer s.fileMu.Unlock()
	s.closed = true
}

// find returns a key that is good at an address, with a context that ends when the key does.
func (s *keyStore) find(address string, fits func(browserKey) bool) (browserKey, context.Context, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.keys, fits); i >= 0 && s.keys[i].Address == address {
		return s.keys[i], s.keys[i].valid, true
	}
	return browserKey{}, nil, false
}

// issue makes a key. The browser's previous key stays good, since its other tabs may be sending it
// at this moment, but becomes the next to be evicted.
func (s *keyStore) issue(terminal Terminal, address, previousID string) string {
	secret, key := newKey(terminal, address)
	err := s.change(func() {
		var phones, browsers []browserKey
		for _, k := range append(s.keys, key) {
			switch {
			case k.isPhone():
				phones = append(phones, k)
			case k.ID == previousID:
				browsers = slices.Insert(browsers, 0, k)
			default:
				browsers = append(browsers, k)
			}
		}
		s.keys = slices.Concat(phones, browsers[max(0, len(browsers)-maxKeys):])
	})
	if err != nil {
		slog.Warn("cannot store a browser's key, so it ends with this process", "file", s.path, "error", err)
	}
	return secret
}

func (s *keyStore) drop() error { return s.change(func() { s.keys, s.signedOut = nil, nil }) }

func (s *keyStore) dropAllButPhones() error {
	return s.change(func() { s.keys = slices.DeleteFunc(s.keys, func(k browserKey) bool { return !k.isPhone() }) })
}
