package changes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/restore"
)

// Move is a revert, or a change of branch, that the files are to follow.
type Move struct {
	// Leaves tells the turns that the conversation no longer has, and Enters those that it has again.
	Leaves, Enters func(messageID string) bool
}

func (t turnStore) jobOfMove(ctx context.Context, log undoLog, move Move) job {
	left, entered := t.read(t.ids(ctx, ofMessage(move.Leaves))), t.read(t.ids(ctx, ofMessage(move.Enters)))
	j := job{turns: slices.Concat(left, entered)}
	j.contents, j.entry.Undo = t.dir.contentsOf(j.turns), checkpoint.Undo{WithMove: true}
	if len(j.turns) > 0 {
		j.entry.MessageID = j.turns[0].MessageID
	}
	for _, turn := range left {
		j.entry.Undo.Turns = append(j.entry.Undo.Turns, turn.MessageID)
	}
	// What the user had undone on that branch stays undone.
	rejected := slices.DeleteFunc(slices.Clone(log), func(entry checkpoint.Record) bool { return entry.Undo.WithMove }).undonePaths()
	for i, turn := range entered {
		j.entry.Undo.PutBack = append(j.entry.Undo.PutBack, turn.MessageID)
		entered[i].Changes = slices.DeleteFunc(slices.Clone(turn.Changes), func(c checkpoint.Change) bool { return rejected[turn.MessageID][c.Path] })
	}
	j.sets = append(log.takingBack(left, j.contents), inverse(log.setsOf(entered))...)
	return j
}

// PreviewMove lists the files that [Undos.FollowMove] would write or skip. Each has the change that would be taken back.
func (r Reviews) PreviewMove(ctx context.Context, move Move) Review {
	j := r.turns.jobOfMove(ctx, r.log.read(), move)
	defer j.contents.Close()
	review, plan := r.summarize(ctx, j.turns), restore.New(r.dir.folder, j.contents, j.sets)
	for _, write := range plan.Changes {
		review.Files = append(review.Files, describeFile(j.contents, write.Inverse()))
	}
	for name, why := range j.skipped(plan) {
		file := File{FileDiff: FileDiff{File: name, Status: Modified}}
		file.block(why)
		review.Files = append(review.Files, file)
	}
	slices.SortFunc(review.Files, func(a, b File) int { return strings.Compare(a.File, b.File) })
	for _, write := range bareFolders(plan.Folders, plan.Changes) {
		review.Folders = append(review.Folders, Folder{Path: write.Path, Status: statusOf(write.After != nil, write.Before != nil)})
	}
	return review
}

// Followed is what became of the files in a move.
type Followed struct {
	Undone
	// Failure says why the changes of a turn are missing, so that they could not follow.
	Failure string `json:"failure,omitempty"`
}

// FollowMove takes back the turns that a move leaves, and makes again those that it enters, as one undo.
func (u Undos) FollowMove(ctx context.Context, move Move) (followed Followed, err error) {
	followed.Undone, err = u.carryOut(ctx, func(log undoLog) (job, error) {
		j := u.turns.jobOfMove(ctx, log, move)
		for _, turn := range j.turns {
			followed.Failure = cmp.Or(followed.Failure, turn.Failure)
		}
		return j, nil
	})
	return followed, err
}

// Unrevert reverses, in one step, the undos that went with a revert. It returns nil if none did.
func (u Undos) Unrevert(ctx context.Context, revert string) (*Followed, error) {
	undosOf := func(log undoLog) undoLog {
		return slices.DeleteFunc(log.standing(), func(entry checkpoint.Record) bool { return entry.Undo.Revert != revert })
	}
	if len(undosOf(u.log.read())) == 0 {
		return nil, nil
	}
	undone, err := u.carryOut(ctx, func(log undoLog) (job, error) {
		if undos := undosOf(log); len(undos) > 0 {
			return u.reversal(undos), nil
		}
		return job{contents: u.dir.contentsOf(nil)}, nil
	})
	return &Followed{Undone: undone}, err
}

// TieToRevert records that some undos went with a revert. Reverts that follow each other share a name.
func (u Undos) TieToRevert(revert string, undoIDs []string) error {
	for _, entry := range u.log.read() {
		if !slices.Contains(undoIDs, entry.UndoID()) {
			continue
		}
		entry.Undo.WithMove, entry.Undo.Revert = true, revert
		if err := u.log.write(entry); err != nil {
			return err
		}
	}
	return nil
}
