package changes

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// unsavedSessionAge is how long the checkpoints of a session without a file are kept.
const unsavedSessionAge = 24 * time.Hour

// usage is an estimate of the store's size, which spares most turns a walk through it.
type usage struct {
	mu       sync.Mutex // held during that walk, which only the storing of a checkpoint waits for
	measured bool
	bytes    int64
}

// Delete removes a session's checkpoints.
func (s *Store) Delete(sessionID string) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	s.awaitEnded(ctx, sessionID)
	if err := os.RemoveAll(filepath.Join(s.dir, sessionID)); err != nil {
		slog.Warn("cannot remove a session's checkpoints", "session", sessionID, "error", err)
	}
}

// Sweep removes the checkpoints of sessions that were deleted while Easel was not running.
func (s *Store) Sweep() {
	sessions, _ := os.ReadDir(s.dir) // there may be none yet
	for _, session := range sessions {
		if session.IsDir() && s.isOrphan(session) {
			s.Delete(session.Name())
		}
	}
}

func (s *Store) isOrphan(session fs.DirEntry) bool {
	ids := s.messageIDs(session.Name())
	if len(ids) > 0 {
		latest, err := s.filesOf(session.Name(), ids[len(ids)-1]).readRecord()
		if err != nil {
			return false
		}
		if latest.SessionFile != "" {
			_, err := os.Stat(latest.SessionFile)
			return errors.Is(err, fs.ErrNotExist)
		}
	}
	info, err := session.Info()
	return err == nil && time.Since(info.ModTime()) > unsavedSessionAge
}

// grow counts what has been stored, and drops the oldest content if the store has outgrown its limit.
func (s *Store) grow(bytes int64) {
	s.usage.mu.Lock()
	defer s.usage.mu.Unlock()
	if s.usage.bytes += bytes; s.usage.measured && s.usage.bytes <= s.limits.bytes {
		return
	}
	files := s.storedFiles()
	s.usage.measured, s.usage.bytes = true, 0
	for _, file := range files {
		s.usage.bytes += file.Size()
	}
	if s.usage.bytes <= s.limits.bytes {
		return
	}
	// Making some room keeps the next turns from walking the store again.
	for _, file := range files {
		if s.usage.bytes > s.limits.bytes/10*9 && os.Remove(file.path) == nil {
			s.usage.bytes -= file.Size()
		}
	}
}

type storedFile struct {
	fs.FileInfo
	path string
}

// storedFiles lists the files in the order in which they are dropped: content before records, each oldest first.
func (s *Store) storedFiles() (files []storedFile) {
	_ = filepath.Walk(s.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files = append(files, storedFile{info, path})
		}
		return nil // another sidecar may be removing files too
	})
	rank := map[string]int{".json": 1}
	slices.SortFunc(files, func(a, b storedFile) int {
		return cmp.Or(rank[filepath.Ext(a.path)]-rank[filepath.Ext(b.path)], a.ModTime().Compare(b.ModTime()))
	})
	return files
}
