package changes

import (
	"context"
	"fmt"
	"log/slog"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/timeline"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

const (
	// maxWait is how long a tool or a save waits for a look at the project. The extension's own deadline is longer.
	maxWait = 3 * time.Second
	// baselineWait is the part of that which the turn's first look may take.
	baselineWait = 2 * time.Second
	// trackerWait is how long a turn waits for the tracker of the turn before.
	trackerWait = 500 * time.Millisecond
	// scanTimeout ends a look that nobody waits for.
	scanTimeout = time.Minute
)

var (
	errInterrupted = refusal.Coded(refusal.ErrConflict, "turn-interrupted", "Easel stopped while it ran")
	errTooSlow     = refusal.Coded(refusal.ErrTooMany, "scan-too-slow", "listing the project's files took more than %v", maxWait)
)

// Subject says whose turn is recorded.
type Subject struct {
	SessionID string
	// MessageID is the user's message, the first one of a run that has none, or from [BackgroundTurn].
	MessageID string
	Directory string
	// SessionFile, which may be empty, is Pi's. It is not one of the project's files.
	SessionFile string
	// Background says that the session has background work as the turn begins.
	Background bool
}

// Recording is a turn that is under way. Its methods do nothing on nil, which is what a store that is off begins.
type Recording struct {
	store   *Store
	subject Subject
	folder  disk.Folder
	ctx     context.Context // ends when the checkpoint has failed, or is stored
	fail    context.CancelCauseFunc
	// hurry limits the time that is left for the baseline, once somebody waits for it.
	hurry func()
	// supersede says that a command waits for a scan of its own, which can be the baseline too.
	supersede func()
	// observer holds the one observer, while nobody is using it.
	observer chan *observer

	calls     calls
	usedTools atomic.Bool
	ended     atomic.Bool
	// background is positive from the start of background work until a scan has followed its end.
	background atomic.Int32
	done       chan struct{} // closed once the checkpoint is stored
}

// Begin starts taking a turn's baseline, and does not wait for it.
func (s *Store) Begin(subject Subject) *Recording {
	if s.off.Load() {
		return nil
	}
	return s.begin(subject, nil)
}

// begin goes on from the last scan of the tracker that it inherits. Without one, it takes a baseline of its own.
func (s *Store) begin(subject Subject, inherited <-chan *snapshot.Tracker) *Recording {
	r := &Recording{store: s, subject: subject, folder: disk.NewFolder(subject.Directory), observer: make(chan *observer, 1), done: make(chan struct{})}
	r.ctx, r.fail = context.WithCancelCause(context.Background())
	baseline, cancel := context.WithCancelCause(r.ctx)
	r.hurry = sync.OnceFunc(func() { time.AfterFunc(baselineWait, func() { cancel(errTooSlow) }) })
	commandWaits, supersede := context.WithCancel(r.ctx)
	r.supersede = supersede
	earlier := s.recordings.of(subject.SessionID)
	s.recordings.add(r)

	o := &observer{sessionID: subject.SessionID, timeline: timeline.New(time.Now()), writers: map[string][]string{}}
	o.overlaps = func() []string { return s.recordings.takeOverlaps(r) }
	o.hasBackground = func() bool { return r.background.Load() > 0 }
	if subject.Background {
		r.SetBackground(true)
	}
	go func() {
		defer cancel(nil)
		if inherited != nil {
			o.tracker = <-inherited
		}
		if o.tracker == nil {
			o.tracker = r.takeTracker(earlier)
		}
		o.tracker.Excluded = r.exclusions()
		if o.tracker.HasScanned() { // else it has copies to make, and the sooner the better
			defer context.AfterFunc(commandWaits, func() { cancel(errSuperseded) })()
		}
		r.use(baseline, o, time.Now().Add(scanTimeout), func(ctx context.Context, o *observer) { o.scan(ctx) })
	}()
	return r
}

// takeTracker waits a moment for the session's earlier turns, whose tracker has the listing and the copies already.
func (r *Recording) takeTracker(earlier []*Recording) *snapshot.Tracker {
	for _, last := range earlier {
		select {
		case <-last.done:
		case <-time.After(trackerWait):
		}
	}
	return r.store.trackers.take(r.folder)
}

// exclusions tells the files that belong to git, Pi or Easel, even where they lie in the project.
func (r *Recording) exclusions() func(path string) bool {
	var own []string
	for _, name := range []string{"easel", "sessions"} {
		if dir, inside := r.folder.Resolve(filepath.Join(r.store.config.AgentDir, name)); inside {
			own = append(own, dir)
		}
	}
	sessionFile, hasSessions := r.folder.Resolve(r.subject.SessionFile)
	return func(name string) bool {
		isIn := func(dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }
		return strings.HasPrefix(name, ".git/") || strings.Contains(name, "/.git/") || slices.ContainsFunc(own, isIn) ||
			strings.HasSuffix(name, ".tmp") && strings.HasPrefix(path.Base(name), ".easel-") ||
			hasSessions && strings.HasSuffix(name, ".jsonl") && path.Dir(name) == path.Dir(sessionFile)
	}
}

func (r *Recording) sharesFolderWith(other *Recording) bool {
	return r.subject.SessionID != other.subject.SessionID && r.folder.Overlaps(other.folder)
}

// observe runs a step once the observer is free. If that is not by the deadline, files may change unseen, and the
// checkpoint fails.
func (r *Recording) observe(deadline time.Time, step func(context.Context, *observer)) {
	r.hurry()
	if time.Now().After(deadline) {
		r.fail(errTooSlow)
	}
	select {
	case o := <-r.observer:
		r.use(r.ctx, o, deadline, step)
	case <-time.After(time.Until(deadline)):
		r.fail(errTooSlow)
	case <-r.ctx.Done():
	}
}

// use runs a step and frees the observer. A panic fails only the checkpoint.
func (r *Recording) use(ctx context.Context, o *observer, deadline time.Time, step func(context.Context, *observer)) {
	ctx, cancel := context.WithDeadlineCause(ctx, deadline, errTooSlow)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			r.fail(fmt.Errorf("internal error: %v", cause))
		}
		r.observer <- o
	}()
	if r.ctx.Err() == nil {
		step(ctx, o)
	}
}

