package changes

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/internal/gitcmd"
)

// What became of a file. A [FileDiff] is never Renamed.
const (
	Added    = "added"
	Deleted  = "deleted"
	Modified = "modified"
	Renamed  = "renamed"
)

// FileDiff is a file's change in the shape of OpenCode's SDK.
type FileDiff struct {
	// File is the path from the session's folder.
	File string `json:"file"`
	// Patch is a unified diff. It has no hunks if the file is binary, or if its content is not stored.
	Patch     string `json:"patch"`
	Additions int    `json:"additions"`
	Deletions int    `json:"deletions"`
	Status    string `json:"status" ts:"ChangeStatus"`
}

// Review is all that a user should see of some changes before undoing them.
type Review struct {
	// MessageID is the first of the turns, from which an undo of all of them starts.
	MessageID string `json:"messageID,omitempty"`
	Files     []File `json:"files"`
	// CoversCommands is false outside a repository, where only the files that a tool named are known.
	CoversCommands bool `json:"coversCommands"`
	// Shared says that another session worked in the folder meanwhile, so some changes may be its own.
	Shared bool `json:"shared,omitempty"`
	// HeadMoved says that another commit is checked out than when the first turn began.
	HeadMoved bool `json:"headMoved,omitempty"`
	// Failure says why the changes of a turn are missing.
	Failure string `json:"failure,omitempty"`
}

// File is a file's change, and how far it can be undone now.
type File struct {
	FileDiff
	From   string `json:"from,omitempty"` // its path before it was renamed
	Before *Side  `json:"before,omitempty"`
	After  *Side  `json:"after,omitempty"`
	Binary bool   `json:"binary,omitempty"`
	// UndoneHunks counts from 0.
	UndoneHunks []int `json:"undoneHunks,omitempty"`
	Undone      bool  `json:"undone,omitempty"`
	// Blocked says why an undo would skip the file.
	Blocked string `json:"blocked,omitempty"`
}

// Side is a file before or after a change.
type Side struct {
	// Mode is in octal as git writes it, but with the exact permissions.
	Mode string `json:"mode"`
	Size int64  `json:"size"`
	// Revision is for [Session.Content]. It is absent if the content is not stored.
	Revision string `json:"revision,omitempty"`
}

// InRepository reports whether a folder is under git, so that the changes made by commands can be found.
func InRepository(directory string) bool { return gitcmd.InRepository(directory) }

// Diff returns the changes in a scope. A renamed file is a deleted one and an added one.
func (s Session) Diff(ctx context.Context, scope Scope) ([]FileDiff, error) {
	set, err := s.open(ctx, scope)
	if err != nil {
		return nil, err
	}
	defer set.close()
	diffs := []FileDiff{}
	for _, c := range splitRenames(set.Changes) {
		diffs = append(diffs, set.loadChange(c).fileDiff())
	}
	return diffs, nil
}

// Review returns the changes in a scope, compared with the files as they are now.
func (s Session) Review(ctx context.Context, scope Scope) (Review, error) {
	set, err := s.open(ctx, scope)
	if err != nil {
		return Review{}, err
	}
	defer set.close()
	review := Review{MessageID: set.MessageID, Files: []File{}, CoversCommands: set.InRepository, Shared: set.Shared, Failure: set.Failure}
	if set.InRepository && len(set.Changes) > 0 {
		repo, _ := gitcmd.Open(ctx, set.Directory)
		review.HeadMoved = repo == nil || repo.Head(ctx) != set.Head
	}
	for _, c := range set.Changes {
		c = set.loadChange(c)
		state := folder(set.Directory).stateOf(c)
		review.Files = append(review.Files, File{
			FileDiff: c.fileDiff(), From: c.From, Before: c.Before.side(), After: c.After.side(), Binary: c.isBinary(),
			UndoneHunks: state.undoneHunks, Undone: state.blocked == reasonUndone, Blocked: state.blocked,
		})
	}
	return review, nil
}

func (v *version) side() *Side {
	if v == nil {
		return nil
	}
	return &Side{Mode: v.gitMode(), Size: v.Size, Revision: v.Revision}
}

func (v *version) gitMode() string {
	if v.Mode == fs.ModeSymlink {
		return "120000"
	}
	return fmt.Sprintf("100%03o", v.Mode.Perm())
}

func (c change) isBinary() bool {
	return c.Before.isKnown() && c.After.isKnown() && (!c.Before.isText() || !c.After.isText())
}

// fileDiff takes a change that has been loaded.
func (c change) fileDiff() FileDiff {
	result := FileDiff{File: c.Path, Additions: c.Additions, Deletions: c.Deletions, Status: Modified}
	oldName, newName := quote("a/"+cmp.Or(c.From, c.Path)), quote("b/"+c.Path)
	result.Patch = fmt.Sprintf("diff --git %s %s\n", oldName, newName)
	switch {
	case c.Before == nil:
		result.Status, oldName = Added, "/dev/null"
		result.Patch += fmt.Sprintf("new file mode %s\n", c.After.gitMode())
	case c.After == nil:
		result.Status, newName = Deleted, "/dev/null"
		result.Patch += fmt.Sprintf("deleted file mode %s\n", c.Before.gitMode())
	case c.Before.Mode != c.After.Mode:
		result.Patch += fmt.Sprintf("old mode %s\nnew mode %s\n", c.Before.gitMode(), c.After.gitMode())
	}
	if c.From != "" {
		result.Status = Renamed
		result.Patch += fmt.Sprintf("rename from %s\nrename to %s\n", quote(c.From), quote(c.Path))
	}
	if diff, ok := c.diff(); ok && diff.Hunks() > 0 {
		result.Additions, result.Deletions = diff.Count()
		result.Patch += fmt.Sprintf("--- %s\n+++ %s\n%s", oldName, newName, diff.Unified())
	} else if c.isBinary() {
		result.Patch += fmt.Sprintf("Binary files %s and %s differ\n", oldName, newName)
	}
	return result
}

// quote keeps a file's name on its line of a patch, as git does.
func quote(name string) string {
	if strings.ContainsAny(name, "\"\\\t\r\n") {
		return strconv.Quote(name)
	}
	return name
}
