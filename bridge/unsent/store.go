package unsent

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// retryInterval is how often a record that is only in memory is offered to the disk again.
const retryInterval = 2 * time.Second

// Store is a folder that all of a user's sidecars share. It has ID.json for each session with unsent text. Images
// and the content of notes are in files of their own, which typing neither reads nor writes.
//
// A file is replaced only by a record that was made from it under its lock. So nothing is written after a failed read.
type Store struct {
	dir string
	// known has a *memory for each session whose record is not empty, by session id.
	known sync.Map
	// updating keeps this process's updates of one session apart, also while the lock file cannot be opened.
	updating [256]chan struct{}

	retryIsDue, closed atomic.Bool
}

// memory is what this process knows of one record. It is replaced, and never edited.
type memory struct {
	// base is the record's file as it was last read or written. It is nil if none has been.
	base []byte
	// kept is base with the edits that the disk did not take, and failure is the reason. Both are nil if there are none.
	kept    []byte
	failure error
}

// Open does no I/O.
func Open(dir string) *Store {
	s := &Store{dir: dir}
	for i := range s.updating {
		s.updating[i] = make(chan struct{}, 1)
	}
	return s
}

// Close tries a last time to write the records that are only in memory.
func (s *Store) Close() {
	s.closed.Store(true)
	s.writeKept()
}

// IDs lists the sessions that have a file here, and those that are known to have unsent text. It may repeat one.
func (s *Store) IDs() (ids []string) {
	entries, _ := os.ReadDir(s.dir) // a missing folder holds nothing
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			ids = append(ids, id)
		}
	}
	for id := range s.known.Range {
		ids = append(ids, id.(string))
	}
	return ids
}

// Files lists the records' files. One may have gone by the time that it is read.
func (s *Store) Files() (paths []string) {
	for _, id := range s.IDs() {
		paths = append(paths, s.files(id).record())
	}
	return paths
}

// Read returns the zero record for a session that has nothing unsent. While the file
// cannot be read, it returns the record as this process last knew it, if it did.
func (s *Store) Read(id string) (Record, error) {
	before := s.memoryOf(id)
	onDisk, data, err := s.files(id).read()
	switch {
	case errors.Is(err, errDamaged): // the next update sets it aside
		return before.keptOrEmpty(), nil
	case err != nil && before == nil:
		return Record{}, err
	case err != nil:
		record := before.record()
		record.ReadsFail = errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
		return record, nil
	}
	// An update that has run meanwhile knows better, so its memory stays.
	switch {
	case before == nil && data != nil:
		s.known.LoadOrStore(id, &memory{base: data})
	case before == nil || before.kept != nil:
	case data == nil:
		s.known.CompareAndDelete(id, before)
	case !bytes.Equal(data, before.base):
		s.known.CompareAndSwap(id, before, &memory{base: data})
	}
	return before.mergeInto(onDisk), nil
}

// Update edits a session's record. If edit fails or the record cannot be written, it stays as it was.
func (s *Store) Update(id string, edit func(*Record) error) error { return s.update(id, edit, false) }

// UpdateOrKeep is Update for text that has no other copy. If the disk fails, it edits the record as this process last
// knew it, and keeps the result in memory; see [Store.Failure]. That is merged with the file as soon as the disk
// works again. It fails only if edit does.
func (s *Store) UpdateOrKeep(id string, edit func(*Record) error) error {
	return s.update(id, edit, true)
}

func (s *Store) update(id string, edit func(*Record) error, keep bool) error {
	updating := s.updating[crc32.ChecksumIEEE([]byte(id))%uint32(len(s.updating))]
	updating <- struct{}{}
	defer func() { <-updating }()
	unlock, lockErr := s.files(id).lock()
	if lockErr == nil {
		defer unlock()
	}

	record, base, readErr := s.readForUpdate(id, lockErr == nil)
	failure := cmp.Or(readErr, lockErr)
	if failure != nil && !keep {
		return failure
	}
	if err := edit(&record); err != nil {
		if readErr != nil && errors.Is(err, ErrStale) { // the caller may well have the file's revision
			return readErr
		}
		return err
	}
	var written []byte
	if failure == nil {
		written, failure = s.files(id).write(&record)
	}
	switch {
	case failure == nil && written == nil:
		s.known.Delete(id)
	case failure == nil:
		s.known.Store(id, &memory{base: written})
	case keep:
		s.known.Store(id, &memory{base: base, kept: encodeRecord(record), failure: failure})
		s.retryLater()
	default:
		return failure
	}
	return nil
}

// readForUpdate returns the record and the file that it was made from. With an error, both are from memory.
func (s *Store) readForUpdate(id string, locked bool) (record Record, base []byte, err error) {
	known := s.memoryOf(id)
	onDisk, data, err := s.files(id).read()
	if errors.Is(err, errDamaged) && locked {
		err = s.files(id).setAside()
		if err == nil {
			return known.keptOrEmpty(), nil, nil
		}
	}
	switch {
	case err == nil:
		return known.mergeInto(onDisk), data, nil
	case known == nil:
		return Record{}, nil, err
	}
	return known.record(), known.base, err
}

func (s *Store) retryLater() {
	if s.retryIsDue.Swap(true) {
		return
	}
	time.AfterFunc(retryInterval, func() {
		s.retryIsDue.Store(false)
		if !s.closed.Load() {
			s.writeKept()
		}
	})
}

func (s *Store) writeKept() {
	for id, known := range s.known.Range {
		if known.(*memory).kept != nil && s.Update(id.(string), func(*Record) error { return nil }) != nil {
			s.retryLater()
		}
	}
}

// Failure says why a session's record is only in memory, if it is.
func (s *Store) Failure(id string) error {
	if known := s.memoryOf(id); known != nil {
		return known.failure
	}
	return nil
}

// Paths gives the file of a session's record, and the folders of its images and its selections. None need exist.
func (s *Store) Paths(id string) (record, images, selections string) {
	f := s.files(id)
	return f.record(), f.images(), f.selections()
}

func (s *Store) files(id string) files { return files{s.dir, id} }

func (s *Store) memoryOf(id string) *memory {
	value, _ := s.known.Load(id)
	known, _ := value.(*memory)
	return known
}

// record is the last state that is known.
func (m *memory) record() Record {
	if m.kept != nil {
		return mustDecode(m.kept)
	}
	return mustDecode(m.base)
}

// keptOrEmpty is all that is left of a record whose file is damaged. The memory may be nil.
func (m *memory) keptOrEmpty() Record {
	if m == nil {
		return Record{}
	}
	return mustDecode(m.kept)
}

// mergeInto adds the edits that the disk did not take to the record that it has now. The memory may be nil.
func (m *memory) mergeInto(onDisk Record) Record {
	if m == nil || m.kept == nil {
		return onDisk
	}
	return merge(mustDecode(m.base), mustDecode(m.kept), onDisk)
}

// mustDecode is for bytes that have been decoded or encoded before.
func mustDecode(data []byte) Record {
	record, _ := decodeRecord(data)
	return record
}
