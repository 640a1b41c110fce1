package changes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/merge"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/restore"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// TransferKind is the direction of a [Transfer].
type TransferKind = checkpoint.TransferKind

const (
	// BringBack goes from a task to its project. With any conflict it writes nothing.
	BringBack TransferKind = "bring-back"
	// MergeProject goes from a project to its task, and marks conflicts in the files.
	MergeProject TransferKind = "merge-project"
)

// TransferSource is what one repository's files have become since a base.
type TransferSource = merge.Source

// Transfer merges what has changed in one working tree into another, as one step of a session's undo log.
type Transfer struct {
	Store     *Store
	SessionID string
	Kind      TransferKind
	// From and Into are the tops of the two working trees. Results name files from Subfolder, which both have.
	From, Into, Subfolder string
	Sources               []TransferSource
}

// Conflict is a file that a transfer cannot merge.
type Conflict struct {
	File  string      `json:"file"`
	Cause merge.Cause `json:"cause" ts:"'same-lines' | 'both-added' | 'not-text' | 'deleted-in-ours' | 'deleted-in-theirs' | 'has-markers' | 'unwritable'"`
}

// TransferPreview is what a transfer would do.
type TransferPreview struct {
	Files     []File     `json:"files"`
	Conflicts []Conflict `json:"conflicts"`
	// Digest changes with any of that.
	Digest string `json:"digest"`
}

// Transferred is what a transfer did.
type Transferred struct {
	Files     []string `json:"files"`
	Conflicts []string `json:"conflicts"`
	// UndoID reverses it. It is empty if nothing was written.
	UndoID string `json:"undoID"`
}

// Preview writes nothing.
func (t Transfer) Preview(ctx context.Context) (TransferPreview, error) {
	contents := checkpoint.NewContents(nil)
	merged, _, err := t.plan(ctx, contents)
	preview := TransferPreview{Files: []File{}, Conflicts: t.conflicts(merged), Digest: digestOf(merged)}
	for _, change := range contents.Describe(merged.Changes) {
		if change.Path = fromSubfolder(t.Subfolder, change.Path); change.From != "" {
			change.From = fromSubfolder(t.Subfolder, change.From)
		}
		preview.Files = append(preview.Files, describeFile(contents, change))
	}
	return preview, err
}

var errTransferChanged = refusal.Coded(refusal.ErrConflict, "transfer-changed", "the files have changed meanwhile, and nothing was written; look at the list again")

// Run writes all the files or none. The log gets an entry with the id only if it writes any.
// With a preview's digest, it writes only what that preview showed.
func (t Transfer) Run(ctx context.Context, undoID, expect string) (Transferred, error) {
	unlock, err := t.Store.journal.Lock(ctx)
	if err != nil {
		return Transferred{}, err
	}
	defer unlock()
	merged, plan, err := t.plan(ctx, checkpoint.NewContents(nil))
	if err != nil {
		return Transferred{}, err
	}
	if expect != "" && expect != digestOf(merged) {
		return Transferred{}, errTransferChanged
	}
	result := Transferred{Files: []string{}, Conflicts: []string{}}
	for _, conflict := range t.conflicts(merged) {
		result.Conflicts = append(result.Conflicts, conflict.File)
	}
	if plan.IsEmpty() || t.Kind == BringBack && len(result.Conflicts) > 0 {
		return result, nil
	}
	written, err := t.write(undoID, plan)
	if err != nil {
		return Transferred{}, err
	}
	result.Files, result.UndoID = filesOf(written), written.UndoID()
	return result, nil
}

