// Package checkpoint is what Easel stores of changes to files: the records of turns, edits and undos, and the content
// that they refer to.
package checkpoint

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
)

// MaxFileBytes is the largest file whose content a turn's checkpoint has.
const MaxFileBytes = 16 << 20

// Version is a file or a folder at one moment. A nil version does not exist.
type Version struct {
	// Mode has the kind and the permissions. A link's content is its target.
	Mode fs.FileMode `json:"mode"`
	Size int64       `json:"size"`
	// Revision names the content, and is empty if that is not known.
	Revision string `json:"revision,omitempty"`
	// ID and Modified are set in its place, so that the file can still be recognised and moved.
	ID       disk.ID `json:"id,omitzero"`
	Modified int64   `json:"modified,omitempty"`
}

// NewVersion describes a file whose content has a revision, or else is not known.
func NewVersion(stat disk.Stat, revision string) *Version {
	if revision == "" {
		return &Version{Mode: stat.Mode, Size: stat.Size, ID: stat.ID(), Modified: stat.Modified}
	}
	return &Version{Mode: stat.Mode, Size: stat.Size, Revision: revision}
}

// IsKnown reports whether a file could be written as this version.
func (v *Version) IsKnown() bool { return v == nil || v.Revision != "" }

// IsRegular is false for a link, a folder and a missing file.
func (v *Version) IsRegular() bool { return v != nil && v.Mode.IsRegular() }

// Equals compares the content or, if that is not known, the file's identity.
func (v *Version) Equals(other *Version) bool {
	if v == nil || other == nil {
		return v == other
	}
	return *v == *other && (v.Revision != "" || v.ID != disk.ID{})
}

// Change is what became of one path.
type Change struct {
	Path string `json:"path"`
	// From is where the file was before, if it has been renamed. Then nothing was at Path, and nothing is at From.
	From   string   `json:"from,omitempty"`
	Before *Version `json:"before"`
	After  *Version `json:"after"`

	// Ranges is the diff of the two sides' text.
	Ranges    linediff.Ranges `json:"ranges,omitempty"`
	Additions int             `json:"additions,omitempty"`
	Deletions int             `json:"deletions,omitempty"`

	// Blocked says why the change cannot be undone.
	Blocked Reason `json:"blocked,omitempty"`
	// Origin is the path at which the file that is now at Path was when the turn began, if that was another.
	Origin string `json:"origin,omitempty"`
	// InPlace says that the file itself was written, and with it any hard link to it, rather than replaced by another.
	InPlace bool `json:"inPlace,omitempty"`
	// ByCommand says that a command had a part in it, and not only tools that name their file.
	ByCommand bool `json:"byCommand,omitempty"`
	// SharedWith has the other sessions whose commands were running as it was made.
	SharedWith []string `json:"sharedWith,omitempty"`
}

// OldPath is where the file was before.
func (c Change) OldPath() string { return cmp.Or(c.From, c.Path) }

// Inverse is the change that takes this one back.
func (c Change) Inverse() Change {
	inverse := Change{
		Path: c.Path, Before: c.After, After: c.Before, Ranges: c.Ranges.Inverse(), Additions: c.Deletions, Deletions: c.Additions,
		Blocked: c.Blocked, InPlace: c.InPlace,
	}
	if c.From != "" {
		inverse.Path, inverse.From = c.From, c.Path
	}
	return inverse
}

// Sort orders changes by path.
func Sort(changes []Change) {
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
}

// Union joins two sorted sets.
func Union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Chain joins two changes of one path, neither a rename. What someone else did to the file between them is made to
// have come before both, so that an undo keeps it.
func (c *Contents) Chain(earlier, later Change) Change {
	joined := Change{
		Path: later.Path, Before: earlier.Before, After: later.After, Blocked: cmp.Or(earlier.Blocked, later.Blocked),
		Origin: cmp.Or(later.Origin, earlier.Origin), ByCommand: earlier.ByCommand || later.ByCommand,
		InPlace: earlier.InPlace && later.InPlace, SharedWith: Union(earlier.SharedWith, later.SharedWith),
	}
	if earlier.After.Equals(later.Before) {
		return joined
	}
	if edited, ok := c.TakeBack(earlier, later.Before, nil); ok {
		joined.Before = edited
	} else {
		joined.Blocked = cmp.Or(joined.Blocked, Mixed)
	}
	return joined
}
