// Package documents owns the files that pages show: it reads, watches, decodes and saves them.
//
// The guarantees:
//
//   - Every write names its [Author], the user or one call of the agent. Nothing is guessed from when it happens.
//   - A write happens only if the file is still as its writer last read it; see [Writer].
//   - No encoding is guessed, and a save keeps the bytes of all that was not edited.
//   - Nothing outside a project's folder is opened.
package documents

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// Config is what a store needs from the program around it.
type Config struct {
	AgentDir string
	// OnUpdate is told of each change to a file that has been read.
	OnUpdate func(Update)
	// Track is given each write, with its bytes as they go to the disk and a path that has no link on it. It calls
	// commit to carry the write out.
	Track func(write Write, commit func() error) error
}

// Store is every project's documents.
type Store struct {
	Watcher    *Watcher
	Encodings  *Encodings
	ReadValues *ReadValues
	Writer     *Writer
	Attempts   *Attempts

	track func(Write, func() error) error
}

// Open does no I/O.
func Open(config Config) *Store {
	return &Store{
		Watcher:    NewWatcher(config.OnUpdate),
		Encodings:  NewEncodings(config.AgentDir),
		ReadValues: &ReadValues{dir: filepath.Join(config.AgentDir, "easel", "seen")},
		Writer:     NewWriter(config.AgentDir),
		Attempts:   &Attempts{},
		track:      config.Track,
	}
}

// Query asks for a document.
type Query struct {
	Directory, Path string
	// Known is a revision whose content the caller does not need.
	Known string
	// Limit, unless it is zero, refuses a larger file.
	Limit int64
	// Decode asks for UTF-8, if the file's encoding is known.
	Decode bool
}

// Document is a file's content at one moment.
type Document struct {
	Data     []byte
	Revision string
	// Encoding is set if Data has been decoded from it.
	Encoding string
}

// Read returns a document, and watches its file from then on, even if it is missing.
func (s *Store) Read(query Query) (Document, error) {
	path, err := workspace.Resolve(query.Directory, query.Path)
	if err != nil {
		return Document{}, err
	}
	s.Watcher.Watch(query.Directory, path)
	data, revision, err := query.read(path)
	if err != nil || revision == query.Known || !query.Decode {
		return Document{Data: data, Revision: revision}, err
	}
	text, encoding, err := s.Encodings.Decode(path, data)
	if encoding == utf8Name {
		encoding = ""
	}
	return Document{Data: text, Revision: revision, Encoding: encoding}, err
}

// read looks twice at a file that has become empty, since most programs empty a file before they write it. A page
// that showed that moment would lose its selection.
func (q Query) read(path string) (data []byte, revision string, err error) {
	limit := cmp.Or(q.Limit, workspace.MaxFileBytes)
	data, revision, err = workspace.ReadAtMost(q.Directory, path, limit)
	if err != nil || len(data) > 0 || q.Known == "" || q.Known == revision {
		return data, revision, err
	}
	time.Sleep(watchInterval)
	return workspace.ReadAtMost(q.Directory, path, limit)
}

// Write is a page's save of a document.
type Write struct {
	Directory, Path string
	// Base is the revision that the file must still have. If it is empty, the file is created.
	Base string
	Data []byte
	// Encoding, if set, is the one in which Data, which is UTF-8, is to be stored.
	Encoding string
	Author   Author
	// Undoes is set if this is the user's undo of that edit of the agent's.
	Undoes Author
}

// Save returns the file's new revision, or fails with [ErrConflict].
func (s *Store) Save(write Write) (revision string, err error) {
	at, err := workspace.Locate(write.Directory, write.Path)
	if err != nil {
		return "", err
	}
	if write.Encoding != "" {
		old, current, _ := workspace.Read(write.Directory, write.Path)
		if current != write.Base {
			old = nil // the write will say what has become of the file
		}
		if write.Data, err = Encode(write.Encoding, write.Data, old); err != nil {
			return "", err
		}
	}
	if err := s.Attempts.admit(write.Author); err != nil {
		return "", err
	}
	tracked := write
	tracked.Directory, tracked.Path, tracked.Encoding = at.Root, filepath.Join(at.Root, at.Target), ""
	err = s.track(tracked, func() error {
		revision, err = s.Writer.Write(write.Directory, Edit{Path: write.Path, Base: write.Base, Data: write.Data})
		return err
	})
	return revision, err
}
