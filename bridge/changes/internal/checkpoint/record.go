package checkpoint

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
)

// formatVersion 1 recorded no folders, and no proof of which files are new.
const formatVersion = 2

// Record is what a turn, an edit or an undo did to a project. It never changes once it is complete.
type Record struct {
	Version   int         `json:"version"`
	Directory disk.Folder `json:"directory"`
	// Time orders edits and undos.
	Time time.Time `json:"time,omitzero"`
	// MessageID is the turn, or for an undo the first turn that it concerns.
	MessageID   string `json:"messageID,omitempty"`
	SessionFile string `json:"sessionFile,omitempty"`
	// EditID is the edit, or for an undo the edit that it concerns.
	EditID string `json:"editID,omitempty"`

	Changes []Change `json:"changes,omitempty"`
	// Folders were made, removed or given another mode.
	Folders []Change `json:"folders,omitempty"`

	Turn
	Undo Undo `json:"undo,omitzero"`

	// Name is that of its files, without their endings.
	Name    string `json:"-"`
	archive string
}

// Turn is what only a turn's record has.
type Turn struct {
	LastMessageID string `json:"lastMessageID,omitempty"`
	Gaps
	// Head is the commit that was checked out as the turn began.
	Head      string              `json:"head,omitempty"`
	Checkouts []snapshot.Checkout `json:"checkouts,omitempty"`
	Others    []Other             `json:"others,omitempty"`
	Lost      []Lost              `json:"lost,omitempty"`
	// Background says that some changes were made while only background work was running, so they may be the user's.
	Background bool `json:"background,omitempty"`
	// Shared says that any of the changes may be another session's. Only version 1 has it.
	Shared bool `json:"shared,omitempty"`
}

// Other is a change during the turn that was not its agent's.
type Other struct {
	Path    string `json:"path"`
	Existed bool   `json:"existed,omitempty"`
	Exists  bool   `json:"exists,omitempty"`
	// SessionID is set if another session's agent made it.
	SessionID string `json:"sessionID,omitempty"`
}

// Lost is a file that a command deleted or wrote over, and that no change can restore: an ignored one, or one that was
// moved in from outside.
type Lost struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Revision, if it is known, tells a copy of the file. The content is not stored.
	Revision string `json:"revision,omitempty"`
	Deleted  bool   `json:"deleted,omitempty"`
}

// Undo is what only an undo's record has.
type Undo struct {
	// Turns are those whose changes it took back, and PutBack those whose changes it made again.
	Turns   []string `json:"turns,omitempty"`
	PutBack []string `json:"putBack,omitempty"`
	// InPart has the files of which it took only some hunks.
	InPart []string `json:"inPart,omitempty"`
	// Parts has the parts that it took of its one file, if those were no hunks.
	Parts Parts `json:"parts,omitzero"`
	// Reverses has the earlier undos that it reversed.
	Reverses []string `json:"reverses,omitempty"`
	// IsRedo says that it only brought back what had been undone.
	IsRedo bool `json:"isRedo,omitempty"`
	// WithMove says that the conversation moved with it. Revert is then the entry that restoring it returns to, if any.
	WithMove bool   `json:"withMove,omitempty"`
	Revert   string `json:"revert,omitempty"`
	// Transfer is set if it moved changes between a task and its project, or reversed that. The record's directory is then
	// the top of a working tree, and Subfolder is the session's place in it.
	Transfer  TransferKind `json:"transfer,omitempty"`
	Subfolder string       `json:"subfolder,omitempty"`
}

// TransferKind is the direction in which changes were moved.
type TransferKind string

// Parts are some of the differences between two revisions of a file, such as cells of a table.
type Parts struct {
	Before string   `json:"before"`
	After  string   `json:"after"`
	IDs    []string `json:"ids"`
}

// stored yields the versions whose content the record's archive has.
func (r Record) stored(yield func(*Version) bool) {
	for _, c := range r.Changes {
		if c.Blocked == TooMany || r.IsUndo() && c.From != "" { // an undo's rename overwrites nothing
			continue
		}
		for _, side := range []*Version{c.Before, c.After} {
			if side != nil && side.IsKnown() && !yield(side) {
				return
			}
		}
	}
}

// The names of records start with these, but for a turn's, which is its message's id.
const (
	UndoPrefix = "undo-"
	EditPrefix = "edit-"
)

// IsUndo reports whether the record is an undo's.
func (r Record) IsUndo() bool { return strings.HasPrefix(r.Name, UndoPrefix) }

// UndoID is the id of the undo that has this record.
func (r Record) UndoID() string { return strings.TrimPrefix(r.Name, UndoPrefix) }

func readRecord(path string) (record Record, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Record{}, err
	}
	if err := json.Unmarshal(data, &record); err != nil {
		return Record{}, fmt.Errorf("%s is damaged: %w", path, err)
	}
	switch record.Version {
	case formatVersion:
		return record, nil
	case 1:
		return fromVersion1(record, path, data)
	}
	return Record{}, fmt.Errorf("%s has version %d, which this Easel does not know", path, record.Version)
}
