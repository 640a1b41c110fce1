package changes

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
)

const formatVersion = 1

// checkpoint is the record of a turn or an undo, in SESSION/NAME.json. The files' content is in SESSION/NAME.zip, by revision.
type checkpoint struct {
	Version       int    `json:"version"`
	MessageID     string `json:"messageID,omitempty"` // empty for an undo
	LastMessageID string `json:"lastMessageID,omitempty"`
	Directory     string `json:"directory"`
	SessionFile   string `json:"sessionFile,omitempty"`
	InRepository  bool   `json:"inRepository,omitempty"`
	Head          string `json:"head,omitempty"`
	Shared        bool   `json:"shared,omitempty"`
	// Failure says why the changes are not known.
	Failure string   `json:"failure,omitempty"`
	Changes []change `json:"changes,omitempty"`
}

// change is what became of one file.
type change struct {
	Path string `json:"path"`
	// From is where the file was before, if it has been renamed.
	From      string   `json:"from,omitempty"`
	Before    *version `json:"before"`
	After     *version `json:"after"`
	Additions int      `json:"additions,omitempty"`
	Deletions int      `json:"deletions,omitempty"`
	// Unrestorable says why the change cannot be undone.
	Unrestorable string `json:"unrestorable,omitempty"`

	// between has the versions that several turns' change went through, to which undoing the later ones leads.
	between []*version
}

// Why a change cannot be undone.
const (
	reasonTooLarge = "It is larger than 2 MB, so no copy was kept."
	reasonTooMany  = "The turn changed too many files to keep a copy of each."
	reasonNoCopy   = "No exact copy of it could be kept."
	reasonBadName  = "Its name is not valid UTF-8."
	reasonIgnored  = "Git ignored it before the turn, so no copy was kept."
	reasonMixed    = "Your own edits to it cannot be separated from the agent's."
	reasonDropped  = "Its copy was dropped to make room for newer ones."
	reasonChanged  = "It has changed since."
	reasonUndone   = "It has been undone already."
)

// sortChanges orders them by path.
func sortChanges(changes []change) {
	slices.SortFunc(changes, func(a, b change) int { return strings.Compare(a.Path, b.Path) })
}

// checkpointFiles is where one checkpoint is stored.
type checkpointFiles struct {
	store *Store
	stem  string
}

func (s *Store) filesOf(sessionID, name string) checkpointFiles {
	return checkpointFiles{s, filepath.Join(s.dir, sessionID, name)}
}

func (f checkpointFiles) readRecord() (c checkpoint, err error) {
	data, err := os.ReadFile(f.stem + ".json")
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err == nil && c.Version != formatVersion {
		err = fmt.Errorf("%s.json has version %d, which this Easel does not know", f.stem, c.Version)
	}
	return c, err
}

func (f checkpointFiles) storeRecord(c checkpoint) error {
	c.Version = formatVersion
	data, err := json.Marshal(c)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(f.stem), 0o700)
	}
	if err == nil {
		err = atomicfile.Write(f.stem+".json", data, atomicfile.Options{Perm: 0o600})
	}
	if err == nil && c.Failure != interrupted { // a tool waits for that one
		f.store.grow(int64(len(data)))
	}
	return err
}

func (f checkpointFiles) remove() {
	_ = os.Remove(f.stem + ".json") // either may never have been written
	_ = os.Remove(f.stem + ".zip")
}

// storeContents sets c's changes to those that produce yields, and stores their content as far as the limits allow.
func (f checkpointFiles) storeContents(c *checkpoint, produce func(yield func(change)) error) error {
	file, err := createTemporary(filepath.Dir(f.stem))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	archive := archiveWriter{zip: zip.NewWriter(file), room: f.store.limits, stored: map[string]bool{}}
	err = produce(func(next change) { c.Changes = append(c.Changes, archive.add(next)) })
	err = cmp.Or(err, archive.err, archive.zip.Close(), file.Sync())
	size, _ := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, file.Close()); err != nil || len(c.Changes) == 0 {
		return err
	}
	if err := os.Rename(file.Name(), f.stem+".zip"); err != nil {
		return err
	}
	f.store.grow(size)
	return nil
}

func createTemporary(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(dir, "*.tmp")
}

type archiveWriter struct {
	zip    *zip.Writer
	room   limits
	stored map[string]bool
	err    error
}

// add returns the change as it is recorded.
func (w *archiveWriter) add(c change) change {
	c.Unrestorable = cmp.Or(c.Unrestorable, whyUnrestorable(c))
	switch {
	case !c.Before.isKnown() || !c.After.isKnown():
	case w.room.files <= 0 || w.room.bytes <= 0:
		c.Unrestorable = reasonTooMany
	default:
		w.room.files--
		w.err = cmp.Or(w.err, w.write(c.Before), w.write(c.After))
	}
	c.Before, c.After = c.Before.withoutData(), c.After.withoutData()
	return c
}

func whyUnrestorable(c change) string {
	for _, side := range []*version{c.Before, c.After} {
		if side != nil && side.Size > maxFileBytes {
			return reasonTooLarge
		}
	}
	if !c.Before.isKnown() || !c.After.isKnown() {
		return reasonNoCopy
	}
	if !utf8.ValidString(c.Path) {
		return reasonBadName
	}
	return ""
}

func (w *archiveWriter) write(v *version) error {
	if v == nil || w.stored[v.Revision] {
		return nil
	}
	w.stored[v.Revision] = true
	w.room.bytes -= v.Size
	entry, err := w.zip.Create(v.Revision)
	if err == nil {
		_, err = entry.Write(v.data)
	}
	return err
}

// contents finds the content of versions in some checkpoints. It holds one archive open at a time.
type contents struct {
	archives map[string]string // by revision, the path of one that has it
	merged   map[string][]byte // by revision, content that no checkpoint has
	open     *zip.ReadCloser
	openPath string
}

func newContents() *contents {
	return &contents{archives: map[string]string{}, merged: map[string][]byte{}}
}

// include adds a checkpoint's archive. Since the oldest are dropped first, it takes the place of those added before.
func (c *contents) include(files checkpointFiles, changes []change) {
	for _, change := range changes {
		for _, side := range []*version{change.Before, change.After} {
			if side != nil && change.Unrestorable != reasonTooMany {
				c.archives[side.Revision] = files.stem + ".zip"
			}
		}
	}
}

func (c *contents) read(revision string) (data []byte, err error) {
	if data, ok := c.merged[revision]; ok {
		return data, nil
	}
	if path := c.archives[revision]; c.open == nil || path != c.openPath {
		c.close()
		if c.open, err = zip.OpenReader(path); err != nil {
			return nil, err
		}
		c.openPath = path
	}
	return fs.ReadFile(c.open, revision)
}

// load returns the version with its content, or else one that is not known.
func (c *contents) load(v *version) *version {
	if v == nil || !v.isKnown() {
		return v
	}
	data, err := c.read(v.Revision)
	if err != nil {
		return &version{Mode: v.Mode, Size: v.Size}
	}
	return &version{Mode: v.Mode, Size: v.Size, Revision: v.Revision, data: data}
}

// loadChange returns the change with the content of both sides.
func (c *contents) loadChange(loaded change) change {
	if loaded.Before, loaded.After = c.load(loaded.Before), c.load(loaded.After); !loaded.Before.isKnown() || !loaded.After.isKnown() {
		loaded.Unrestorable = cmp.Or(loaded.Unrestorable, reasonDropped)
	}
	return loaded
}

func (c *contents) close() {
	if c.open != nil {
		_ = c.open.Close()
		c.open = nil
	}
}
