package changes

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/git"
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

// InRepository reports whether a folder is under git.
func InRepository(directory string) bool {
	_, found := git.Root(directory)
	return found
}

// Diff returns the changes in a scope. A renamed file is a deleted one and an added one.
func (r Reviews) Diff(ctx context.Context, scope Scope) ([]FileDiff, error) {
	set, contents, err := r.turns.open(ctx, scope)
	if err != nil {
		return nil, err
	}
	defer contents.Close()
	diffs := []FileDiff{}
	for i, change := range set.changes {
		if change.From == "" {
			diffs = append(diffs, set.file(i, contents).FileDiff)
			continue
		}
		for _, half := range checkpoint.SplitRenames(set.changes[i : i+1]) {
			diffs = append(diffs, describeFile(contents, half).FileDiff)
		}
	}
	slices.SortFunc(diffs, func(a, b FileDiff) int { return strings.Compare(a.File, b.File) })
	return diffs, nil
}

func statusOf(existed, exists bool) string {
	switch {
	case !existed:
		return Added
	case !exists:
		return Deleted
	}
	return Modified
}

// outlineFile has all that is known of a change without its content.
func outlineFile(c checkpoint.Change) File {
	file := File{From: c.From, Before: sideOf(c.Before), After: sideOf(c.After), SharedWith: c.SharedWith}
	file.FileDiff = FileDiff{File: c.Path, Additions: c.Additions, Deletions: c.Deletions, Status: statusOf(c.Before != nil, c.After != nil)}
	if c.From != "" {
		file.Status = Renamed
	}
	return file
}

func describeFile(contents *checkpoint.Contents, c checkpoint.Change) File {
	file := outlineFile(c)
	oldName, newName := quote("a/"+c.OldPath()), quote("b/"+c.Path)
	file.Patch = fmt.Sprintf("diff --git %s %s\n", oldName, newName)
	switch {
	case c.Before == nil:
		oldName = "/dev/null"
		file.Patch += fmt.Sprintf("new file mode %s\n", sideMode(c.After))
	case c.After == nil:
		newName = "/dev/null"
		file.Patch += fmt.Sprintf("deleted file mode %s\n", sideMode(c.Before))
	case c.Before.Mode != c.After.Mode:
		file.Patch += fmt.Sprintf("old mode %s\nnew mode %s\n", sideMode(c.Before), sideMode(c.After))
	}
	if c.From != "" {
		file.Patch += fmt.Sprintf("rename from %s\nrename to %s\n", quote(c.From), quote(c.Path))
	}
	diff, isText := contents.Diff(c)
	// Decoding both sides again is left to the few files that may have been converted.
	if isText && c.Before != nil && c.After != nil && (diff.Hunks() == 0 || contents.Encodings[c.Path] != "") {
		file.Before.Encoding, file.After.Encoding = contents.Conversion(c)
	}
	switch {
	case isText && diff.Hunks() > 0:
		file.Additions, file.Deletions = diff.Count()
		file.Patch += fmt.Sprintf("--- %s\n+++ %s\n%s", oldName, newName, diff.Unified())
	case !isText && contents.Has(c.Before) && contents.Has(c.After):
		file.Binary = true
		file.Patch += fmt.Sprintf("Binary files %s and %s differ\n", oldName, newName)
	}
	return file
}

func sideOf(v *checkpoint.Version) *Side {
	if v == nil {
		return nil
	}
	return &Side{Mode: sideMode(v), Size: v.Size, Revision: v.Revision}
}

// sideMode is empty for what does not exist.
func sideMode(v *checkpoint.Version) string {
	switch {
	case v == nil:
		return ""
	case v.Mode == fs.ModeSymlink:
		return "120000"
	case v.Mode.IsDir():
		return fmt.Sprintf("040%03o", v.Mode.Perm())
	}
	return fmt.Sprintf("100%03o", v.Mode.Perm())
}

// quote keeps a file's name on its line of a patch, as git does.
func quote(name string) string {
	if strings.ContainsAny(name, "\"\\\t\r\n") {
		return strconv.Quote(name)
	}
	return name
}