// claim is [recordings.claim] for this turn.
func (r *Recording) claim(deadline time.Time, writer string, absolute []string) (release func()) {
	var paths []string
	view := disk.NewView(r.folder)
	for _, abs := range absolute {
		if name, inside := r.folder.Rel(abs); inside {
			paths = append(paths, view.Spelling(name))
		}
	}
	if len(paths) == 0 {
		return func() {}
	}
	r.observe(deadline, func(ctx context.Context, o *observer) { paths = o.claim(ctx, writer, paths) })
	return func() {
		r.observe(time.Now().Add(maxWait), func(_ context.Context, o *observer) { o.release(writer, paths) })
	}
}

// End starts storing the turn's checkpoint, and does not wait for it. A turn in which no tool ran has none.
func (r *Recording) End(lastMessageID string) {
	if r != nil {
		r.end(lastMessageID, func(tracker *snapshot.Tracker, _ bool) { r.store.trackers.put(tracker) })
	}
}

// end passes the tracker on, and says whether it has seen the project as the turn ended.
func (r *Recording) end(lastMessageID string, passOn func(tracker *snapshot.Tracker, isCurrent bool)) {
	if r.ended.Swap(true) {
		return
	}
	go func() {
		r.calls.endAll()
		if r.usedTools.Load() {
			r.finish(lastMessageID)
		}
		o := <-r.observer
		passOn(o.tracker, r.usedTools.Load() && r.ctx.Err() == nil && o.uncovered == nil)
		r.fail(context.Canceled)
		r.store.recordings.remove(r)
		close(r.done)
		r.store.records.Trim()
	}()
}

func (r *Recording) finish(lastMessageID string) {
	var record checkpoint.Record
	r.observe(time.Now().Add(2*scanTimeout), func(ctx context.Context, o *observer) {
		o.scan(ctx)
		var err error
		if record, err = r.conclude(ctx, o); err != nil {
			r.fail(err)
		}
	})
	if r.ctx.Err() != nil {
		record = checkpoint.FailedTurn(r.subject.MessageID, context.Cause(r.ctx))
	}
	if !isWorthShowing(record) && len(record.Others) == 0 && len(record.Lost) == 0 {
		r.store.records.Remove(r.subject.SessionID, r.subject.MessageID)
		return
	}
	record.LastMessageID = lastMessageID
	if err := r.save(record); err != nil {
		failed := checkpoint.FailedTurn(r.subject.MessageID, err)
		failed.LastMessageID = lastMessageID
		r.store.recordings.keepUnsaved(r.subject.SessionID, failed)
	}
	r.store.config.OnRecord(r.subject.SessionID, r.subject.Directory)
}

// conclude works out the turn's record, and stores its content.
func (r *Recording) conclude(ctx context.Context, o *observer) (checkpoint.Record, error) {
	contents := checkpoint.NewContents(r.store.encodings.Chosen(string(r.folder)))
	contents.Fallback = o.tracker.Read
	record := o.timeline.Record(ctx, o.tracker, contents, r.store.room)
	record.Name, record.Head, record.Background = r.subject.MessageID, o.head, o.sawBackground
	if o.uncovered != nil {
		record.Uncovered, record.UncoveredCode = o.uncovered.Error(), refusal.CodeOf(o.uncovered)
	}
	if err := o.tracker.GitFailure(); err != nil {
		record.GitFailure, record.GitFailureCode = err.Error(), refusal.CodeOf(err)
	}
	if len(record.Changes) == 0 {
		return record, nil
	}
	return record, r.store.records.WriteArchive(r.subject.SessionID, record, contents)
}

func (r *Recording) save(record checkpoint.Record) error {
	record.Name, record.MessageID, record.Directory, record.SessionFile = r.subject.MessageID, r.subject.MessageID, r.folder, r.subject.SessionFile
	err := r.store.records.Write(r.subject.SessionID, record)
	if err != nil {
		slog.Warn("cannot store a checkpoint", "session", r.subject.SessionID, "error", err)
	}
	return err
}