// plan merges the files, and lays out the writes. A file that has no room is a conflict.
func (t Transfer) plan(ctx context.Context, contents *checkpoint.Contents) (merge.Plan, restore.Plan, error) {
	into := disk.Folder(t.Into)
	merger := merge.Merger{Ours: disk.NewView(into), Theirs: disk.NewView(disk.Folder(t.From)), Contents: contents, MarkConflicts: t.Kind == MergeProject}
	merged, err := merger.Plan(ctx, t.Sources)
	if err != nil {
		return merge.Plan{}, restore.Plan{}, err
	}
	// A plan takes changes back, so it gets the inverse.
	plan := restore.New(into, contents, inverse([]restore.Set{{Changes: merged.Changes, Folders: foldersOf(merged.Changes, merger), Picked: true}}))
	for _, change := range merged.Changes {
		if !plan.Current(change.Path).Equals(change.Before) {
			return merge.Plan{}, restore.Plan{}, errTransferChanged
		}
	}
	for name := range plan.Skipped {
		merged.Conflicts[name] = merge.Unwritable
	}
	return merged, plan, nil
}

// foldersOf lists the folders that go with their last file, because the other side no longer has them.
func foldersOf(changes []checkpoint.Change, merger merge.Merger) (removed []checkpoint.Change) {
	seen := map[string]bool{}
	for _, change := range changes {
		for dir := range disk.Parents(change.Path) {
			if stat := merger.Ours.Stat(dir); !seen[dir] && stat.IsDir() && !merger.Theirs.Stat(dir).IsDir() {
				seen[dir], removed = true, append(removed, checkpoint.Change{Path: dir, Before: &checkpoint.Version{Mode: stat.Mode}})
			}
		}
	}
	return removed
}

// write carries a plan out. If some file fails, it takes the others back.
func (t Transfer) write(undoID string, plan restore.Plan) (checkpoint.Record, error) {
	r := t.Store.restorer(t.SessionID, WorkDir{}).ofTransfersInto(disk.Folder(t.Into))
	defer t.Store.config.OnRecord(t.SessionID, t.Into)
	j := job{entry: checkpoint.Record{Undo: checkpoint.Undo{Transfer: t.Kind, Subfolder: t.Subfolder}}}
	entry := j.logEntry(r.dir.folder, plan, r.log.read())
	entry.Name = checkpoint.UndoPrefix + undoID
	outcome, err := r.run(entry, plan)
	if err != nil || len(outcome.Failed) == 0 {
		return outcome.Record, err
	}
	name := slices.Min(slices.Collect(maps.Keys(outcome.Failed)))
	why := outcome.Failed[name]
	err = refusal.Coded(refusal.ErrConflict, "transfer-failed", "%s: %s", name, why.Reason.Sentence(why.Detail))
	if len(outcome.Record.Changes) > 0 {
		_, undoErr := r.carryOutLocked(func(log undoLog) (job, error) { return r.reversalOf(log, outcome.Record.UndoID()) })
		err = errors.Join(err, undoErr)
	}
	return checkpoint.Record{}, err
}

func (t Transfer) conflicts(merged merge.Plan) []Conflict {
	conflicts := []Conflict{}
	for _, name := range slices.Sorted(maps.Keys(merged.Conflicts)) {
		conflicts = append(conflicts, Conflict{fromSubfolder(t.Subfolder, name), merged.Conflicts[name]})
	}
	return conflicts
}

func digestOf(merged merge.Plan) string {
	text := fmt.Appendln(nil, merged.Conflicts)
	for _, change := range merged.Changes {
		text = fmt.Appendln(text, change.Path, change.After)
	}
	return workspace.Revision(text)
}

// UndoneTransfers has the id of each transfer in a session's log, and tells whether that is undone.
func (s *Store) UndoneTransfers(sessionID string) map[string]bool {
	log, undone := logStore{sessionID: sessionID, records: s.records, ofTransfers: true}.read(), map[string]bool{}
	reversed := log.reversed()
	for _, entry := range log {
		undone[entry.UndoID()] = reversed[entry.UndoID()]
	}
	return undone
}

// filesOf lists the files that an entry of the log has written, from the session's folder.
func filesOf(entry checkpoint.Record) []string {
	paths := pathsOf(entry.Changes)
	for i := range paths {
		paths[i] = fromSubfolder(entry.Undo.Subfolder, paths[i])
	}
	return paths
}

func fromSubfolder(subfolder, name string) string {
	relative, _ := filepath.Rel(subfolder, name) // both are relative, and lead down
	return filepath.ToSlash(relative)
}
