// Package rendering keeps the lines that other extensions' renderers draw for a session's entries. The renderers live in
// Pi's process, so a transcript needs the lines once no Pi runs.
//
// Each entry that has a renderer has a file, which is empty until somebody has looked at the entry. So nothing is drawn
// while no page is open, and it is still known later what there is to draw.
package rendering

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/rpc"
)

const formatVersion = 1

type storedEntry struct {
	Version int `json:"version"`
	rpc.RenderedEntry
}

// Store has a folder for each session. It is safe for concurrent use.
type Store struct {
	root    string
	drawing sync.Map // the paths of the entries that a Pi is being asked for
}

// Open reads nothing.
func Open(root string) *Store { return &Store{root: root} }

// Dir is the folder that has all that is stored for a session.
func (s *Store) Dir(sessionID string) string { return filepath.Join(s.root, sessionID) }

// Sessions lists those for which anything is stored.
func (s *Store) Sessions() []string { return namesIn(s.root) }

// fileName is safe whatever a session's file has as an entry's id.
func fileName(entryID string) string { return hex.EncodeToString([]byte(entryID)) + ".json" }

func (s *Store) path(sessionID, entryID string) string {
	return filepath.Join(s.Dir(sessionID), fileName(entryID))
}

func namesIn(dir string) (sorted []string) {
	entries, _ := os.ReadDir(dir) // most sessions have no folder
	for _, entry := range entries {
		sorted = append(sorted, entry.Name())
	}
	return sorted
}

// Expect records which entries have a renderer, and drops the lines of the outdated ones. It returns those that have no lines.
func (s *Store) Expect(sessionID string, params rpc.RenderableParams) (undrawn []string, err error) {
	if err := os.MkdirAll(s.Dir(sessionID), 0o700); err != nil {
		return nil, err
	}
	for _, id := range slices.Concat(params.Outdated, params.EntryIDs) {
		path := s.path(sessionID, id)
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && !slices.Contains(params.Outdated, id) {
			continue
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return undrawn, err
		}
		undrawn = append(undrawn, id)
	}
	return undrawn, nil
}

// Read returns the lines that are kept for some entries, and the entries that have a renderer but no lines.
func (s *Store) Read(sessionID string, entryIDs []string) (kept []rpc.RenderedEntry, undrawn []string) {
	names := namesIn(s.Dir(sessionID))
	for _, id := range entryIDs {
		if _, has := slices.BinarySearch(names, fileName(id)); !has {
			continue
		}
		var stored storedEntry
		if jsonfile.Read(s.path(sessionID, id), &stored) == nil && stored.Version == formatVersion {
			kept = append(kept, stored.RenderedEntry)
		} else {
			undrawn = append(undrawn, id)
		}
	}
	return kept, undrawn
}

// Draw asks for the lines of some entries, unless that is under way, and keeps them. It forgets an entry for which Pi has
// none, as when its package has been removed. The lines are returned even if they cannot be kept.
func (s *Store) Draw(sessionID string, entryIDs []string, ask func(entryIDs []string) (rpc.Rendered, error)) ([]rpc.RenderedEntry, error) {
	var asked []string
	for _, id := range entryIDs {
		if _, underWay := s.drawing.LoadOrStore(s.path(sessionID, id), true); !underWay {
			asked = append(asked, id)
			defer s.drawing.Delete(s.path(sessionID, id))
		}
	}
	if len(asked) == 0 {
		return nil, nil
	}
	rendered, err := ask(asked)
	if err != nil {
		return nil, err
	}
	for _, id := range asked {
		if at := slices.IndexFunc(rendered.Entries, func(entry rpc.RenderedEntry) bool { return entry.EntryID == id }); at >= 0 {
			err = errors.Join(err, jsonfile.Write(s.path(sessionID, id), storedEntry{formatVersion, rendered.Entries[at]}))
		} else {
			err = errors.Join(err, os.Remove(s.path(sessionID, id)))
		}
	}
	return rendered.Entries, err
}

// Copy gives a fork, whose entries have the same ids, what is kept for its original.
func (s *Store) Copy(fromID, toID string) error {
	if _, err := os.Stat(s.Dir(fromID)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.MkdirAll(s.Dir(toID), 0o700); err != nil {
		return err
	}
	return os.CopyFS(s.Dir(toID), os.DirFS(s.Dir(fromID)))
}
