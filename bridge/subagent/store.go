// Package subagent keeps what is known of the agents that extensions have run for each session, so that a
// transcript still has them when no Pi runs.
package subagent

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

const formatVersion = 1

// Record is one subagent.
type Record struct {
	events.Subagent
	// File has its session, if there is one.
	File string `json:"file,omitempty"`
}

type storedList struct {
	Version   int      `json:"version"`
	Subagents []Record `json:"subagents"`
}

// Child is a subagent that has a session.
type Child struct {
	Record
	ParentID string
}

// Store has a folder for each session that has had a subagent. It is safe for concurrent use.
type Store struct {
	root string
	load sync.Once

	mu       sync.Mutex
	children map[string]Child // by their own session's id
}

// Open reads nothing.
func Open(root string) *Store { return &Store{root: root, children: map[string]Child{}} }

// Dir is the folder that has all that is stored for a session.
func (s *Store) Dir(sessionID string) string { return filepath.Join(s.root, sessionID) }

func (s *Store) listPath(sessionID string) string {
	return filepath.Join(s.Dir(sessionID), "list.json")
}

// Sessions lists those for which anything is stored.
func (s *Store) Sessions() (ids []string) {
	folders, _ := os.ReadDir(s.root) // it is missing until the first subagent
	for _, folder := range folders {
		ids = append(ids, folder.Name())
	}
	return ids
}

// Read returns a session's subagents, oldest first. Only a running Pi can tell that one is still active.
func (s *Store) Read(sessionID string) []Record {
	var stored storedList
	_ = jsonfile.Read(s.listPath(sessionID), &stored) // most sessions have none
	for i := range stored.Subagents {
		stored.Subagents[i].abandon()
	}
	return stored.Subagents
}

// Child finds the subagent whose session has an id.
func (s *Store) Child(sessionID string) (Child, bool) {
	s.load.Do(s.indexAll)
	s.mu.Lock()
	defer s.mu.Unlock()
	child, found := s.children[sessionID]
	return child, found
}

func (s *Store) indexAll() {
	for _, parentID := range s.Sessions() {
		for _, record := range s.Read(parentID) {
			s.index(parentID, record, false)
		}
	}
}

// index lets [Store.Child] find a record. One from the disk does not replace one from a running Pi.
func (s *Store) index(parentID string, record Record, isCurrent bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.children[record.SessionID]; record.SessionID != "" && (isCurrent || !known) {
		s.children[record.SessionID] = Child{record, parentID}
	}
}

func (s *Store) write(sessionID string, records []Record) error {
	return jsonfile.Write(s.listPath(sessionID), storedList{formatVersion, records})
}
