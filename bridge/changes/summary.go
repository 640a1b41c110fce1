package changes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
)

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
func (r Reviews) Turns(ctx context.Context) []Turn {
	turns, records := []Turn{}, r.turns.onBranch(ctx)
	history, lookedAt := r.history.find(ctx, records), r.looks.last(records)
	for _, record := range records {
		if !isWorthShowing(record) {
			continue
		}
		turn := Turn{
			MessageID: record.MessageID, LastMessageID: record.LastMessageID, Files: len(record.Changes), Folders: len(bareFolders(record.Folders, record.Changes)),
			Checkouts: record.Checkouts, Background: record.Background, Failure: record.Failure, FailureCode: record.FailureCode,
			Commit: history.commitOf(record), SinceLastLook: record.MessageID > lookedAt,
		}
		for _, change := range record.Changes {
			turn.Additions, turn.Deletions = turn.Additions+change.Additions, turn.Deletions+change.Deletions
		}
		turns = append(turns, turn)
	}
	return turns
}

// summarize has all of a review but its files and folders.
func (r Reviews) summarize(ctx context.Context, turns []checkpoint.Record) Review {
	review := Review{Files: []File{}, Others: []Other{}, Titles: map[string]string{}}
	others, head := map[string]checkpoint.Other{}, ""
	for _, turn := range turns {
		review.MessageID = cmp.Or(review.MessageID, turn.MessageID)
		review.Add(turn.Gaps)
		review.Background = review.Background || turn.Background
		review.Shared, review.Checkouts = review.Shared || turn.Shared, append(review.Checkouts, turn.Checkouts...)
		for _, change := range turn.Changes {
			if head = cmp.Or(head, turn.Head); len(change.SharedWith) > 0 {
				review.Shared, review.SharedWith = true, checkpoint.Union(review.SharedWith, change.SharedWith)
			}
		}
		for _, other := range turn.Others {
			if earlier, ok := others[other.Path]; ok {
				other.Existed = earlier.Existed
			}
			others[other.Path] = other
		}
	}
	named := setOf(review.SharedWith)
	for _, other := range others {
		review.Others = append(review.Others, Other{other.Path, statusOf(other.Existed, other.Exists), other.SessionID})
		named[other.SessionID] = true
	}
	delete(named, "")
	for id := range named {
		review.Titles[id] = r.titleOf(id)
	}
	slices.SortFunc(review.Others, func(a, b Other) int { return strings.Compare(a.File, b.File) })
	review.CoversCommands = review.Uncovered == ""
	if head != "" || slices.ContainsFunc(turns, hasChanges) {
		review.Commit, review.HeadMoved = r.history.sinceCommit(ctx, head, turns)
	}
	return review
}
