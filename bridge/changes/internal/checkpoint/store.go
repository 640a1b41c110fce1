package checkpoint

import (
	"archive/zip"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
)

// Store has a folder for each session. A record there is NAME.json, and its content is in NAME.zip, by revision.
// Several sidecars can share it.
type Store struct {
	Dir string
	// MaxBytes bounds all sessions together.
	MaxBytes int64

	usage usage
}

// SessionDir is the folder that has all of a session's records.
func (s *Store) SessionDir(sessionID string) string { return filepath.Join(s.Dir, sessionID) }

func (s *Store) stem(sessionID, name string) string { return filepath.Join(s.Dir, sessionID, name) }

// Names lists the records of a session whose names start with a prefix, in order. An empty prefix lists the turns.
func (s *Store) Names(sessionID, prefix string) (names []string) {
	files, _ := os.ReadDir(s.SessionDir(sessionID)) // most sessions have no folder
	for _, file := range files {
		name, isRecord := strings.CutSuffix(file.Name(), ".json")
		isTurn := !strings.HasPrefix(name, UndoPrefix) && !strings.HasPrefix(name, EditPrefix)
		if isRecord && strings.HasPrefix(name, prefix) && isTurn == (prefix == "") {
			names = append(names, name)
		}
	}
	return names
}

// Read returns a record, in today's format.
func (s *Store) Read(sessionID, name string) (Record, error) {
	record, err := readRecord(s.stem(sessionID, name) + ".json")
	return s.Located(sessionID, name, record), err
}

// ReadAll returns the records whose names start with a prefix, oldest first. It leaves out any that is unreadable.
func (s *Store) ReadAll(sessionID, prefix string) (records []Record) {
	for _, name := range s.Names(sessionID, prefix) {
		if record, err := s.Read(sessionID, name); err == nil {
			records = append(records, record)
		}
	}
	slices.SortStableFunc(records, func(a, b Record) int { return a.Time.Compare(b.Time) })
	return records
}

// Stamp changes if a record is replaced, and is empty if there is none.
func (s *Store) Stamp(sessionID, name string) string {
	info, err := os.Stat(s.stem(sessionID, name) + ".json")
	if err != nil {
		return ""
	}
	return fmt.Sprint(name, " ", info.Size(), info.ModTime().UnixNano())
}

// Written is when a record was stored.
func (s *Store) Written(sessionID, name string) time.Time {
	info, err := os.Stat(s.stem(sessionID, name) + ".json")
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Sessions lists those that have a folder.
func (s *Store) Sessions() (ids []string) {
	entries, _ := os.ReadDir(s.Dir) // there may be none yet
	for _, entry := range entries {
		if entry.IsDir() {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

// Located returns a record that knows its name and its archive.
func (s *Store) Located(sessionID, name string, record Record) Record {
	record.Name, record.archive = name, s.stem(sessionID, name)+".zip"
	return record
}

// Write stores a record, after its archive.
func (s *Store) Write(sessionID string, record Record) error {
	record.Version = formatVersion
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.SessionDir(sessionID), 0o700); err != nil {
		return err
	}
	s.usage.add(int64(len(data)))
	return atomicfile.Write(s.stem(sessionID, record.Name)+".json", data, atomicfile.Options{Perm: 0o600, Sync: record.IsUndo()})
}

// Remove deletes a record and its archive.
func (s *Store) Remove(sessionID, name string) {
	_ = os.Remove(s.stem(sessionID, name) + ".json") // either may never have been written
	_ = os.Remove(s.stem(sessionID, name) + ".zip")
}

// WriteArchive stores the content that a record refers to. It returns once that is on the disk.
func (s *Store) WriteArchive(sessionID string, record Record, contents *Contents) error {
	if err := os.MkdirAll(s.SessionDir(sessionID), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.SessionDir(sessionID), "*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	err = writeZip(file, record, contents)
	if err == nil {
		err = file.Sync()
	}
	size, _ := file.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	s.usage.add(size)
	return os.Rename(file.Name(), s.stem(sessionID, record.Name)+".zip")
}

// minCompressed is the size below which starting the compressor costs more than it saves.
const minCompressed = 8 << 10

func writeZip(file io.Writer, record Record, contents *Contents) error {
	archive := zip.NewWriter(file)
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // it fails only for an unknown level
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		compressor.Reset(out)
		return compressor, nil
	})
	written := map[string]bool{}
	for version := range record.stored {
		if written[version.Revision] {
			continue
		}
		written[version.Revision] = true
		data, ok := contents.Read(version.Revision)
		if !ok {
			return fmt.Errorf("the copy %s cannot be read", version.Revision)
		}
		header := &zip.FileHeader{Name: version.Revision}
		if len(data) >= minCompressed {
			header.Method = zip.Deflate
		}
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(data); err != nil {
			return err
		}
	}
	return archive.Close()
}
