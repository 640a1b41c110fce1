package changes

import (
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Looks remembers how far the user has looked at a session's changes.
type Looks struct {
	path   string
	branch Branch
}

// storedLooks has the newest turn at the user's latest look at a session's changes, and at the look before that.
type storedLooks struct {
	Version  int    `json:"version"`
	Latest   string `json:"latest"`
	Previous string `json:"previous"`
}

// read leaves out a look at a turn of another branch.
func (l Looks) read() storedLooks {
	var stored storedLooks
	_ = jsonfile.Read(l.path, &stored) // without it, every turn is new
	if !l.branch.Has(stored.Previous) {
		stored.Previous = ""
	}
	if !l.branch.Has(stored.Latest) {
		stored.Latest = stored.Previous
	}
	return stored
}

// Record notes that the user has looked at the changes up to a turn.
func (l Looks) Record(turnID string) error {
	if !l.branch.Has(turnID) {
		return refusal.New(refusal.ErrNotFound, "message %.80q not found", turnID)
	}
	stored := l.read()
	if turnID <= stored.Latest {
		return nil
	}
	return jsonfile.Write(l.path, storedLooks{Version: 1, Latest: turnID, Previous: stored.Latest})
}

// last is the turn after which changes are new to the user. What was new at a look stays so until a later turn
// has changed something, so that looking does not empty the list.
func (l Looks) last(turns []checkpoint.Record) string {
	stored := l.read()
	if slices.ContainsFunc(turns, func(turn checkpoint.Record) bool { return turn.MessageID > stored.Latest && hasChanges(turn) }) {
		return stored.Latest
	}
	return stored.Previous
}

func hasChanges(turn checkpoint.Record) bool { return len(turn.Changes) > 0 }
