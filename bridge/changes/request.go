package changes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/restore"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Undos takes back what a session's turns and edits have changed, and makes it again.
type Undos struct {
	restorer
	turns turnStore
	edits *editStore
}

// UndoRequest names what to undo: a scope's files, hunks or parts, all of it if it names none, an edit, or an earlier undo.
type UndoRequest struct {
	Scope
	Files []string `json:"files,omitempty"`
	Hunks []Hunk   `json:"hunks,omitempty"`
	Parts *Parts   `json:"parts,omitempty"`
	// Redo makes the scope's changes again instead.
	Redo   bool   `json:"redo,omitempty"`
	EditID string `json:"editID,omitempty"`
	UndoID string `json:"undoID,omitempty"`
}

// Hunk is one of the hunks in a file's patch. They count from 0.
type Hunk struct {
	File  string `json:"file"`
	Index int    `json:"index"`
	// Revision, if set, is that of the patch's new side. A later turn gives a scope of several turns another patch.
	Revision string `json:"revision,omitempty"`
}

// Undo takes changes back, and keeps what has been edited since. It skips each file where that is not possible.
func (u Undos) Undo(ctx context.Context, request UndoRequest) (Undone, error) {
	if given := slices.DeleteFunc([]string{request.MessageID, request.EditID, request.UndoID}, func(id string) bool { return id == "" }); len(given) != 1 {
		return Undone{}, refusal.New(refusal.ErrInvalid, "give one of messageID, editID and undoID")
	}
	if entry, err := u.log.entry(request.UndoID); err == nil && entry.Undo.Transfer != "" {
		u.restorer = u.ofTransfersInto(entry.Directory)
	}
	return u.carryOut(ctx, func(log undoLog) (job, error) {
		switch {
		case request.UndoID != "":
			return u.reversalOf(log, request.UndoID)
		case request.EditID != "":
			return u.undoOfEdit(log, request.EditID)
		}
		return u.undoOfScope(ctx, log, request)
	})
}

func (r restorer) reversalOf(log undoLog, undoID string) (job, error) {
	at := slices.IndexFunc(log, func(entry checkpoint.Record) bool { return entry.UndoID() == undoID })
	if at < 0 {
		return job{}, refusal.New(refusal.ErrNotFound, "undo %.80q not found", undoID)
	}
	j := r.reversal(log[at : at+1])
	if log.reversed()[undoID] { // as by a double click
		j.entry.Undo.Reverses = nil
	}
	return j, nil
}

// reversal takes back entries of the log, of which there is at least one.
func (r restorer) reversal(entries undoLog) job {
	first := entries[0]
	j := job{sets: undoLog(nil).setsOf(entries), contents: r.dir.contentsOf(entries)}
	j.entry = checkpoint.Record{MessageID: first.MessageID, EditID: first.EditID}
	j.entry.Undo = checkpoint.Undo{
		IsRedo: !first.Undo.IsRedo, WithMove: first.Undo.WithMove, InPart: first.Undo.InPart, Transfer: first.Undo.Transfer, Subfolder: first.Undo.Subfolder,
	}
	for _, entry := range entries {
		j.entry.Undo.Reverses = append(j.entry.Undo.Reverses, entry.UndoID())
	}
	return j
}

func (u Undos) undoOfEdit(log undoLog, editID string) (job, error) {
	writes := u.edits.read(u.sessionID, editID)
	if len(writes) == 0 {
		return job{}, refusal.New(refusal.ErrNotFound, "edit %.80q not found", editID)
	}
	j := job{sets: log.setsOf(writes), contents: u.dir.contentsOf(writes)}
	j.entry = checkpoint.Record{MessageID: writes[0].MessageID, EditID: editID}
	var lastWrites []restore.Set
	for _, set := range j.sets {
		if name := set.Changes[0].Path; !slices.Contains(j.named, name) {
			j.named, lastWrites = append(j.named, name), append(lastWrites, set)
		}
	}
	// A page may first write a document in its own format. Later edits are in that format, which then has to stay.
	if len(lastWrites) < len(j.sets) && len(restore.New(u.dir.folder, j.contents, j.sets).Skipped) > 0 {
		j.sets = lastWrites
	}
	return j, nil
}

