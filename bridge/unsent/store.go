package unsent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
)

const version = 1

// lockTimeout is far longer than any sidecar holds a lock, unless it has been suspended.
const lockTimeout = 3 * time.Second

// Store is a folder that all of a user's sidecars share. It has ID.json for each session with unsent
// text, and that session's images in images/ID, where typing does not write them again.
//
// Within a process, calls that change the same session must not overlap.
type Store struct {
	dir       string
	unwritten sync.Map // by session id
}

// unwritten is a record that the disk did not take, encoded with its new images.
type unwritten struct {
	data []byte
	err  error
}

// Open does no I/O.
func Open(dir string) *Store { return &Store{dir: dir} }

// IDs lists the sessions that have a file here.
func (s *Store) IDs() (ids []string) {
	entries, _ := os.ReadDir(s.dir) // a missing folder holds nothing
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// Read returns the zero record for a session that has nothing unsent.
func (s *Store) Read(id string) (record Record, err error) {
	if kept, ok := s.unwritten.Load(id); ok {
		err = json.Unmarshal(kept.(unwritten).data, &record)
		return record, err
	}
	if record, err = s.readFile(id); err != nil {
		return Record{}, fmt.Errorf("cannot read %s: %w", s.path(id), err)
	}
	return record, nil
}

func (s *Store) readFile(id string) (record Record, err error) {
	if !isSessionID(id) {
		return record, nil
	}
	data, err := os.ReadFile(s.path(id))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return record, nil
	case err != nil:
		return record, err
	case json.Unmarshal(data, &struct{ Version *int }{&record.Version}) != nil: // as after a power cut
		slog.Warn("setting aside a damaged file of unsent text", "path", s.path(id))
		return Record{}, os.Rename(s.path(id), s.path(id)+".damaged")
	case record.Version != version:
		return record, fmt.Errorf("it is in format %d, which this Easel does not know", record.Version)
	}
	err = json.Unmarshal(data, &record)
	return record, err
}

// LoadImages returns a copy of a record's images with their URLs. It leaves out any whose file has gone.
func (s *Store) LoadImages(id string, images []Image) []Image {
	loaded := make([]Image, 0, len(images))
	for _, image := range images {
		if image.URL == "" {
			url, err := os.ReadFile(filepath.Join(s.imageDir(id), filepath.Base(image.ID)))
			if err != nil {
				slog.Warn("cannot read an unsent image", "session", id, "error", err)
				continue
			}
			image.URL = string(url)
		}
		loaded = append(loaded, image)
	}
	return loaded
}

// Update changes a session's record. If change fails or the record cannot be written, it stays as it was.
func (s *Store) Update(id string, change func(*Record) error) error {
	unlock, err := s.lock(id)
	if err != nil {
		return err
	}
	defer unlock()
	record, err := s.Read(id)
	if err != nil {
		return err
	}
	if err := change(&record); err != nil {
		return err
	}
	return s.write(id, record)
}

// UpdateOrKeep is Update for text that has no other copy. If the disk fails, the new record stays in
// memory until a later write succeeds; see [Store.Failure]. Only an error from change is returned.
func (s *Store) UpdateOrKeep(id string, change func(*Record) error) error {
	unlock, failure := s.lock(id)
	if failure == nil {
		defer unlock()
	}
	record, readErr := s.Read(id)
	if err := change(&record); err != nil {
		return err
	}
	if failure = errors.Join(failure, readErr); failure == nil {
		failure = s.write(id, record)
	}
	if failure != nil {
		record.Version = version
		data, _ := json.Marshal(record) // it has nothing that JSON cannot hold
		s.unwritten.Store(id, unwritten{data, failure})
	}
	return nil
}

// Failure says why a session's record is only in memory, if it is.
func (s *Store) Failure(id string) error {
	if kept, ok := s.unwritten.Load(id); ok {
		return kept.(unwritten).err
	}
	return nil
}

// isSessionID keeps other text, such as a path, from becoming a file's name.
func isSessionID(id string) bool { return uuid.Validate(id) == nil }

// lock keeps other sidecars from a session's record. Ids that end alike share a lock file, so that
// there are never more than 256 of those.
func (s *Store) lock(id string) (unlock func(), err error) {
	if !isSessionID(id) {
		return nil, fmt.Errorf("%q is not a session id", id)
	}
	lock := flock.New(filepath.Join(s.dir, "locks", id[len(id)-2:]))
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Close() }, nil
}

// write stores the new images first and removes the unused ones last, so that no record names a missing one.
// It does not sync, which would delay every prompt.
func (s *Store) write(id string, record Record) error {
	if s.Failure(id) != nil { // the record came from memory, and must not replace a file that cannot be read
		if _, err := s.readFile(id); err != nil {
			return err
		}
	}
	images := record.images()
	for _, image := range images {
		if err := s.writeImage(id, image); err != nil {
			return err
		}
	}
	if err := s.writeRecord(id, record); err != nil {
		return err
	}
	s.unwritten.Delete(id)
	files, _ := os.ReadDir(s.imageDir(id)) // most sessions have none
	for _, file := range files {
		if !slices.ContainsFunc(images, func(image *Image) bool { return image.ID == file.Name() }) {
			_ = os.Remove(filepath.Join(s.imageDir(id), file.Name())) // the next write tries again
		}
	}
	if len(files) > 0 && len(images) == 0 {
		_ = os.Remove(s.imageDir(id))
	}
	return nil
}

var private = atomicfile.Options{Perm: 0o600}

func (s *Store) writeRecord(id string, record Record) error {
	if record.empty() {
		return os.RemoveAll(s.path(id))
	}
	record.Version = version
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path(id), data, private)
}

// writeImage moves an image's URL, if it has one, to its file.
func (s *Store) writeImage(id string, image *Image) error {
	if image.URL == "" {
		return nil
	}
	path := filepath.Join(s.imageDir(id), image.ID)
	if _, err := os.Stat(path); err != nil {
		if err := os.MkdirAll(s.imageDir(id), 0o700); err != nil {
			return err
		}
		if err := atomicfile.Write(path, []byte(image.URL), private); err != nil {
			return err
		}
	}
	image.URL = ""
	return nil
}

// Paths gives the file of a session's record and the folder of its images. Neither need exist.
func (s *Store) Paths(id string) (record, images string) { return s.path(id), s.imageDir(id) }

func (s *Store) path(id string) string { return filepath.Join(s.dir, id+".json") }

func (s *Store) imageDir(id string) string { return filepath.Join(s.dir, "images", id) }
