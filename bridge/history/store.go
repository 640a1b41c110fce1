// Package history is a read-only index and pager over Pi's session files.
//
// Nothing is read until it is asked for, and a file that has grown is read from where it was left. Memory
// holds a short record for each session and an index of offsets for the few that are open, never content.
// A line that cannot be read costs only that line. Everything here is safe for concurrent use.
package history

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// ErrNotFound is wrapped by the error for a session, entry or message that does not exist.
var ErrNotFound = errors.New("not found")

// maxTranscripts is how many indexes are kept besides the pinned ones. One takes about 250 bytes for each entry.
const maxTranscripts = 8

// Config says where Pi's sessions are.
type Config struct {
	AgentDir   string
	SessionDir string // Pi's --session-dir, if any
	Cwd        string // the project whose settings count, and the base of relative paths
}

// Store is all the sessions in Pi's folders.
type Store struct {
	config Config
	cache  cache
	order  order
	// watching, if set, is called once Watch will miss nothing more. Tests wait for it.
	watching    func()
	poll        bool       // look for changes, in place of asking the system to report them
	remembering sync.Mutex // held while the file of remembered folders is changed

	mu          sync.Mutex // guards the rest
	added       []string
	dirAdded    chan struct{}          // closed and replaced when added grows
	paths       map[string]string      // where each session was last seen, by id
	transcripts []*Transcript          // the most recently used is last
	indexing    map[string]*Transcript // those that are being read for the first time, by path
	pins        map[string]int         // how many callers have pinned each path
}

// Open reads nothing yet.
func Open(config Config) *Store {
	s := &Store{config: config, poll: usesKqueue, dirAdded: make(chan struct{}), paths: map[string]string{}, pins: map[string]int{}}
	s.indexing = map[string]*Transcript{}
	s.config.AgentDir = s.resolve(config.AgentDir)
	s.cache.path = filepath.Join(s.config.AgentDir, "easel", "cache", cacheName)
	return s
}

// Close saves the cache.
func (s *Store) Close() {
	s.cache.save()
}

// Transcript is the index of a session's file, brought up to date.
func (s *Store) Transcript(path string) (*Transcript, error) {
	t := s.sharedTranscript(path)
	current, _, err := t.open()
	if err == nil {
		current.close()
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.indexing, path)
	if err != nil {
		return nil, err
	}
	s.transcripts = append(slices.DeleteFunc(s.transcripts, func(t *Transcript) bool { return t.path == path }), t)
	s.evict()
	return t, nil
}

// sharedTranscript gives all callers the same index, also while it is first built. A page that opens a session makes
// several requests at once, and each would otherwise read the whole file.
func (s *Store) sharedTranscript(path string) *Transcript {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.transcripts, func(t *Transcript) bool { return t.path == path }); i >= 0 {
		return s.transcripts[i]
	}
	if s.indexing[path] == nil {
		s.indexing[path] = &Transcript{path: path, index: newIndex(0)}
	}
	return s.indexing[path]
}

// Pin keeps a file's index in memory until unpin is called, so that a live session is not read again and again.
// It reads nothing, and the file need not exist yet. A file may be pinned several times; calling unpin twice is harmless.
func (s *Store) Pin(path string) (unpin func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pins[path]++
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.pins[path]--; s.pins[path] == 0 {
			delete(s.pins, path)
			s.evict()
		}
	})
}

// evict drops all but the most recently used of the indexes that are not pinned. The caller holds s.mu.
func (s *Store) evict() {
	unpinned := 0
	for i, t := range slices.Backward(s.transcripts) {
		if s.pins[t.path] > 0 {
			continue
		}
		if unpinned++; unpinned > maxTranscripts {
			s.transcripts = slices.Delete(s.transcripts, i, i+1)
		}
	}
}

func (s *Store) recent(path string) *Transcript {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.transcripts, func(t *Transcript) bool { return t.path == path }); i >= 0 {
		return s.transcripts[i]
	}
	return nil
}

// Describe summarises one file, reading only what is new in it.
func (s *Store) Describe(path string) (Summary, error) {
	if s.recent(path) != nil {
		return s.describeFromIndex(path)
	}
	r, err := s.fullRecord(path)
	if err != nil {
		return Summary{}, err
	}
	return r.Digest.summary(path), nil
}

// describeFromIndex takes the summary from the file's index, which reads the same lines.
func (s *Store) describeFromIndex(path string) (Summary, error) {
	t, err := s.Transcript(path)
	if err != nil {
		return Summary{}, err
	}
	r := t.record()
	s.cache.put(path, r)
	return r.Digest.summary(path), nil
}

// Find is the session with an id. It reads only that session's file, unless the file is not named after it.
func (s *Store) Find(id string) (Summary, error) {
	if summary, err := s.FindListed(id); err == nil {
		return summary, nil
	}
	paths := sessionPaths(s.folders())
	named := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return idInName(path) != id })
	for _, candidates := range [][]string{named, paths} {
		sessions := s.scanFiles(candidates, s.partialRecord)
		if i := slices.IndexFunc(sessions, func(found listedSession) bool { return found.id == id }); i >= 0 {
			return s.describeFound(sessions[i].path)
		}
	}
	return Summary{}, fmt.Errorf("session %s: %w", id, ErrNotFound)
}

// FindListed is Find among the sessions that an earlier call has come across. One that is missing costs nothing.
func (s *Store) FindListed(id string) (Summary, error) {
	s.mu.Lock()
	path, seen := s.paths[id]
	s.mu.Unlock()
	if seen {
		if summary, err := s.describeFound(path); err == nil && summary.ID == id {
			return summary, nil
		}
	}
	return Summary{}, fmt.Errorf("session %s: %w", id, ErrNotFound)
}

// describeFound also indexes the file if it has to read all of it, since a caller of Find usually opens the session next.
func (s *Store) describeFound(path string) (Summary, error) {
	if r, known := s.cache.get(path); known && !r.Partial {
		return s.Describe(path)
	}
	return s.describeFromIndex(path)
}

// idInName is the id in a name that Pi gave: TIME_ID.jsonl.
func idInName(path string) string {
	_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), extension), "_")
	return id
}
