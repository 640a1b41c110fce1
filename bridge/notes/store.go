package notes

import (
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

const formatVersion = 1

// round is the notes that one input carried.
type round struct {
	Version int    `json:"version"`
	InputID string `json:"inputID"`
	Notes   []sent `json:"notes"`
}

type sent struct {
	surface.Note
	// Stretches are its lines as it was sent, if it is about lines.
	Stretches []stretch `json:"stretches,omitempty"`
	Resolved  bool      `json:"resolved,omitempty"`
	Result    *result   `json:"result,omitempty"`
}

// Store has a folder for each session that has sent notes, with a file for each input. It is safe for concurrent use.
type Store struct {
	root      string
	encodings *documents.Encodings

	mu sync.Mutex // is held from reading a round to writing it
	// asking has, by the file of a round that a page is checking, a channel that is closed when it has answered.
	asking sync.Map
}

// Open reads nothing.
func Open(root string, encodings *documents.Encodings) *Store {
	return &Store{root: root, encodings: encodings}
}

// Dir is the folder that has all that is stored for a session.
func (s *Store) Dir(sessionID string) string { return filepath.Join(s.root, sessionID) }

// Sessions lists those for which anything is stored.
func (s *Store) Sessions() (ids []string) {
	folders, _ := os.ReadDir(s.root) // it is missing until the first note
	for _, folder := range folders {
		ids = append(ids, folder.Name())
	}
	return ids
}

// An input's id comes from Pi's process, so it is no safe name for a file.
func (s *Store) path(sessionID, inputID string) string {
	return filepath.Join(s.Dir(sessionID), hex.EncodeToString([]byte(inputID))+".json")
}

// Add keeps the notes of an input. They count as sent once a message of the session is that input.
func (s *Store) Add(where surface.Session, inputID string, notes []surface.Note) error {
	if len(notes) == 0 {
		return nil
	}
	added, files := round{Version: formatVersion, InputID: inputID}, s.textFiles(where)
	for _, note := range notes {
		added.Notes = append(added.Notes, sent{Note: note, Stretches: stretchesOf(note, where.Directory, files)})
	}
	return jsonfile.Write(s.path(where.ID, inputID), added)
}

// rounds leaves out those of other inputs than the wanted ones, and any that is unreadable.
func (s *Store) rounds(sessionID string, wanted func(inputID string) bool) (rounds []round) {
	files, _ := os.ReadDir(s.Dir(sessionID)) // most sessions have none
	for _, file := range files {
		inputID, err := hex.DecodeString(strings.TrimSuffix(file.Name(), ".json"))
		if err != nil || !wanted(string(inputID)) {
			continue
		}
		var stored round
		if jsonfile.Read(s.path(sessionID, string(inputID)), &stored) == nil && stored.Version == formatVersion {
			rounds = append(rounds, stored)
		}
	}
	return rounds
}

// update edits each note of a round.
func (s *Store) update(sessionID, inputID string, edit func(*sent)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var stored round
	if err := jsonfile.Read(s.path(sessionID, inputID), &stored); err != nil {
		return err
	}
	for i := range stored.Notes {
		edit(&stored.Notes[i])
	}
	return jsonfile.Write(s.path(sessionID, inputID), stored)
}

// Copy gives a fork its original's notes. It has no checkpoints, so only what is known of them already holds there.
func (s *Store) Copy(fromID, toID string) error {
	var errs []error
	for _, copied := range s.rounds(fromID, func(string) bool { return true }) {
		for i := range copied.Notes {
			copied.Notes[i].Result = copied.Notes[i].Result.withoutCheckpoints()
		}
		errs = append(errs, jsonfile.Write(s.path(toID, copied.InputID), copied))
	}
	return errors.Join(errs...)
}
