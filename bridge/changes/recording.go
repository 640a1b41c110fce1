package changes

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// toolDeadline is how long a turn's first tool waits for the baseline. The extension's own deadline is longer.
	toolDeadline = 3 * time.Second
	// gitTimeout ends a listing that is of no use any more, such as one of a whole home folder.
	gitTimeout = time.Minute
)

const interrupted = "Easel stopped while it ran"

var errTooSlow = fmt.Errorf("listing the project's files took more than %v", toolDeadline)

// Subject says whose turn is recorded.
type Subject struct {
	SessionID string
	// MessageID is the user's message, or the first one of a run that has none.
	MessageID string
	Directory string
	// SessionFile, which may be empty, is Pi's. It is not one of the project's files, and its checkpoints go when it does.
	SessionFile string
}

// Recording is a turn that is under way. Its methods do nothing on nil, which is what a store that is off begins.
type Recording struct {
	store   *Store
	subject Subject
	folder  folder
	ctx     context.Context
	fail    context.CancelCauseFunc

	ready, done chan struct{} // closed once the baseline is taken, and once the checkpoint is stored
	readyAt     time.Time
	firstTool   sync.Once
	ended       atomic.Bool

	// The store's mutex guards these.
	usedTools     bool
	shared        bool
	surfaceWrites []string // the documents that the agent is editing through a page; empty text is any

	mu       sync.Mutex // guards baseline, once it is ready
	baseline baseline
}

// Begin starts taking a turn's baseline, and does not wait for it.
func (s *Store) Begin(subject Subject) *Recording {
	if s.config.Off {
		return nil
	}
	r := &Recording{store: s, subject: subject, folder: folder(realPath(subject.Directory)), ready: make(chan struct{}), done: make(chan struct{})}
	r.ctx, r.fail = context.WithCancelCause(context.Background())
	r.baseline = baseline{folder: r.folder, excluded: r.exclusions(), copies: copies{dir: s.dir, limits: s.limits}}
	s.add(r)
	go func() {
		defer close(r.ready)
		r.attempt(r.baseline.take)
		r.readyAt = time.Now()
	}()
	return r
}

// attempt runs a step within the time limit. Any failure of it, a panic too, fails only the checkpoint.
func (r *Recording) attempt(step func(context.Context) error) {
	ctx, cancel := context.WithTimeoutCause(r.ctx, gitTimeout, fmt.Errorf("git did not answer in %v", gitTimeout))
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			r.fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	if err := step(ctx); err != nil {
		r.fail(err)
	}
}

// exclusions tells the files that belong to git, Pi or Easel, even where they lie in the project.
func (r *Recording) exclusions() func(path string) bool {
	var own []string
	for _, name := range []string{"easel", "sessions"} {
		if path, inside := r.folder.pathOf(filepath.Join(r.store.config.AgentDir, name)); inside {
			own = append(own, path+"/")
		}
	}
	sessionFile, hasSessions := r.folder.pathOf(r.subject.SessionFile)
	return func(path string) bool {
		return strings.HasPrefix(path, ".git/") || strings.Contains(path, "/.git/") ||
			slices.ContainsFunc(own, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) ||
			hasSessions && strings.HasSuffix(path, ".jsonl") && filepath.Dir(path) == filepath.Dir(sessionFile)
	}
}

// BeforeTool returns once a tool may run that has been waiting since asked. file is the absolute path that the tool
// is going to write, if it names one.
func (r *Recording) BeforeTool(asked time.Time, file string) {
	if r == nil {
		return
	}
	r.firstTool.Do(func() {
		deadline := asked.Add(toolDeadline)
		ctx, cancel := context.WithDeadline(context.Background(), deadline)
		defer cancel()
		r.store.awaitEnded(ctx, r.subject.SessionID) // this tool's work must not count for the turn before
		r.awaitBaseline(deadline)
		r.store.markUsed(r)
		_ = r.save(checkpoint{Failure: interrupted}) // End replaces it
	})
	if path, inside := r.folder.pathOf(file); inside {
		r.withBaseline(func(b *baseline) { b.beforeWrite(r.ctx, path) })
	}
}

// awaitBaseline fails the checkpoint unless the baseline was complete by the deadline, since files change after it.
func (r *Recording) awaitBaseline(deadline time.Time) {
	select {
	case <-r.ready:
	case <-time.After(time.Until(deadline)):
	}
	select {
	case <-r.ready:
		if r.readyAt.Before(deadline) {
			return
		}
	default:
	}
	r.fail(errTooSlow)
}

// withBaseline follows awaitBaseline. It reports false, and does nothing, once the checkpoint has failed or is stored.
func (r *Recording) withBaseline(use func(*baseline)) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return false
	}
	use(&r.baseline)
	return true
}

// End starts storing the turn's checkpoint, and does not wait for it. A turn in which no tool ran has none.
func (r *Recording) End(lastMessageID string) {
	if r == nil || r.ended.Swap(true) {
		return
	}
	go func() {
		usedTools, _ := r.store.flagsOf(r)
		if usedTools {
			r.finish(lastMessageID)
		}
		r.fail(context.Canceled)
		<-r.ready
		r.mu.Lock()
		r.baseline.copies.close()
		r.mu.Unlock()
		r.store.remove(r)
		close(r.done)
	}()
}

func (r *Recording) finish(lastMessageID string) {
	result := checkpoint{LastMessageID: lastMessageID}
	r.withBaseline(func(b *baseline) {
		result.Head, result.InRepository = b.head, b.repo != nil
		r.attempt(func(ctx context.Context) error {
			return r.files().storeContents(&result, func(yield func(change)) error { return b.compare(ctx, yield) })
		})
	})
	stored := newContents()
	defer stored.close()
	stored.include(r.files(), result.Changes)
	if result.Changes = describe(result.Changes, stored); r.ctx.Err() != nil {
		result.Failure, result.Changes = context.Cause(r.ctx).Error(), nil
	}
	_, result.Shared = r.store.flagsOf(r)
	if result.Failure == "" && len(result.Changes) == 0 {
		r.files().remove()
		return
	}
	if err := r.save(result); err != nil {
		r.store.keepUnsaved(r.subject, lastMessageID, err)
	}
	r.store.config.OnChange(r.subject.SessionID, r.subject.Directory)
}

func (r *Recording) files() checkpointFiles {
	return r.store.filesOf(r.subject.SessionID, r.subject.MessageID)
}

func (r *Recording) save(result checkpoint) error {
	result.MessageID, result.Directory, result.SessionFile = r.subject.MessageID, string(r.folder), r.subject.SessionFile
	err := r.files().storeRecord(result)
	if err != nil {
		slog.Warn("cannot store a checkpoint", "session", r.subject.SessionID, "error", err)
	}
	return err
}
