package changes

import (
	"path/filepath"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/restore"
)

// undoLog is a session's undos and redos, oldest first.
type undoLog []checkpoint.Record

// logStore reads and writes one session's undo log.
type logStore struct {
	sessionID string
	records   *checkpoint.Store
	// ofTransfers limits read to transfers, which write in other folders. Otherwise it gives all but those.
	ofTransfers bool
}

func (l logStore) whole() undoLog { return l.records.ReadAll(l.sessionID, checkpoint.UndoPrefix) }

func (l logStore) read() undoLog {
	return slices.DeleteFunc(l.whole(), func(entry checkpoint.Record) bool { return (entry.Undo.Transfer != "") != l.ofTransfers })
}

func (l logStore) entry(undoID string) (checkpoint.Record, error) {
	return l.records.Read(l.sessionID, checkpoint.UndoPrefix+filepath.Base(undoID))
}

func (l logStore) write(entry checkpoint.Record) error { return l.records.Write(l.sessionID, entry) }

// reversed tells, by id, the entries that a later one has reversed, unless that was reversed in turn.
func (log undoLog) reversed() map[string]bool {
	reversed := map[string]bool{}
	for _, entry := range slices.Backward(log) {
		for _, id := range entry.Undo.Reverses {
			reversed[id] = reversed[id] || !reversed[entry.UndoID()]
		}
	}
	return reversed
}

// standing leaves out the entries that are reversed, and those that only reverse a redo.
func (log undoLog) standing() undoLog {
	reversed := log.reversed()
	return slices.DeleteFunc(slices.Clone(log), func(entry checkpoint.Record) bool { return reversed[entry.UndoID()] || repeatsUndo(entry) })
}

// repeatsUndo is true of the reversal of a redo. The undo that was redone stands for it.
func repeatsUndo(entry checkpoint.Record) bool {
	return !entry.Undo.IsRedo && len(entry.Undo.Reverses) > 0
}

// undonePaths has, for each turn, the files in which its changes have been taken back whole.
func (log undoLog) undonePaths() map[string]map[string]bool {
	undone := map[string]map[string]bool{}
	for _, entry := range log.standing() {
		inPart, paths := setOf(entry.Undo.InPart), pathsOf(entry.Changes)
		for _, turn := range slices.Concat(entry.Undo.Turns, entry.Undo.PutBack) {
			if undone[turn] == nil {
				undone[turn] = map[string]bool{}
			}
			isTakenBack := slices.Contains(entry.Undo.Turns, turn)
			for _, path := range paths {
				undone[turn][path] = isTakenBack && !inPart[path]
			}
		}
	}
	return undone
}

// takingBack gives the sets that take back what is left of some records, which are oldest first.
func (log undoLog) takingBack(records []checkpoint.Record, contents *checkpoint.Contents) []restore.Set {
	sets, partUndos := log.setsOf(records), log.partUndos()
	for i := range sets {
		sets[i].Changes = withoutUndoneParts(sets[i].Changes, partUndos, contents)
	}
	return sets
}

// setsOf gives a set for each of some records, newest first.
func (log undoLog) setsOf(records []checkpoint.Record) (sets []restore.Set) {
	undone := log.undonePaths()
	for _, r := range slices.Backward(records) {
		sets = append(sets, restore.Set{Changes: r.Changes, Folders: r.Folders, Lost: r.Lost, Undone: undone[r.Name]})
	}
	return sets
}

// inverse gives the sets that make again what some sets take back.
func inverse(sets []restore.Set) (inverted []restore.Set) {
	invert := func(changes []checkpoint.Change) (result []checkpoint.Change) {
		for _, change := range changes {
			if change.Blocked == "" { // the others were never undone
				result = append(result, change.Inverse())
			}
		}
		checkpoint.Sort(result)
		return result
	}
	for _, set := range slices.Backward(sets) {
		hunks := map[string][]int{}
		for _, change := range set.Changes {
			if picked := set.Hunks[change.Path]; picked != nil {
				hunks[change.OldPath()] = picked
			}
		}
		inverted = append(inverted, restore.Set{Changes: invert(set.Changes), Folders: invert(set.Folders), Hunks: hunks, Picked: set.Picked})
	}
	return inverted
}

// LoggedUndo is an entry of the log.
type LoggedUndo struct {
	UndoID string `json:"undoID"`
	// MessageID is the first turn that it concerns, and Turns has all whose changes it took back.
	MessageID string   `json:"messageID"`
	Turns     []string `json:"turns,omitempty"`
	EditID    string   `json:"editID,omitempty"`
	Files     []string `json:"files"`
	// Transfer is set for a step between a task and its project, which concerns no turn.
	Transfer TransferKind `json:"transfer,omitempty" ts:"'bring-back' | 'merge-project'"`
	// Reversed says that it has been redone.
	Reversed bool `json:"reversed"`
}

// List has the session's undos, oldest first.
func (u Undos) List() []LoggedUndo {
	log, undos := u.log.whole(), []LoggedUndo{}
	reversed := log.reversed()
	for _, entry := range log {
		if !entry.Undo.IsRedo && !repeatsUndo(entry) {
			undos = append(undos, LoggedUndo{entry.UndoID(), entry.MessageID, entry.Undo.Turns, entry.EditID, filesOf(entry), entry.Undo.Transfer, reversed[entry.UndoID()]})
		}
	}
	return undos
}
