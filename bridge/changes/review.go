package changes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/restore"
)

// Reviews shows what a session's turns have changed, and what has become of that since. It writes nothing.
type Reviews struct {
	dir     WorkDir
	turns   turnStore
	log     logStore
	history historyFinder
	looks   Looks
	titleOf func(sessionID string) string
	// isOff says that no new turn is recorded.
	isOff bool
}

// Review is all that a user should see of some changes before undoing them.
type Review struct {
	// MessageID is the first of the turns, from which an undo of all of them starts.
	MessageID string `json:"messageID,omitempty"`
	Files     []File `json:"files"`
	// Folders has the changes to folders that no file's change implies.
	Folders []Folder `json:"folders,omitempty"`
	// Others changed meanwhile, but not by this agent. No undo touches them.
	Others    []Other    `json:"others"`
	Checkouts []Checkout `json:"checkouts,omitempty"`
	// CoversCommands is false if only the files that a tool named are known.
	CoversCommands bool `json:"coversCommands"`
	checkpoint.Gaps
	// Shared says that some changes may be another session's, since its command ran at the same time.
	Shared     bool     `json:"shared,omitempty"`
	SharedWith []string `json:"sharedWith,omitempty"`
	// Background says that some changes were made while only background work was running, so they may be the user's.
	Background bool `json:"background,omitempty"`
	// Titles has those of the sessions that the review names, by id.
	Titles map[string]string `json:"titles,omitempty"`
	// HeadMoved says that another commit is checked out than when the first turn began, and not because the
	// session's changes were committed.
	HeadMoved bool      `json:"headMoved,omitempty"`
	Commit    *InCommit `json:"commit,omitempty"`
	// Unlisted counts the uncommitted files that are past the limit.
	Unlisted int `json:"unlisted,omitempty"`
}

// File is a file's change, and how far it can be undone now.
type File struct {
	FileDiff
	From   string `json:"from,omitempty"` // its path before it was renamed
	Before *Side  `json:"before,omitempty"`
	After  *Side  `json:"after,omitempty"`
	Binary bool   `json:"binary,omitempty"`
	// Deferred says that a lean review has left out its patch.
	Deferred bool `json:"deferred,omitempty"`
	// SharedWith has the sessions that may have made this change instead.
	SharedWith []string `json:"sharedWith,omitempty"`
	// UndoneHunks counts from 0.
	UndoneHunks []int `json:"undoneHunks,omitempty"`
	// UndoneParts has the ids of its [Parts] that are undone.
	UndoneParts []string `json:"undoneParts,omitempty"`
	Undone      bool     `json:"undone,omitempty"`
	// Blocked says why an undo of all the changes would skip the file. The other two are as in [Skipped].
	Blocked       string `json:"blocked,omitempty"`
	BlockedCode   string `json:"blockedCode,omitempty"`
	BlockedDetail string `json:"blockedDetail,omitempty"`
}

// Side is a file before or after a change.
type Side struct {
	// Mode is in octal as git writes it, but with the exact permissions.
	Mode string `json:"mode"`
	Size int64  `json:"size"`
	// Revision is for [Reviews.Content]. It is absent if the content is not stored.
	Revision string `json:"revision,omitempty"`
	// Encoding is set on both sides of a change that has converted the file from one to another.
	Encoding string `json:"encoding,omitempty"`
}

// Folder is a folder that was made empty, removed empty, or given another mode.
type Folder struct {
	Path   string `json:"path"`
	Status string `json:"status" ts:"ChangeStatus"`
	Undone bool   `json:"undone,omitempty"`
}

// Other is a file that the user, a program or another session changed.
type Other struct {
	File   string `json:"file"`
	Status string `json:"status" ts:"ChangeStatus"`
	// SessionID is set if that session's agent named the file.
	SessionID string `json:"sessionID,omitempty"`
}

// Review returns the changes in a scope, compared with the files as they are now.
func (r Reviews) Review(ctx context.Context, scope Scope) (Review, error) {
	return r.review(ctx, scope, false)
}

// LeanReview is [Reviews.Review] without the patches of large files.
func (r Reviews) LeanReview(ctx context.Context, scope Scope) (Review, error) {
	return r.review(ctx, scope, true)
}

func (r Reviews) review(ctx context.Context, scope Scope, isLean bool) (Review, error) {
	set, contents, err := r.turns.open(ctx, scope)
	if err != nil {
		return Review{}, err
	}
	defer contents.Close()
	review, log := r.summarize(ctx, set.turns), r.log.read()
	plan, partUndos := restore.New(r.dir.folder, contents, log.takingBack(set.turns, contents)), log.partUndos()
	writes, hasFolder := setOf(pathsOf(slices.Concat(plan.Changes, plan.Folders))), r.dir.exists()
	for i, change := range set.changes {
		file := set.files[i]
		if !isLean {
			file = set.file(i, contents)
		}
		why := cmp.Or(plan.Skipped[change.Path], plan.Skipped[change.OldPath()])
		if !hasFolder {
			why = restore.Skip{Reason: checkpoint.NoFolder}
		}
		if file.Undone = why.Reason == "" && !writes[change.Path] && !writes[change.OldPath()]; file.Undone {
			why.Reason = checkpoint.Undone
		} else {
			file.UndoneHunks = contents.UndoneHunks(change, plan.Current(change.Path))
			file.UndoneParts = partUndos[change.Path].undoneParts(change)
		}
		file.block(why)
		review.Files = append(review.Files, file)
	}
	// Turns that cancel each other out make no change, until one of them has been undone.
	listed := setOf(pathsOf(set.changes))
	for _, write := range plan.Changes {
		if !listed[write.Path] && !listed[write.OldPath()] {
			review.Files = append(review.Files, describeFile(contents, write.Inverse()))
		}
	}
	slices.SortFunc(review.Files, func(a, b File) int { return strings.Compare(a.File, b.File) })
	for _, change := range bareFolders(set.folders, set.changes) {
		review.Folders = append(review.Folders, Folder{change.Path, statusOf(change.Before != nil, change.After != nil), !writes[change.Path]})
	}
	return review, nil
}

func (f *File) block(why restore.Skip) {
	f.Blocked, f.BlockedCode, f.BlockedDetail = why.Reason.Sentence(why.Detail), string(why.Reason), why.Detail
}

// Content returns one side of a file in a scope, by the revision that [File] gives. With a path, text comes as UTF-8.
func (r Reviews) Content(ctx context.Context, scope Scope, revision, path string) ([]byte, error) {
	_, contents, err := r.turns.open(ctx, scope)
	if err != nil {
		return nil, err
	}
	defer contents.Close()
	return r.dir.content(contents, revision, path)
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
