package checkpoint

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"unicode/utf8"

	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// maxOpenArchives keeps a long session from using up the process's files.
const maxOpenArchives = 32

// Contents finds the content of versions. It is for one goroutine, and must be closed.
type Contents struct {
	// Encodings has the encoding that was chosen for a file, by path.
	Encodings map[string]string
	// Fallback, if set, is asked for what is in no archive.
	Fallback func(revision string) (data []byte, ok bool)

	added    map[string][]byte
	archives map[string]string // by revision, the path of one that has it
	open     map[string]*zip.ReadCloser
}

// NewContents has no content yet.
func NewContents(encodings map[string]string) *Contents {
	return &Contents{Encodings: encodings, added: map[string][]byte{}, archives: map[string]string{}, open: map[string]*zip.ReadCloser{}}
}

// Include adds a record's archive, unless that has been dropped.
func (c *Contents) Include(record Record) {
	if _, err := os.Stat(record.archive); err != nil {
		return
	}
	for version := range record.stored {
		c.archives[version.Revision] = record.archive
	}
}

// Add holds some content in memory, and returns its version.
func (c *Contents) Add(mode fs.FileMode, data []byte) *Version {
	version := &Version{Mode: mode, Size: int64(len(data)), Revision: workspace.Revision(data)}
	c.added[version.Revision] = data
	return version
}

// Adopt shares what has been added to other contents.
func (c *Contents) Adopt(other *Contents) { maps.Copy(c.added, other.added) }

// Has reports, without reading it, whether a version's content is held or stored.
func (c *Contents) Has(v *Version) bool {
	if v == nil {
		return true
	}
	_, added := c.added[v.Revision]
	return added || c.archives[v.Revision] != "" || c.Fallback != nil && v.IsKnown()
}

// Read returns the content that has a revision.
func (c *Contents) Read(revision string) (data []byte, ok bool) {
	if data, ok := c.added[revision]; ok {
		return data, true
	}
	path := c.archives[revision]
	if path == "" {
		if c.Fallback == nil {
			return nil, false
		}
		return c.Fallback(revision)
	}
	if c.open[path] == nil {
		if len(c.open) >= maxOpenArchives {
			c.Close()
		}
		archive, err := zip.OpenReader(path)
		if err != nil {
			return nil, false
		}
		c.open[path] = archive
	}
	data, err := fs.ReadFile(c.open[path], revision)
	return data, err == nil
}

// Close closes the archives. Reading opens them again.
func (c *Contents) Close() {
	for _, archive := range c.open {
		_ = archive.Close()
	}
	clear(c.open)
}

// text is a version that has lines.
type text struct {
	data     []byte
	decoded  string
	encoding string
}

// isPlainASCII is true of a text that does not show which encoding it has.
func (t text) isPlainASCII() bool { return documents.IsASCII(t.data) && t.decoded == string(t.data) }

// textOf reports false for binary content and for any that cannot be had. A missing file reads as an empty one.
func (c *Contents) textOf(change Change, v *Version) (text, bool) {
	if v == nil {
		return text{}, true
	}
	data, ok := c.Read(v.Revision)
	if !ok {
		return text{}, false
	}
	decoded, encoding, err := documents.Decode(cmp.Or(c.Encodings[change.Path], c.Encodings[change.From]), data)
	return text{data, string(decoded), encoding}, err == nil && utf8.Valid(decoded) && bytes.IndexByte(decoded, 0) < 0
}

// Diff reports false unless both sides are text.
func (c *Contents) Diff(change Change) (linediff.Diff, bool) {
	before, isText := c.textOf(change, change.Before)
	if !isText {
		return linediff.Diff{}, false
	}
	after, isText := c.textOf(change, change.After)
	if !isText {
		return linediff.Diff{}, false
	}
	return linediff.Restore(before.decoded, after.decoded, change.Ranges), true
}

