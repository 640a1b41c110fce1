package merge

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
)

// content is a file on disk, or a link with its target. A nil one does not exist.
type content struct {
	mode fs.FileMode
	data []byte
}

func (c *content) isLink() bool { return c.mode == fs.ModeSymlink }

// file is one path that they have changed.
type file struct {
	placed
	// base is the blob that both sides come from.
	base []byte
	// onDisk is what we have at the path. ours is the same, unless the file has been renamed.
	onDisk, ours, theirs *content
	isUnwritable         bool

	conversion git.Conversion
	// cleans runs the file's filter, and reports whether the result is the base.
	cleans func(data []byte) bool
}

// clean converts line ends as git would.
func (f *file) clean(data []byte) []byte {
	blob, _ := f.conversion.Apply(data, f.base)
	return blob
}

// isBase reports whether one side has left the file's content alone.
func (f *file) isBase(side *content) bool {
	switch {
	case side == nil || f.From.ID == "":
		return side == nil && f.From.ID == ""
	case side.isLink() != (f.From.Mode == git.Link):
		return false
	}
	return git.IsBlobOf(f.From.ID, side.data) || git.IsBlobOf(f.From.ID, f.clean(side.data)) || f.conversion == git.Filtered && f.cleans(side.data)
}

func (f *file) merge() (merged *content, conflict Cause) {
	switch {
	case f.isUnwritable:
		return nil, Unwritable
	case f.theirs != nil && countMarkers(f.theirs.data) > countMarkers(f.base):
		return nil, HasMarkers
	case f.ours != nil && f.theirs != nil:
		return f.mergeBoth()
	case f.ours == f.theirs, f.isBase(f.ours):
		return f.theirs, ""
	case f.isBase(f.theirs):
		return f.ours, ""
	case f.ours == nil:
		return nil, DeletedInOurs
	}
	return nil, DeletedInTheirs
}

// mergeBoth merges a file that both sides have.
func (f *file) mergeBoth() (merged *content, conflict Cause) {
	ours, theirs := f.clean(f.ours.data), f.clean(f.theirs.data)
	hasLink := f.ours.isLink() || f.theirs.isLink()
	switch {
	case f.ours.isLink() == f.theirs.isLink() && bytes.Equal(ours, theirs), f.isBase(f.theirs):
		return &content{f.mergeMode(), f.ours.data}, ""
	case f.isBase(f.ours) && hasLink:
		return f.theirs, ""
	case f.isBase(f.ours):
		return &content{f.mergeMode(), f.withOurLineEnds(f.theirs.data)}, ""
	case hasLink || f.conversion == git.Filtered || slices.ContainsFunc([][]byte{f.base, ours, theirs}, isBinary):
		return nil, NotText
	case f.From.ID == "":
		return nil, BothAdded
	}
	text, ok := linediff.Merge(string(f.base), string(ours), string(theirs))
	// Edits of different lines can still break JSON together, as with the comma after a list's last item.
	if !ok || json.Valid(ours) && json.Valid(theirs) && !json.Valid([]byte(text)) {
		return nil, SameLines
	}
	return &content{f.mergeMode(), f.withOurLineEnds([]byte(text))}, ""
}

func isBinary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

// mergeMode keeps our permissions, unless they have changed whether the file can be run.
func (f *file) mergeMode() fs.FileMode {
	mode := f.ours.mode
	switch {
	case f.ours.isLink():
	case f.From.Mode == git.Regular && f.To.Mode == git.Executable:
		mode |= mode & 0o444 >> 2 // for whoever may read it
	case f.From.Mode == git.Executable && f.To.Mode == git.Regular:
		mode &^= 0o111
	}
	return mode
}

// withOurLineEnds gives a text the line ends that our file has, where git takes both kinds for the same.
func (f *file) withOurLineEnds(data []byte) []byte {
	data = f.clean(data)
	if len(f.clean(f.ours.data)) < len(f.ours.data) && !isBinary(data) {
		return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return data
}
