package changes

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/restore"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// Parts are pieces of one file's change that are no hunks: cells, rows, shapes, or single edits of its lines.
type Parts struct {
	File string `json:"file"`
	// Before and After are the revisions that were compared, which give the ids their meaning.
	Before string   `json:"before"`
	After  string   `json:"after"`
	IDs    []string `json:"ids"`
	// Rewrite is the file without them, or for a redo with them. Only ids from [LinesPart] need none.
	Rewrite *Rewrite `json:"rewrite,omitempty"`
}

// Rewrite is content that a surface has made from the file as it is.
type Rewrite struct {
	// Base is the revision that it was made from.
	Base    string `json:"base"`
	Content []byte `json:"content" ts:"string"`
	// Encoding, if set, is the file's, and Content is then UTF-8.
	Encoding string `json:"encoding,omitempty"`
}

const linesPartPrefix = "lines-"

// LinesPart is the id of one edit in a file's diff. They count from 0.
func LinesPart(edit int) string { return linesPartPrefix + strconv.Itoa(edit) }

// narrowToParts limits a job to some parts of one file.
func (j *job) narrowToParts(folder disk.Folder, set *changeSet, parts Parts, isRedo bool) (err error) {
	if len(parts.IDs) == 0 {
		return refusal.New(refusal.ErrInvalid, "parts.ids is empty")
	}
	j.sets, j.named = nil, []string{parts.File}
	at := slices.IndexFunc(set.changes, func(c checkpoint.Change) bool { return c.Path == parts.File })
	var change checkpoint.Change
	var why checkpoint.Reason
	switch {
	case at < 0:
		why = checkpoint.NotListed
	case set.changes[at].Blocked != "":
		why = set.changes[at].Blocked
	case !isBetween(set.changes[at], parts.Before, parts.After):
		why = checkpoint.OtherHunks
	case parts.Rewrite == nil:
		change, why, err = changeOfEdits(j.contents, set.changes[at], parts.IDs)
	default:
		if change, why, err = changeOfRewrite(j.contents, folder, parts.File, *parts.Rewrite); isRedo {
			change = change.Inverse() // a redo inverts it again
		}
	}
	if why != "" {
		j.refused = map[string]restore.Skip{parts.File: {Reason: why}}
		return nil
	}
	j.sets = []restore.Set{{Changes: []checkpoint.Change{change}, Picked: true}}
	j.entry.Undo.InPart, j.entry.Undo.Parts = j.named, checkpoint.Parts{Before: parts.Before, After: parts.After, IDs: parts.IDs}
	return err
}

func isBetween(change checkpoint.Change, before, after string) bool {
	return change.Before.IsRegular() && change.After.IsRegular() && change.Before.Revision == before && change.After.Revision == after
}

// changeOfEdits is the change that only some edits of another would have been.
func changeOfEdits(contents *checkpoint.Contents, whole checkpoint.Change, ids []string) (checkpoint.Change, checkpoint.Reason, error) {
	edits := make([]int, len(ids))
	for i, id := range ids {
		number, isLines := strings.CutPrefix(id, linesPartPrefix)
		edit, err := strconv.Atoi(number)
		if edits[i] = edit; !isLines || err != nil {
			return checkpoint.Change{}, "", refusal.New(refusal.ErrInvalid, "the part %.80q needs a rewrite", id)
		}
	}
	before, ok := contents.WithoutEdits(whole, edits)
	if !ok {
		return checkpoint.Change{}, checkpoint.Dropped, nil
	}
	return checkpoint.Change{Path: whole.Path, Before: before, After: whole.After, InPlace: true}, "", nil
}

// changeOfRewrite is the change that a rewrite takes back.
func changeOfRewrite(contents *checkpoint.Contents, folder disk.Folder, name string, rewrite Rewrite) (checkpoint.Change, checkpoint.Reason, error) {
	view := disk.NewView(folder)
	stat := view.Stat(name)
	current, ok := view.Read(name, stat, checkpoint.MaxFileBytes)
	if !ok || !stat.Mode.IsRegular() || workspace.Revision(current) != rewrite.Base {
		return checkpoint.Change{}, checkpoint.Changed, nil
	}
	data, err := rewrite.Content, error(nil)
	if rewrite.Encoding != "" {
		data, err = documents.Encode(rewrite.Encoding, data, current)
	}
	return checkpoint.Change{Path: name, Before: contents.Add(stat.Mode, data), After: contents.Add(stat.Mode, current), InPlace: true}, "", err
}

// partUndos has, by path, the undos and redos of parts that no undo or redo of the whole file has overtaken.
func (log undoLog) partUndos() map[string]undoLog {
	byPath := map[string]undoLog{}
	turnsOf := func(entry checkpoint.Record) []string { return slices.Concat(entry.Undo.Turns, entry.Undo.PutBack) }
	for _, entry := range log.standing() {
		turns := setOf(turnsOf(entry))
		isOvertaken := func(earlier checkpoint.Record) bool {
			return slices.ContainsFunc(turnsOf(earlier), func(id string) bool { return turns[id] })
		}
		for _, change := range entry.Changes {
			if entry.Undo.Parts.IDs != nil {
				byPath[change.Path] = append(byPath[change.Path], entry)
			} else if byPath[change.Path] != nil && !slices.Contains(entry.Undo.InPart, change.Path) {
				byPath[change.Path] = slices.DeleteFunc(byPath[change.Path], isOvertaken)
			}
		}
	}
	return byPath
}

// undoneParts takes the log for one file's [undoLog.partUndos].
func (log undoLog) undoneParts(change checkpoint.Change) []string {
	undone := map[string]bool{}
	for _, entry := range log {
		if parts := entry.Undo.Parts; isBetween(change, parts.Before, parts.After) {
			for _, id := range parts.IDs {
				undone[id] = !entry.Undo.IsRedo
			}
		}
	}
	maps.DeleteFunc(undone, func(_ string, isUndone bool) bool { return !isUndone })
	return slices.Sorted(maps.Keys(undone))
}

// withoutUndoneParts has each change end with what the undos of its parts have left of it. Two cells share a line, so
// taking back one would otherwise look like somebody's edit of the other.
func withoutUndoneParts(changes []checkpoint.Change, partUndos map[string]undoLog, contents *checkpoint.Contents) []checkpoint.Change {
	if len(partUndos) == 0 {
		return changes
	}
	changes = slices.Clone(changes)
	for i := range changes {
		change := &changes[i]
		for _, entry := range partUndos[change.Path] {
			if written := entry.Changes[0]; written.Before.Equals(change.After) {
				contents.Include(entry)
				change.After, change.Ranges = written.After, nil
			}
		}
	}
	return changes
}
