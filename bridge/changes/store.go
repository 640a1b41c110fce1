package changes

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/restore"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/timeline"
	"github.com/pi-easel/pi-easel/bridge/documents"
)

// Config is what a store needs from the program around it.
type Config struct {
	AgentDir string
	// Off records no new turn. Those that are stored can still be read and undone, and so can edits.
	Off bool
	// OnRecord is called when a session has a new checkpoint or edit, and after an undo or a commit.
	OnRecord func(sessionID, directory string)
	// Env, which may be nil, gives the environment in which the user works in a folder. Commits are made in it.
	Env func(directory string) []string
	// BranchFor, which may be nil, names the branch that a commit in a folder gets while HEAD is detached. It may be empty.
	BranchFor func(directory string) string
	// TitleOf names another session for the user. It is empty for one that has gone.
	TitleOf func(sessionID string) string
}

// Store holds every session's checkpoints, edits and undos, in <agent dir>/easel/checkpoints.
type Store struct {
	config    Config
	records   *checkpoint.Store
	journal   *restore.Journal
	encodings *documents.Encodings
	room      timeline.Room
	off       atomic.Bool

	trackers   trackerPool
	recordings recordings
	edits      editStore
	committing runningCommits

	// These are shared by the parts of all sessions, which last only for a request.
	sets             setCache
	repos, histories sync.Map
}

// Open does no I/O.
func Open(config Config) *Store {
	s := &Store{
		config:    config,
		records:   &checkpoint.Store{Dir: filepath.Join(config.AgentDir, "easel", "checkpoints"), MaxBytes: 1 << 30},
		encodings: documents.NewEncodings(config.AgentDir),
		room:      timeline.Room{Files: 5000, Bytes: 256 << 20},
	}
	s.SetOff(config.Off)
	s.edits.records, s.edits.onRecord = s.records, config.OnRecord
	s.trackers.dir = s.records.Dir
	s.trackers.limits = snapshot.Limits{FileBytes: checkpoint.MaxFileBytes, Copies: 20_000, Entries: 500_000, Unversioned: 50_000}
	s.journal = &restore.Journal{
		Dir: filepath.Join(config.AgentDir, "easel", "undoing"), Store: s.records, Writer: documents.NewWriter(config.AgentDir),
		OnResumed: config.OnRecord,
	}
	return s
}

// SetOff replaces [Config.Off] for the turns that begin from now on.
func (s *Store) SetOff(off bool) { s.off.Store(off) }

// Recover finishes an undo that a crash has interrupted, if there is one.
func (s *Store) Recover(ctx context.Context) { s.journal.Recover(ctx) }

// settleTimeout keeps a slow project from holding up the sidecar's exit, or the deletion of a session.
const settleTimeout = 3 * time.Second

// Settle waits for the checkpoints of a session's turns that have ended. With an empty id it waits for all.
func (s *Store) Settle(sessionID string) {
	ctx, cancel := context.WithTimeout(context.Background(), settleTimeout)
	defer cancel()
	s.recordings.awaitEnded(ctx, sessionID)
	s.edits.wait()
}

// Close waits for the checkpoints of the turns that have ended.
func (s *Store) Close() {
	s.Settle("")
	s.trackers.close()
}

// Dir is the folder that has all that is stored for a session.
func (s *Store) Dir(sessionID string) string { return s.records.SessionDir(sessionID) }

// unsavedSessionAge is how long the checkpoints of a session without a file are kept.
const unsavedSessionAge = 24 * time.Hour

// Orphans lists the sessions that seem to have been deleted while Easel was not running.
func (s *Store) Orphans() []string {
	return slices.DeleteFunc(s.records.Sessions(), func(id string) bool { return !s.isOrphan(id) })
}

func (s *Store) isOrphan(sessionID string) bool {
	if ids := s.records.Names(sessionID, ""); len(ids) > 0 {
		latest, err := s.records.Read(sessionID, ids[len(ids)-1])
		if err != nil {
			return false
		}
		if latest.SessionFile != "" {
			_, err := os.Stat(latest.SessionFile)
			return errors.Is(err, fs.ErrNotExist)
		}
	}
	info, err := os.Stat(s.Dir(sessionID))
	return err == nil && time.Since(info.ModTime()) > unsavedSessionAge
}
