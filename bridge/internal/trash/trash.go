// Package trash keeps deleted sessions, with all that Easel stored for them.
//
// A session's file goes to FOLDER/NAME, from where the user can move it back. The rest goes to state/ID, and returns
// when the session is next used.
package trash

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

const (
	labelName    = "session.json"
	labelVersion = 1
	// maxAge is how long a session's state is kept if its file is not in the trash.
	maxAge = 30 * 24 * time.Hour
)

// Bin is the trash folder.
type Bin struct {
	Dir string
	// Parts gives the files and folders that belong to a session, by their names in the trash. They need not exist.
	Parts func(sessionID string) map[string]string

	moving sync.Mutex
}

// label says whose state a folder has.
type label struct {
	Version int `json:"version"`
	// File is the session's, from the trash folder. It is empty if another program deleted it.
	File string `json:"file,omitempty"`
}

func (b *Bin) stateDir(sessionID string) string {
	return filepath.Join(b.Dir, "state", filepath.Base(sessionID))
}

// Put moves a session to the trash. sessionFile is empty if it has none, or has none any more.
// The parts that are named in leave stay where they are.
func (b *Bin) Put(sessionID, sessionFile string, leave ...string) error {
	b.moving.Lock()
	defer b.moving.Unlock()
	trashed := label{Version: labelVersion}
	if sessionFile != "" {
		trashed.File = nameOf(sessionFile)
		if err := moveFile(sessionFile, filepath.Join(b.Dir, trashed.File)); err != nil {
			return err
		}
	}
	for name, path := range b.Parts(sessionID) {
		if _, err := os.Lstat(path); err != nil || slices.Contains(leave, name) {
			continue
		}
		if err := jsonfile.Write(filepath.Join(b.stateDir(sessionID), labelName), trashed); err != nil {
			return err
		}
		if err := merge(path, filepath.Join(b.stateDir(sessionID), name), true); err != nil {
			return err
		}
	}
	return nil
}

// nameOf is the place of a session's file in the trash.
func nameOf(sessionFile string) string {
	return filepath.Join(filepath.Base(filepath.Dir(sessionFile)), filepath.Base(sessionFile))
}

// PutBack is the inverse of [Bin.Put]. It leaves a session's file that is in its place already, or no longer in the trash.
func (b *Bin) PutBack(sessionID, sessionFile string) error {
	if _, err := os.Lstat(sessionFile); err != nil && sessionFile != "" {
		if err := moveFile(filepath.Join(b.Dir, nameOf(sessionFile)), sessionFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return b.Restore(sessionID)
}

// Has reports whether any of a session's state is in the trash.
func (b *Bin) Has(sessionID string) bool {
	_, err := os.Lstat(filepath.Join(b.stateDir(sessionID), labelName))
	return err == nil
}

// Conversations lists the files in the trash that may hold what a user has written: sessions' files, and the JSON of their state.
func (b *Bin) Conversations() (paths []string) {
	for _, pattern := range []string{"*/*.jsonl", "state/*/*.json"} {
		names, _ := fs.Glob(os.DirFS(b.Dir), pattern) // only a malformed pattern fails
		for _, name := range names {
			paths = append(paths, filepath.Join(b.Dir, name))
		}
	}
	return paths
}

// Restore brings a session's state back. A file whose place has been taken since stays in the trash.
func (b *Bin) Restore(sessionID string) error {
	b.moving.Lock()
	defer b.moving.Unlock()
	dir := b.stateDir(sessionID)
	for name, path := range b.Parts(sessionID) {
		if err := merge(filepath.Join(dir, name), path, false); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_ = os.Remove(filepath.Join(dir, labelName)) // another sidecar may have been quicker
	_ = os.Remove(dir)
	return nil
}

// Sweep removes old state whose session's file is not in the trash, unless that session exists again.
func (b *Bin) Sweep(exists func(sessionID string) bool) {
	sessions, _ := os.ReadDir(filepath.Join(b.Dir, "state")) // there may be none
	for _, session := range sessions {
		path := filepath.Join(b.stateDir(session.Name()), labelName)
		var trashed label
		info, err := os.Stat(path)
		if err != nil || time.Since(info.ModTime()) < maxAge || jsonfile.Read(path, &trashed) != nil || trashed.Version != labelVersion {
			continue
		}
		_, err = os.Stat(filepath.Join(b.Dir, trashed.File))
		if (trashed.File == "" || errors.Is(err, fs.ErrNotExist)) && !exists(session.Name()) {
			_ = os.RemoveAll(b.stateDir(session.Name())) // the next start tries again
		}
	}
}

// merge moves a file, or a folder's entries, to where there may be some already.
func merge(from, to string, replace bool) error {
	source, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if _, err := os.Lstat(to); err != nil || replace && !source.IsDir() {
		return os.Rename(from, to)
	}
	if !source.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		err = errors.Join(err, merge(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()), replace))
	}
	_ = os.Remove(from) // it stays if anything in it did
	return err
}

func moveFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	data, err := os.ReadFile(from) // the session folder is on another disk
	if err != nil {
		return err
	}
	if err := atomicfile.Write(to, data, atomicfile.Options{Perm: 0o600, Sync: true}); err != nil {
		return err
	}
	return os.Remove(from)
}
