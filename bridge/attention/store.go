package attention

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

const (
	// lockTimeout is for a sidecar that was suspended while it held the file's lock.
	lockTimeout = time.Second
	lockRetry   = 5 * time.Millisecond
)

// store keeps the marks in a file that several sidecars may share. A change counts at once in memory, and the next
// save applies it to whatever the file holds by then.
type store struct {
	path    string
	started int64
	// fileMu orders the saves, so that nobody who reads or changes the marks waits for the disk.
	fileMu sync.Mutex
	loaded atomic.Bool

	mu      sync.Mutex
	marks   *marks
	unsaved []func(*marks)
}

func newStore(path string) *store {
	now := time.Now().UnixMilli()
	return &store{path: path, started: now, marks: newMarks(now)}
}

// view calls read with the marks, which it must not keep.
func (s *store) view(read func(*marks)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	read(s.marks)
}

func (s *store) change(apply func(*marks)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply(s.marks)
	s.unsaved = append(s.unsaved, apply)
}

// saveIfDue saves unless the file has been read and has every change. A failure is logged, and the changes stay due.
func (s *store) saveIfDue() {
	if !s.loaded.Load() || s.hasUnsaved() {
		s.saveOrLog()
	}
}

func (s *store) hasUnsaved() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.unsaved) > 0
}

func (s *store) saveOrLog() {
	if err := s.save(); err != nil {
		slog.Warn("cannot store what has been read", "file", s.path, "error", err)
	}
}

// save writes this sidecar's changes, and takes on those of the others.
func (s *store) save() error {
	s.fileMu.Lock()
	defer s.fileMu.Unlock()
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.path + ".lock")
	defer func() { _ = lock.Close() }()
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	stored, err := s.read()
	if err != nil {
		return err
	}
	merged := newMarks(s.started)
	if stored != nil {
		merged.Since = stored.Since
		maps.Copy(merged.Read, stored.Read)
		maps.Copy(merged.Endings, stored.Endings)
	}

	s.mu.Lock()
	changes := slices.Clone(s.unsaved)
	s.mu.Unlock()
	for _, apply := range changes {
		apply(merged)
	}
	merged.trim()
	if !reflect.DeepEqual(merged, stored) {
		err = jsonfile.Write(s.path, merged)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, apply := range s.unsaved[len(changes):] {
		apply(merged)
	}
	s.marks = merged
	s.loaded.Store(true)
	if err == nil {
		s.unsaved = slices.Delete(s.unsaved, 0, len(changes))
	}
	return err
}

// read returns nil if there is no file, or a damaged one. It refuses another version's, which must not be overwritten.
func (s *store) read() (*marks, error) {
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var stored marks
	err = json.Unmarshal(data, &stored)
	switch {
	case stored.Version > marksVersion:
		return nil, fmt.Errorf("its version is %d, not %d", stored.Version, marksVersion)
	case err != nil || stored.Version != marksVersion:
		slog.Warn("the record of what has been read is damaged, and starts anew", "file", s.path, "error", err)
		return nil, nil
	}
	return &stored, nil
}
