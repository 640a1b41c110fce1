package changes

import (
	"path/filepath"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// looks has the newest turn at the user's latest look at a session's changes, and at the look before that.
type looks struct {
	Version  int    `json:"version"`
	Latest   string `json:"latest"`
	Previous string `json:"previous"`
}

func (s Session) looksFile() string { return filepath.Join(s.store.Dir(s.id), "looked") }

// readLooks leaves out a look at a turn of another branch.
func (s Session) readLooks() looks {
	var stored looks
	_ = jsonfile.Read(s.looksFile(), &stored) // without it, every turn is new
	if !s.branch.Has(stored.Previous) {
		stored.Previous = ""
	}
	if !s.branch.Has(stored.Latest) {
		stored.Latest = stored.Previous
	}
	return stored
}

// Look records that the user has looked at the changes up to a turn.
func (s Session) Look(turnID string) error {
	if !s.branch.Has(turnID) {
		return refusal.New(refusal.ErrNotFound, "message %.80q not found", turnID)
	}
	stored := s.readLooks()
	if turnID <= stored.Latest {
		return nil
	}
	return jsonfile.Write(s.looksFile(), looks{Version: 1, Latest: turnID, Previous: stored.Latest})
}

// lastLook is the turn after which changes are new to the user. What was new at a look stays so until a later turn
// has changed something, so that looking does not empty the list.
func (s Session) lastLook(turns []checkpoint.Record) string {
	stored := s.readLooks()
	if slices.ContainsFunc(turns, func(turn checkpoint.Record) bool { return turn.MessageID > stored.Latest && hasChanges(turn) }) {
		return stored.Latest
	}
	return stored.Previous
}

func hasChanges(turn checkpoint.Record) bool { return len(turn.Changes) > 0 }