func (u Undos) undoOfScope(ctx context.Context, log undoLog, request UndoRequest) (job, error) {
	set, contents, err := u.turns.open(ctx, request.Scope)
	if err != nil {
		return job{}, err
	}
	j := job{sets: log.takingBack(set.turns, contents), contents: contents, turns: set.turns}
	if request.Redo {
		j.sets = log.setsOf(set.turns)
	}
	j.entry.MessageID = request.MessageID
	for _, turn := range set.turns {
		if turn.Failure != "" && len(set.changes) == 0 {
			return job{}, refusal.New(refusal.ErrConflict, "this turn cannot be undone: %s", turn.Failure)
		}
		j.entry.Undo.Turns = append(j.entry.Undo.Turns, turn.MessageID)
	}
	switch {
	case request.Parts != nil:
		err = j.narrowToParts(u.dir.folder, set, *request.Parts, request.Redo)
	case request.Files != nil || request.Hunks != nil:
		err = j.narrow(set, request)
	}
	if err != nil {
		contents.Close()
		return job{}, err
	}
	if undo := &j.entry.Undo; request.Redo {
		j.sets, undo.IsRedo, undo.Turns, undo.PutBack = inverse(j.sets), true, nil, undo.Turns
	}
	return j, nil
}

// narrow limits a job to the files and hunks that a request names. A renamed file answers to both of its names.
func (j *job) narrow(set *changeSet, request UndoRequest) error {
	j.named, j.refused = slices.Clone(request.Files), map[string]restore.Skip{}
	whole, known := relatedPaths(j.sets, request.Files), map[string]bool{}
	for i := range j.sets {
		for _, name := range pathsOf(j.sets[i].Changes) {
			known[name] = true
		}
		j.sets[i] = picked(j.sets[i], whole)
	}

	// Hunks are those of the scope's one patch.
	inPart := restore.Set{Hunks: map[string][]int{}, Picked: true}
	for _, hunk := range request.Hunks {
		j.named = append(j.named, hunk.File)
		at := slices.IndexFunc(set.changes, func(c checkpoint.Change) bool { return c.Path == hunk.File })
		if at < 0 || whole[hunk.File] {
			continue
		}
		change, count := set.changes[at], strings.Count(set.file(at, j.contents).Patch, "\n@@ ")
		switch {
		case hunk.Revision != "" && (change.After == nil || hunk.Revision != change.After.Revision):
			j.refused[hunk.File] = restore.Skip{Reason: checkpoint.OtherHunks}
			continue
		case change.Blocked == "" && (hunk.Index < 0 || hunk.Index >= count):
			return refusal.New(refusal.ErrInvalid, "%s has %d hunks, which count from 0", hunk.File, count)
		case inPart.Hunks[hunk.File] == nil:
			inPart.Changes, j.entry.Undo.InPart = append(inPart.Changes, change), append(j.entry.Undo.InPart, hunk.File)
		}
		inPart.Hunks[hunk.File] = append(inPart.Hunks[hunk.File], hunk.Index)
	}
	checkpoint.Sort(inPart.Changes)
	j.sets = append(j.sets, inPart)

	for _, name := range j.named {
		if !known[name] {
			j.refused[name] = restore.Skip{Reason: checkpoint.NotListed}
		}
	}
	return nil
}

// relatedPaths adds to some paths every other that the same files have had.
func relatedPaths(sets []restore.Set, paths []string) map[string]bool {
	links := map[string][]string{}
	for _, set := range sets {
		for _, change := range set.Changes {
			if other := cmp.Or(change.From, change.Origin); other != "" {
				links[change.Path], links[other] = append(links[change.Path], other), append(links[other], change.Path)
			}
		}
	}
	related := map[string]bool{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		if !related[queue[0]] {
			related[queue[0]], queue = true, append(queue, links[queue[0]]...)
		}
	}
	return related
}

// picked keeps a set's changes of some files, and of the folders that came or went with them.
func picked(set restore.Set, paths map[string]bool) restore.Set {
	folders := maps.Clone(paths)
	for name := range paths {
		for dir := range disk.Parents(name) {
			folders[dir] = true
		}
	}
	set.Picked = true
	set.Changes = slices.DeleteFunc(slices.Clone(set.Changes), func(c checkpoint.Change) bool { return !paths[c.Path] })
	set.Folders = slices.DeleteFunc(slices.Clone(set.Folders), func(c checkpoint.Change) bool {
		return !folders[c.Path] || c.Before != nil && c.After != nil
	})
	return set
}
