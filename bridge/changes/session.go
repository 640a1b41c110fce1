package changes

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Branch is the part of a conversation that clients see.
type Branch struct {
	// Has reports whether a message is on it. Along a branch, message ids ascend.
	Has func(messageID string) bool
	// SentAt is when a message was sent.
	SentAt func(messageID string) time.Time
}

// Session reads and undoes the changes of one session.
type Session struct {
	store     *Store
	id        string
	folder    disk.Folder
	branch    Branch
	encodings map[string]string
	// ofTransfers limits the log to transfers, which write in other folders. Otherwise it has all but those.
	ofTransfers bool
}

// Session is limited to the turns whose messages are on a branch.
func (s *Store) Session(id, directory string, branch Branch) Session {
	folder := disk.NewFolder(directory)
	branch = Branch{Has: ofMessage(branch.Has), SentAt: ofMessage(branch.SentAt)}
	return Session{store: s, id: id, folder: folder, branch: branch, encodings: s.encodings.Chosen(string(folder))}
}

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

// Checkout is a move of HEAD by which git itself changed files. An undo leaves those alone.
type Checkout = snapshot.Checkout

// Turn sums up a turn that changed files, or whose changes are not known.
type Turn struct {
	MessageID string `json:"messageID"`
	// LastMessageID is the turn's last message. It is absent if Easel did not see the turn end.
	LastMessageID string `json:"lastMessageID,omitempty"`
	Files         int    `json:"files"`
	Additions     int    `json:"additions"`
	Deletions     int    `json:"deletions"`
	// Folders counts the changes to folders that no file's change implies.
	Folders   int        `json:"folders,omitempty"`
	Checkouts []Checkout `json:"checkouts,omitempty"`
	// Background is as in a [Review].
	Background bool      `json:"background,omitempty"`
	Commit     *InCommit `json:"commit,omitempty"`
	// SinceLastLook says that it is later than the turns which the user had looked at before.
	SinceLastLook bool `json:"sinceLastLook,omitempty"`
	// Failure says why the turn cannot be undone.
	Failure     string `json:"failure,omitempty"`
	FailureCode string `json:"failureCode,omitempty"`
}

func isWorthShowing(r checkpoint.Record) bool {
	return r.Failure != "" || len(r.Changes) > 0 || len(r.Checkouts) > 0 || len(r.Folders) > 0
}

// Turns lists the turns in which the agent changed something, oldest first.
func (s Session) Turns(ctx context.Context) []Turn {
	turns, records := []Turn{}, s.readTurns(s.turnIDs(ctx, s.branch.Has))
	history, lookedAt := s.history(ctx, records), s.lastLook(records)
	for _, r := range records {
		if !isWorthShowing(r) {
			continue
		}
		turn := Turn{
			MessageID: r.MessageID, LastMessageID: r.LastMessageID, Files: len(r.Changes), Folders: len(bareFolders(r.Folders, r.Changes)),
			Checkouts: r.Checkouts, Background: r.Background, Failure: r.Failure, FailureCode: r.FailureCode,
			Commit: history.commitOf(r), SinceLastLook: r.MessageID > lookedAt,
		}
		for _, change := range r.Changes {
			turn.Additions, turn.Deletions = turn.Additions+change.Additions, turn.Deletions+change.Deletions
		}
		turns = append(turns, turn)
	}
	return turns
}

// turnIDs lists the wanted turns that have ended and have a record, oldest first.
func (s Session) turnIDs(ctx context.Context, wanted func(messageID string) bool) []string {
	s.store.recordings.awaitEnded(ctx, s.id)
	return s.endedTurns(s.store.records.Names(s.id, ""), wanted)
}

func (s Session) endedTurns(ids []string, wanted func(messageID string) bool) []string {
	for _, record := range s.store.recordings.unsavedOf(s.id) {
		ids = append(ids, record.MessageID)
	}
	running := s.store.recordings.running(s.id)
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == running || !wanted(id) })
	slices.Sort(ids)
	return slices.Compact(ids)
}

// turnsIn lists the turns of a scope. One turn costs the same however many the session has.
func (s Session) turnsIn(ctx context.Context, scope Scope) ([]string, error) {
	switch {
	case scope.MessageID != "" && !s.branch.Has(scope.MessageID):
		return nil, refusal.New(refusal.ErrNotFound, "message %.80q not found", scope.MessageID)
	case scope.MessageID == "" || scope.Onward || scope.Through != "":
		return s.turnIDs(ctx, func(id string) bool { return scope.has(id) && s.branch.Has(id) }), nil
	}
	s.store.recordings.awaitEnded(ctx, s.id)
	return s.endedTurns([]string{scope.MessageID}, scope.has), nil
}

// readTurns leaves out the turns that have no record. One whose record cannot be read has that as its failure.
func (s Session) readTurns(ids []string) (records []checkpoint.Record) {
	unsaved := s.store.recordings.unsavedOf(s.id)
	for _, id := range ids {
		record, err := s.store.records.Read(s.id, id)
		switch at := slices.IndexFunc(unsaved, func(r checkpoint.Record) bool { return r.MessageID == id }); {
		case at >= 0:
			record = unsaved[at]
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
			record = checkpoint.FailedTurn(id, err)
		case record.LacksProof():
			record.Prove(s.branch.SentAt(id))
		}
		records = append(records, record)
	}
	return records
}

// contentsOf opens the content of some records. Close it after use.
func (s Session) contentsOf(records []checkpoint.Record) *checkpoint.Contents {
	contents := checkpoint.NewContents(s.encodings)
	for _, record := range records {
		contents.Include(record)
	}
	return contents
}

// pathsOf lists both names of a renamed file.
func pathsOf(changes []checkpoint.Change) []string {
	paths := []string{}
	for _, change := range changes {
		paths = append(paths, change.Path, change.OldPath())
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
