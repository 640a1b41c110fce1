package changes

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// maxFileBytes is the largest file whose content is stored.
const maxFileBytes = 2 << 20

// limits bound what is stored. What is past one is listed as changed, but cannot be restored.
type limits struct {
	files int   // in one turn
	bytes int64 // in all sessions together
}

// Config is what a store needs from the program around it.
type Config struct {
	AgentDir string
	// Off records no new turn. Those that are stored can still be read and undone.
	Off bool
	// OnChange is called when a session has a new checkpoint, and after an undo.
	OnChange func(sessionID, directory string)
}

// Store holds every session's checkpoints, in <agent dir>/easel/checkpoints.
type Store struct {
	config Config
	dir    string
	limits limits
	writer *workspace.Writer
	usage  usage

	mu         sync.Mutex // guards the rest, and some fields of each recording
	recordings []*Recording
	unsaved    map[string][]checkpoint // by session: failed checkpoints that could not be stored either
}

// Open does no I/O.
func Open(config Config) *Store {
	return &Store{
		config: config, dir: filepath.Join(config.AgentDir, "easel", "checkpoints"), limits: limits{files: 5000, bytes: 256 << 20},
		writer: workspace.NewWriter(config.AgentDir), unsaved: map[string][]checkpoint{},
	}
}

// closeTimeout keeps a slow repository from holding up the sidecar's exit.
const closeTimeout = 3 * time.Second

// Close waits for the checkpoints of the turns that have ended.
func (s *Store) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	s.awaitEnded(ctx, "")
}

// TrackSave runs save, which writes or removes a file for a page. Unless the agent is editing that file through the
// page, it is the user's work, and is left out of the turns that are under way.
func (s *Store) TrackSave(abs string, save func() error) error {
	return s.trackEntry(realPath(abs), save)
}

// trackEntry is TrackSave for a path whose last element is not followed.
func (s *Store) trackEntry(abs string, save func() error) error {
	s.mu.Lock()
	recordings := slices.Clone(s.recordings)
	byAgent := slices.ContainsFunc(recordings, func(r *Recording) bool { return r.isEditing(abs) })
	s.mu.Unlock()

	for _, r := range recordings {
		path, inside := r.folder.relative(abs)
		if !inside {
			continue
		}
		r.awaitBaseline(time.Now().Add(toolDeadline))
		if byAgent {
			r.withBaseline(func(b *baseline) { b.beforeWrite(r.ctx, path) })
			continue
		}
		inner := save
		save = func() (err error) {
			if !r.withBaseline(func(b *baseline) { err = b.userSave(r.ctx, path, inner) }) {
				return inner()
			}
			return err
		}
	}
	return save()
}

// SurfaceEdit says that a session's agent is editing a document through a page, until done is called. An empty path
// is any document in the session's folder.
func (s *Store) SurfaceEdit(sessionID, abs string) (done func()) {
	if abs != "" {
		abs = realPath(abs)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.recordings, func(r *Recording) bool { return r.subject.SessionID == sessionID && !r.ended.Load() })
	if at < 0 {
		return func() {}
	}
	r := s.recordings[at]
	r.surfaceWrites = append(r.surfaceWrites, abs)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		at := slices.Index(r.surfaceWrites, abs)
		r.surfaceWrites = slices.Delete(r.surfaceWrites, at, at+1)
	}
}

// isEditing needs the store's mutex.
func (r *Recording) isEditing(abs string) bool {
	_, inside := r.folder.relative(abs)
	return inside && (slices.Contains(r.surfaceWrites, abs) || slices.Contains(r.surfaceWrites, ""))
}

func (s *Store) add(r *Recording) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.shared = slices.ContainsFunc(s.recordings, func(other *Recording) bool { return other.usedTools && r.overlaps(other) })
	s.recordings = append(s.recordings, r)
}

// markUsed says that r's agent has begun to use tools, whose work other turns in its folder will see too.
func (s *Store) markUsed(r *Recording) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.usedTools = true
	for _, other := range s.recordings {
		other.shared = other.shared || other.overlaps(r)
	}
}

// overlaps reports whether another session's turn is under way in the same folder, or one above or below it.
func (r *Recording) overlaps(other *Recording) bool {
	_, below := r.folder.relative(string(other.folder))
	_, above := other.folder.relative(string(r.folder))
	return (above || below) && r.subject.SessionID != other.subject.SessionID && !other.ended.Load()
}

func (s *Store) flagsOf(r *Recording) (usedTools, shared bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return r.usedTools, r.shared
}

func (s *Store) remove(r *Recording) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recordings = slices.DeleteFunc(s.recordings, func(other *Recording) bool { return other == r })
}

// recordingsOf lists a session's recordings, or with an empty id all.
func (s *Store) recordingsOf(sessionID string) []*Recording {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.recordings), func(r *Recording) bool { return sessionID != "" && r.subject.SessionID != sessionID })
}

// awaitEnded waits until the turns that have ended have their checkpoints.
func (s *Store) awaitEnded(ctx context.Context, sessionID string) {
	for _, r := range s.recordingsOf(sessionID) {
		if r.ended.Load() {
			select {
			case <-r.done:
			case <-ctx.Done():
			}
		}
	}
}

func (s *Store) keepUnsaved(subject Subject, lastMessageID string, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	failed := checkpoint{MessageID: subject.MessageID, LastMessageID: lastMessageID, Failure: cause.Error()}
	s.unsaved[subject.SessionID] = append(s.unsaved[subject.SessionID], failed)
}
