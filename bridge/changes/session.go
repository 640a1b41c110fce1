package changes

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/internal/refusal"
)

const undoPrefix = "undo-"

// Session reads and undoes the changes of one session.
type Session struct {
	store     *Store
	id        string
	directory string
	onBranch  func(messageID string) bool
}

// Session is limited to the turns whose messages are on the branch that clients see.
func (s *Store) Session(id, directory string, onBranch func(messageID string) bool) Session {
	return Session{s, id, directory, onBranch}
}

// Scope is one turn, that turn with all later ones, or with no MessageID the whole session.
type Scope struct {
	MessageID string `json:"messageID,omitempty"`
	Onward    bool   `json:"onward,omitempty"`
}

// Turn sums up a turn that changed files, or whose changes are not known.
type Turn struct {
	MessageID string `json:"messageID"`
	// LastMessageID is the turn's last message. It is absent if Easel did not see the turn end.
	LastMessageID string `json:"lastMessageID,omitempty"`
	Files         int    `json:"files"`
	Additions     int    `json:"additions"`
	Deletions     int    `json:"deletions"`
	// Failure says why the turn cannot be undone.
	Failure string `json:"failure,omitempty"`
}

// Turns lists the turns that have a checkpoint, oldest first.
func (s Session) Turns(ctx context.Context) []Turn {
	turns := []Turn{}
	for _, c := range s.checkpoints(ctx, Scope{}) {
		turn := Turn{MessageID: c.MessageID, LastMessageID: c.LastMessageID, Files: len(c.Changes), Failure: c.Failure}
		for _, change := range c.Changes {
			turn.Additions, turn.Deletions = turn.Additions+change.Additions, turn.Deletions+change.Deletions
		}
		turns = append(turns, turn)
	}
	return turns
}

// messageIDs lists the turns that a session has records of. Along a branch, message ids ascend.
func (s *Store) messageIDs(sessionID string) (ids []string) {
	files, _ := os.ReadDir(filepath.Join(s.dir, sessionID)) // most sessions have no folder
	for _, file := range files {
		if id, isRecord := strings.CutSuffix(file.Name(), ".json"); isRecord && !strings.HasPrefix(id, undoPrefix) {
			ids = append(ids, id)
		}
	}
	return ids
}

// checkpoints returns those of the turns in a scope that have ended, oldest first.
func (s Session) checkpoints(ctx context.Context, scope Scope) []checkpoint {
	s.store.awaitEnded(ctx, s.id)
	running := s.store.recordingsOf(s.id)
	wanted := func(id string) bool {
		inScope := scope.MessageID == "" || id == scope.MessageID || scope.Onward && id > scope.MessageID
		return inScope && s.onBranch(id) && !slices.ContainsFunc(running, func(r *Recording) bool { return r.subject.MessageID == id && !r.ended.Load() })
	}
	byID := map[string]checkpoint{}
	for _, id := range s.store.messageIDs(s.id) {
		if wanted(id) {
			c, err := s.store.filesOf(s.id, id).readRecord()
			if err != nil {
				c = checkpoint{MessageID: id, Failure: err.Error()}
			}
			byID[id] = c
		}
	}
	s.store.mu.Lock()
	unsaved := slices.Clone(s.store.unsaved[s.id])
	s.store.mu.Unlock()
	for _, c := range unsaved {
		if wanted(c.MessageID) {
			byID[c.MessageID] = c
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b checkpoint) int { return strings.Compare(a.MessageID, b.MessageID) })
}

// changeSet is the changes of a scope or an undo, with the means to read their content. Close it after use.
type changeSet struct {
	checkpoint
	*contents
}

// open returns the changes of a scope as if one turn had made them.
func (s Session) open(ctx context.Context, scope Scope) (changeSet, error) {
	if scope.MessageID != "" && !s.onBranch(scope.MessageID) {
		return changeSet{}, refusal.New(refusal.ErrNotFound, "message %.80q not found", scope.MessageID)
	}
	set, turns := changeSet{contents: newContents()}, s.checkpoints(ctx, scope)
	for _, turn := range turns {
		set.include(s.store.filesOf(s.id, turn.MessageID), turn.Changes)
	}
	if len(turns) == 0 {
		set.InRepository = true // there is nothing to warn of
		return set, nil
	}
	if set.checkpoint = turns[0]; len(turns) > 1 {
		set.combine(turns)
	}
	return set, nil
}

func (set *changeSet) combine(turns []checkpoint) {
	byPath := map[string]change{}
	for _, turn := range turns {
		set.Directory, set.Failure = cmp.Or(set.Directory, turn.Directory), cmp.Or(set.Failure, turn.Failure)
		set.InRepository, set.Shared = set.InRepository && turn.InRepository, set.Shared || turn.Shared
		for _, next := range splitRenames(turn.Changes) {
			if earlier, ok := byPath[next.Path]; ok {
				next = set.chain(earlier, next)
			}
			if byPath[next.Path] = next; next.Before.equals(next.After) {
				delete(byPath, next.Path)
			}
		}
	}
	set.Changes = describe(slices.Collect(maps.Values(byPath)), set.contents)
}

// chain joins two changes of one file. What someone else did to it between them is made to have come before both.
func (set *changeSet) chain(earlier, later change) change {
	joined := change{Path: later.Path, Before: earlier.Before, After: later.After, Unrestorable: cmp.Or(earlier.Unrestorable, later.Unrestorable)}
	joined.between = append(slices.Clip(earlier.between), later.Before)
	if earlier.After.equals(later.Before) {
		return joined
	}
	edited, ok := set.load(earlier.Before).withEdit(set.load(earlier.After), set.load(later.Before))
	if !ok {
		joined.Unrestorable = cmp.Or(set.loadChange(earlier).Unrestorable, later.Unrestorable, reasonMixed)
		return joined
	}
	if joined.Before = edited; edited != nil {
		set.merged[edited.Revision] = edited.data
	}
	return joined
}

// Content returns one side of a file in a scope, by the revision that [File] gives.
func (s Session) Content(ctx context.Context, scope Scope, revision string) ([]byte, error) {
	set, err := s.open(ctx, scope)
	if err != nil {
		return nil, err
	}
	defer set.close()
	data, err := set.read(revision)
	if err != nil {
		return nil, refusal.New(refusal.ErrNotFound, "content %.80q not found", revision)
	}
	return data, nil
}
