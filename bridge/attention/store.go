package attention

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/sharedfile"
)

const lockTimeout = time.Second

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
	unlock, err := sharedfile.Lock(context.Background(), s.path+".lock", lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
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
	stored, err := sharedfile.Read[*marks](s.path, marksVersion)
	switch {
	case errors.Is(err, sharedfile.ErrDamaged):
		slog.Warn("the record of what has been read is damaged, and starts anew", "file", s.path, "error", err)
	case !errors.Is(err, fs.ErrNotExist):
		return stored, err
	}
	return nil, nil
}
