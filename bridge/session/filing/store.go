// Package filing keeps which sessions the user has pinned or archived. That is in one file, which all of a user's
// sidecars share, since Pi's session files are Pi's alone to write.
package filing

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/sharedfile"
)

const version = 1

// Entry has when a session was pinned and archived, in epoch milliseconds. Zero means that it is not.
type Entry struct {
	Pinned   int64 `json:"pinned,omitempty"`
	Archived int64 `json:"archived,omitempty"`
}

type content struct {
	Version  int              `json:"version"`
	Sessions map[string]Entry `json:"sessions"`
}

// Store is safe for concurrent use.
type Store struct {
	path string
	// known is the file as it was last read or written. It is replaced, and never edited.
	known atomic.Pointer[content]
}

// Open does no I/O.
func Open(path string) *Store { return &Store{path: path} }

// Get returns a session's entry as it was last read. Only the first call reads the file.
func (s *Store) Get(sessionID string) Entry {
	if known := s.known.Load(); known != nil {
		return known.Sessions[sessionID]
	}
	return s.Reload()[sessionID]
}

// Reload reads the file, which another sidecar may have written, and returns all entries by session id. The caller must
// not edit them. While the file cannot be read, they stay as they were.
func (s *Store) Reload() map[string]Entry {
	s.known.CompareAndSwap(nil, &content{})
	before := s.known.Load()
	if stored, err := s.read(); err == nil {
		s.known.CompareAndSwap(before, &stored) // an update that has run meanwhile knows better
	}
	return s.known.Load().Sessions
}

func (s *Store) read() (content, error) {
	stored, err := sharedfile.Read[content](s.path, version)
	if errors.Is(err, fs.ErrNotExist) {
		return content{Version: version}, nil
	}
	return stored, err
}

const lockTimeout = 5 * time.Second

// Update edits a session's entry. If that cannot be written, it stays as it was.
func (s *Store) Update(ctx context.Context, sessionID string, edit func(*Entry)) error {
	if err := s.update(ctx, sessionID, edit); err != nil {
		return fmt.Errorf("the list of pinned and archived sessions cannot be saved: %w", err)
	}
	return nil
}

func (s *Store) update(ctx context.Context, sessionID string, edit func(*Entry)) error {
	unlock, err := sharedfile.Lock(ctx, s.path+".lock", lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()

	stored, err := s.read()
	if errors.Is(err, sharedfile.ErrDamaged) {
		stored.Sessions = s.Reload()
		err = s.setAside()
	}
	if err != nil {
		return err
	}
	next := content{Version: version, Sessions: map[string]Entry{}}
	maps.Copy(next.Sessions, stored.Sessions)
	entry := next.Sessions[sessionID]
	edit(&entry)
	next.Sessions[sessionID] = entry
	if entry == (Entry{}) {
		delete(next.Sessions, sessionID)
	}
	if err := jsonfile.Write(s.path, next); err != nil {
		return err
	}
	s.known.Store(&next)
	return nil
}

func (s *Store) setAside() error {
	aside := fmt.Sprintf("%s.damaged-%d", s.path, time.Now().UnixMilli())
	slog.Warn("the list of pinned and archived sessions is damaged, and is set aside", "path", aside)
	return os.Rename(s.path, aside)
}