// TakeBack returns what a file becomes when a change is taken out of its current version: some hunks, or with nil all
// of it. It keeps what has been edited since, and reports false if that touches the same lines.
func (c *Contents) TakeBack(change Change, current *Version, hunks []int) (*Version, bool) {
	switch hasLines := change.Before.IsRegular() && change.After.IsRegular() && current.IsRegular(); {
	case current.Equals(change.Before):
		return current, true
	case current.Equals(change.After) && (hunks == nil || !hasLines):
		return change.Before, true
	case !hasLines:
		return nil, false
	}
	mode := current.Mode
	if hunks == nil && mode == change.After.Mode {
		mode = change.Before.Mode
	}
	withMode := func(v *Version) *Version { return &Version{Mode: mode, Size: v.Size, Revision: v.Revision} }
	switch {
	case !current.IsKnown() || !change.Before.IsKnown():
		return nil, false
	case current.Revision == change.Before.Revision, change.Before.Revision == change.After.Revision:
		return withMode(current), true
	case current.Revision == change.After.Revision && hunks == nil:
		return withMode(change.Before), true
	}
	data, ok := c.mergeLines(change, current, hunks)
	if !ok {
		return nil, false
	}
	return c.Add(mode, data), true
}

func (c *Contents) mergeLines(change Change, current *Version, hunks []int) ([]byte, bool) {
	diff, hasDiff := c.Diff(change)
	now, isText := c.textOf(change, current)
	if !hasDiff || !isText {
		return nil, false
	}
	merged, ok := diff.Undo(now.decoded, hunks)
	// Edits of different lines can still break JSON together, as with the comma after a list's last item. Which
	// single hunks go is the user's own choice.
	if !ok || hunks == nil && json.Valid([]byte(now.decoded)) && !json.Valid([]byte(merged)) && c.wasJSON(change) {
		return nil, false
	}
	if from, to := c.Conversion(change); hunks == nil && from != "" && to == now.encoding {
		now, _ = c.textOf(change, change.Before) // the conversion is taken back too
	}
	return c.encodeUndone(change, merged, now)
}

// WithoutEdits returns the version that a change would have made without some of its diff's edits.
func (c *Contents) WithoutEdits(change Change, edits []int) (*Version, bool) {
	diff, hasDiff := c.Diff(change)
	after, isText := c.textOf(change, change.After)
	if !hasDiff || !isText {
		return nil, false
	}
	data, ok := c.encodeUndone(change, diff.WithoutEdits(edits), after)
	return c.Add(change.After.Mode, data), ok
}

// encodeUndone encodes a text that was made from a version by taking back some of a change. If that version
// shows no encoding, the lines that return keep the one that they had.
func (c *Contents) encodeUndone(change Change, undone string, from text) ([]byte, bool) {
	if from.isPlainASCII() {
		before, _ := c.textOf(change, change.Before)
		from.encoding = cmp.Or(before.encoding, from.encoding)
	}
	data, err := documents.Encode(from.encoding, []byte(undone), from.data)
	return data, err == nil
}

// Conversion names the encodings before and after a change, or neither unless it has converted a text.
func (c *Contents) Conversion(change Change) (from, to string) {
	before, wasText := c.textOf(change, change.Before)
	after, isText := c.textOf(change, change.After)
	if !wasText || !isText || before.encoding == after.encoding || before.isPlainASCII() || after.isPlainASCII() {
		return "", ""
	}
	return before.encoding, after.encoding
}

func (c *Contents) wasJSON(change Change) bool {
	before, _ := c.textOf(change, change.Before)
	return json.Valid([]byte(before.decoded))
}

// UndoneHunks lists the hunks of a change that a version has as they were before it.
func (c *Contents) UndoneHunks(change Change, current *Version) []int {
	if !change.Before.IsRegular() || !change.After.IsRegular() || !current.IsRegular() || current.Revision == change.After.Revision {
		return nil
	}
	diff, hasDiff := c.Diff(change)
	if now, isText := c.textOf(change, current); hasDiff && isText {
		return diff.Undone(now.decoded)
	}
	return nil
}
