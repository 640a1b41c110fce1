package changes

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"syscall"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Scope is one turn, that turn with later ones, or with no MessageID the whole session.
type Scope struct {
	MessageID string `json:"messageID,omitempty"`
	// Onward takes in all later turns, and Through those up to a message.
	Onward  bool   `json:"onward,omitempty"`
	Through string `json:"through,omitempty"`
}

func (scope Scope) has(turnID string) bool {
	return turnID == scope.MessageID || turnID > scope.MessageID && (scope.MessageID == "" || scope.Onward || turnID <= scope.Through)
}

// turnStore reads the checkpoints of one session's turns.
type turnStore struct {
	sessionID  string
	branch     Branch
	dir        WorkDir
	records    *checkpoint.Store
	recordings *recordings
	sets       *setCache
}

// running is the turn that is under way, or empty.
func (t turnStore) running() string { return t.recordings.running(t.sessionID) }

// onBranch reads all the turns that clients see, oldest first.
func (t turnStore) onBranch(ctx context.Context) []checkpoint.Record {
	return t.read(t.ids(ctx, t.branch.Has))
}

// ids lists the wanted turns that have ended and have a record, oldest first.
func (t turnStore) ids(ctx context.Context, wanted func(messageID string) bool) []string {
	t.recordings.awaitEnded(ctx, t.sessionID)
	return t.ended(t.records.Names(t.sessionID, ""), wanted)
}

func (t turnStore) ended(ids []string, wanted func(messageID string) bool) []string {
	for _, record := range t.recordings.unsavedOf(t.sessionID) {
		ids = append(ids, record.MessageID)
	}
	running := t.running()
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == running || !wanted(id) })
	slices.Sort(ids)
	return slices.Compact(ids)
}

// in lists the turns of a scope. One turn costs the same however many the session has.
func (t turnStore) in(ctx context.Context, scope Scope) ([]string, error) {
	switch {
	case scope.MessageID != "" && !t.branch.Has(scope.MessageID):
		return nil, refusal.New(refusal.ErrNotFound, "message %.80q not found", scope.MessageID)
	case scope.MessageID == "" || scope.Onward || scope.Through != "":
		return t.ids(ctx, func(id string) bool { return scope.has(id) && t.branch.Has(id) }), nil
	}
	t.recordings.awaitEnded(ctx, t.sessionID)
	return t.ended([]string{scope.MessageID}, scope.has), nil
}

// read leaves out the turns that have no record. One whose record cannot be read has that as its failure.
func (t turnStore) read(ids []string) (records []checkpoint.Record) {
	unsaved := t.recordings.unsavedOf(t.sessionID)
	for _, id := range ids {
		record, err := t.records.Read(t.sessionID, id)
		switch at := slices.IndexFunc(unsaved, func(r checkpoint.Record) bool { return r.MessageID == id }); {
		case at >= 0:
			record = unsaved[at]
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
			record = checkpoint.FailedTurn(id, err)
		case record.LacksProof():
			record.Prove(t.branch.SentAt(id))
		}
		records = append(records, record)
	}
	return records
}
