package restore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

const (
	pendingVersion = 1
	// lockTimeout is far above the time that the largest undo takes.
	lockTimeout = time.Minute
	lockRetry   = 5 * time.Millisecond
)

// Journal carries out plans, one at a time among all sidecars. Its folder has the lock, and the plan that is under way.
type Journal struct {
	Dir   string
	Store *checkpoint.Store
	// Writer is for the files that a rename cannot replace.
	Writer *documents.Writer
	// OnResumed is told of each interrupted undo that has been finished.
	OnResumed func(sessionID, directory string)
	// BeforeStep, if set, lets a test fail or stop the work before each change to the project.
	BeforeStep func() error
}

// pending is an undo that has begun. Its archive is already in the session's folder.
type pending struct {
	Version   int               `json:"version"`
	SessionID string            `json:"sessionID"`
	Name      string            `json:"name"`
	Record    checkpoint.Record `json:"record"`
	// Temporaries has the temporary file of each change that needs one.
	Temporaries []string `json:"temporaries"`
}

// Outcome is what became of a plan.
type Outcome struct {
	// Record has the changes that were made. It is stored, unless it has none.
	Record checkpoint.Record
	// Failed has the others, by path.
	Failed map[string]Skip
}

// Lock waits for other undos, and finishes any that was interrupted. Plan and run before unlock.
func (j *Journal) Lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(j.Dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(j.Dir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("another undo has not ended: %w", err)
	}
	locked := false
	defer func() {
		if !locked {
			_ = lock.Close()
		}
	}()
	// Only the lock's holder has a plan there, so any other was left by a crash.
	for _, path := range j.pendingFiles() {
		if err := j.resume(path); err != nil {
			slog.Warn("cannot finish an interrupted undo", "path", path, "error", err)
		}
	}
	locked = true
	return func() { _ = lock.Close() }, nil
}

// Recover finishes an undo that was interrupted, if there is one.
func (j *Journal) Recover(ctx context.Context) {
	if len(j.pendingFiles()) == 0 {
		return
	}
	if unlock, err := j.Lock(ctx); err == nil {
		unlock()
	}
}

func (j *Journal) pendingFiles() (paths []string) {
	files, _ := os.ReadDir(j.Dir) // there may never have been an undo
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".json" {
			paths = append(paths, filepath.Join(j.Dir, file.Name()))
		}
	}
	return paths
}

// Run carries out a plan, and stores it in a record. If it fails, the project is as it was.
func (j *Journal) Run(sessionID string, record checkpoint.Record, plan Plan) (Outcome, error) {
	record.Changes, record.Folders = plan.Changes, plan.Folders
	undo := pending{pendingVersion, sessionID, record.Name, record, temporariesFor(plan)}
	path := filepath.Join(j.Dir, record.Name+".json")
	if err := j.begin(path, undo, plan.tree.contents); err != nil {
		j.Store.Remove(sessionID, record.Name)
		return Outcome{}, fmt.Errorf("no file was changed, since no copy of the files could be stored first: %w", err)
	}
	work := j.newWork(undo, plan.tree)
	failure := work.run()
	outcome, err := j.end(path, undo, work)
	if failure != nil {
		return outcome, fmt.Errorf("no file was changed: %w", failure)
	}
	return outcome, err
}

func (j *Journal) begin(path string, undo pending, contents *checkpoint.Contents) error {
	if err := j.Store.WriteArchive(undo.SessionID, undo.Record, contents); err != nil {
		return err
	}
	data, err := json.Marshal(undo)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, atomicfile.Options{Perm: 0o600, Sync: true})
}

// end leaves the plan for the next undo to finish if its record cannot be stored.
func (j *Journal) end(path string, undo pending, work *work) (Outcome, error) {
	outcome := work.outcome(undo.Record)
	if len(outcome.Record.Changes) == 0 && len(outcome.Record.Folders) == 0 {
		defer j.Store.Remove(undo.SessionID, undo.Name)
	} else if err := j.Store.Write(undo.SessionID, outcome.Record); err != nil {
		return outcome, fmt.Errorf("the files were written, but reversing that has to wait until the log can be: %w", err)
	}
	return outcome, os.Remove(path)
}

func (j *Journal) resume(path string) error {
	var undo pending
	if err := jsonfile.Read(path, &undo); err != nil {
		return err
	}
	if undo.Version != pendingVersion || len(undo.Temporaries) != len(undo.Record.Changes) {
		return fmt.Errorf("it has version %d, which this Easel does not know, or is damaged", undo.Version)
	}
	if _, err := j.Store.Read(undo.SessionID, undo.Name); err == nil { // all but this last step was done
		return os.Remove(path)
	}
	if _, err := os.Stat(string(undo.Record.Directory)); err != nil { // its disk may come back
		return err
	}
	undo.Record = j.Store.Located(undo.SessionID, undo.Name, undo.Record)
	contents := checkpoint.NewContents(nil)
	defer contents.Close()
	contents.Include(undo.Record)

	work := j.newWork(undo, newTree(undo.Record.Directory, contents))
	work.tree.expect(undo.Record.Changes)
	work.catchUp()
	failure := work.run()
	_, err := j.end(path, undo, work)
	j.OnResumed(undo.SessionID, string(undo.Record.Directory))
	return errors.Join(failure, err)
}
