package changes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/restore"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Undone is what an undo did.
type Undone struct {
	Restored []string  `json:"restored"`
	Skipped  []Skipped `json:"skipped"`
	// UndoID reverses it. It is empty if nothing was restored.
	UndoID string `json:"undoID"`
}

// Skipped is a file that an undo left as it was.
type Skipped struct {
	File string `json:"file"`
	// Reason is an English sentence, Code names it, and Detail is the path or the cause that it mentions.
	Reason string `json:"reason"`
	Code   string `json:"code"`
	Detail string `json:"detail,omitempty"`
}

// job is an undo that is ready to be planned.
type job struct {
	// entry is for the log. Planning adds its changes.
	entry    checkpoint.Record
	sets     []restore.Set
	contents *checkpoint.Contents
	// turns are those whose changes it takes back or makes again.
	turns []checkpoint.Record
	// named has the files that the request names, and refused those of them that are left out, with the reason.
	named   []string
	refused map[string]restore.Skip
}

// restorer writes files in one folder, as steps of one session's undo log.
type restorer struct {
	sessionID  string
	dir        WorkDir
	log        logStore
	journal    *restore.Journal
	recordings *recordings
	onRecord   func(sessionID, directory string)
}

func (s *Store) restorer(sessionID string, dir WorkDir) restorer {
	return restorer{sessionID, dir, logStore{sessionID: sessionID, records: s.records}, s.journal, &s.recordings, s.config.OnRecord}
}

// ofTransfersInto returns a restorer whose log has the session's transfers, for a folder that they write in.
func (r restorer) ofTransfersInto(folder disk.Folder) restorer {
	r.dir, r.log.ofTransfers = WorkDir{folder: folder, repos: r.dir.repos}, true
	return r
}

// carryOut is the one way in which files are taken back. It calls prepare once no other undo is running.
func (r restorer) carryOut(ctx context.Context, prepare func(undoLog) (job, error)) (Undone, error) {
	r.recordings.awaitEnded(ctx, r.sessionID)
	unlock, err := r.journal.Lock(ctx)
	if err != nil {
		return Undone{}, err
	}
	defer unlock()
	return r.carryOutLocked(prepare)
}

func (r restorer) carryOutLocked(prepare func(undoLog) (job, error)) (Undone, error) {
	if !r.dir.exists() {
		return Undone{}, refusal.Coded(refusal.ErrConflict, "no-folder", "%s is not there; if it is an archived task's, restore the task first", r.dir.folder)
	}
	log := r.log.read()
	j, err := prepare(log)
	if err != nil {
		return Undone{}, err
	}
	defer j.contents.Close()

	plan := restore.New(r.dir.folder, j.contents, j.sets)
	entry := j.logEntry(r.dir.folder, plan, log)
	var outcome restore.Outcome
	switch {
	case !plan.IsEmpty():
		outcome, err = r.run(entry, plan)
	case len(entry.Undo.Reverses) > 0 && len(plan.Skipped) == 0: // it has come back some other way, and is not to be offered again
		err = r.log.write(entry)
	default:
		return j.result(plan, outcome), nil
	}
	r.onRecord(r.sessionID, string(r.dir.folder))
	return j.result(plan, outcome), err
}

// run has the turns that are under way take the writes for the user's.
func (r restorer) run(entry checkpoint.Record, plan restore.Plan) (restore.Outcome, error) {
	var paths []string
	for _, name := range pathsOf(slices.Concat(plan.Changes, plan.Folders)) {
		paths = append(paths, r.dir.folder.Abs(name))
	}
	release := r.recordings.claim(time.Now().Add(maxWait), "", paths...)
	defer release()
	return r.journal.Run(r.sessionID, entry, plan)
}

func (j job) logEntry(folder disk.Folder, plan restore.Plan, log undoLog) checkpoint.Record {
	entry := j.entry
	entry.Name, entry.Directory, entry.Time = checkpoint.UndoPrefix+uuid.NewString(), folder, time.Now()
	if len(log) > 0 && !entry.Time.After(log[len(log)-1].Time) { // the clock has been set back
		entry.Time = log[len(log)-1].Time.Add(time.Millisecond)
	}
	writes := setOf(pathsOf(slices.Concat(plan.Changes, plan.Folders)))
	isWritten := func(c checkpoint.Change) bool { return writes[c.Path] || writes[c.OldPath()] }
	untouched := map[string]bool{}
	for _, turn := range j.turns {
		untouched[turn.MessageID] = !slices.ContainsFunc(turn.Changes, isWritten) && !slices.ContainsFunc(turn.Folders, isWritten)
	}
	entry.Undo.Turns = slices.DeleteFunc(entry.Undo.Turns, func(id string) bool { return untouched[id] })
	if len(entry.Undo.PutBack) == 0 || entry.Undo.WithMove {
		return entry
	}
	// Redoing files or hunks one by one reverses an undo once nothing is left of it.
	for _, earlier := range log.standing() {
		if !earlier.Undo.IsRedo && slices.ContainsFunc(earlier.Changes, isWritten) && plan.TakesBack(earlier.Changes) {
			entry.Undo.Reverses = append(entry.Undo.Reverses, earlier.UndoID())
		}
	}
	return entry
}

func (j job) result(plan restore.Plan, outcome restore.Outcome) Undone {
	result := Undone{Restored: filesOf(outcome.Record), Skipped: []Skipped{}}
	if len(outcome.Record.Changes) > 0 || len(outcome.Record.Folders) > 0 {
		result.UndoID = outcome.Record.UndoID()
	}
	skipped := j.skipped(plan)
	restored := setOf(result.Restored)
	maps.Copy(skipped, outcome.Failed)
	for _, name := range plan.MovedOnly {
		if restored[name] {
			skipped[name] = restore.Skip{Reason: checkpoint.MovedOnly}
		}
	}
	nothingLeft := restore.Skip{Reason: checkpoint.Undone}
	if j.entry.Undo.IsRedo {
		nothingLeft.Reason = checkpoint.Redone
	}
	for _, name := range j.named {
		if _, isLeft := plan.Skipped[name]; !isLeft && len(restored) == 0 {
			skipped[name] = cmp.Or(skipped[name], nothingLeft)
		}
	}
	for name, why := range skipped {
		result.Skipped = append(result.Skipped, Skipped{fromSubfolder(j.entry.Undo.Subfolder, name), why.Reason.Sentence(why.Detail), string(why.Reason), why.Detail})
	}
	slices.SortFunc(result.Skipped, func(a, b Skipped) int { return strings.Compare(a.File, b.File) })
	return result
}

// skipped has each file that the plan leaves once: a renamed one under the name that it has.
func (j job) skipped(plan restore.Plan) map[string]restore.Skip {
	skipped := map[string]restore.Skip{}
	for _, set := range j.sets {
		for _, change := range set.Changes {
			if why, isLeft := plan.Skipped[change.Path]; isLeft {
				skipped[change.Path] = why
			}
		}
	}
	maps.Copy(skipped, j.refused)
	return skipped
}
