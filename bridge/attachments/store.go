// Package attachments keeps the files that the user has attached to messages.
//
// A file is stored once, as SESSION/RANDOM/NAME, and its path never changes while anything names it. A message names it
// in its text (see [chat.AttachedPaths]), so the file follows that text into a draft, a queue, a fork or the terminal's editor.
package attachments

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/uuid"
)

// MaxBytes is the most that one file may have.
const MaxBytes = 512 << 20

// ErrReadOnly refuses a save over an attached file, which is the record of what a message was sent with.
var ErrReadOnly = errors.New("an attached file is read-only; copy it into the project to change it")

// Store is a folder that all of a user's sidecars share. The zero value holds no file.
type Store struct{ dir string }

// Open does no I/O.
func Open(dir string) Store { return Store{dir} }

// File is an attached file.
type File struct {
	// Path is absolute.
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// Dir is the folder of the files that were attached in a session. It need not exist.
func (s Store) Dir(sessionID string) string { return filepath.Join(s.dir, filepath.Base(sessionID)) }

// Sessions lists those that have a folder here.
func (s Store) Sessions() (ids []string) {
	entries, _ := os.ReadDir(s.dir) // it is missing until the first file is attached
	for _, entry := range entries {
		if uuid.Validate(entry.Name()) == nil {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

// Holds reports whether a path lies in the store. Every session may read all of it, since a fork names its original's files.
func (s Store) Holds(path string) bool {
	rel, err := filepath.Rel(s.dir, path)
	return s.dir != "" && err == nil && filepath.IsLocal(rel)
}

// RootFor is the folder that confines a path which is to be read: the store for an attached file, and otherwise directory.
func (s Store) RootFor(directory, path string) string {
	if s.Holds(path) {
		return s.dir
	}
	return directory
}

// Add stores a file in a folder of its own, so that it keeps its name beside others of that name. If it fails, it leaves nothing.
func (s Store) Add(sessionID, name string, content io.Reader) (File, error) {
	var random [6]byte
	_, _ = rand.Read(random[:]) // it never fails
	folder := filepath.Join(s.Dir(sessionID), hex.EncodeToString(random[:]))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return File{}, err
	}
	path := filepath.Join(folder, safeName(name))
	size, err := create(path, content)
	if err != nil {
		_ = os.RemoveAll(folder)
		return File{}, fmt.Errorf("storing %s: %w", filepath.Base(path), err)
	}
	return File{Path: path, Size: size}, nil
}

// create needs no temporary name, because nobody learns the path until the file is whole.
func create(path string, content io.Reader) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	size, err = io.Copy(file, content)
	if err == nil {
		err = file.Sync()
	}
	return size, errors.Join(err, file.Close())
}
