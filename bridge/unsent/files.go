package unsent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
	"github.com/pi-easel/pi-easel/bridge/sharedfile"
)

// lockTimeout is far longer than any sidecar holds a lock, unless it has been suspended.
const lockTimeout = 3 * time.Second

var private = atomicfile.Options{Perm: 0o600}

// files are those of one session. Each file in its two folders is named after its content, and never edited.
type files struct{ dir, id string }

func (f files) record() string { return filepath.Join(f.dir, f.id+".json") }

func (f files) images() string { return filepath.Join(f.dir, "images", f.id) }

// selections is the folder with the content of notes, and with what was selected for the prompts in the outbox.
func (f files) selections() string { return filepath.Join(f.dir, "selections", f.id) }

// isSessionID keeps other text, such as a path, from becoming a file's name.
func isSessionID(id string) bool { return uuid.Validate(id) == nil }

// isAbsent reports whether an error proves that there is no such file. Any other error proves nothing.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// lock keeps other sidecars from the record. Ids that end alike share a lock file, so that
// there are never more than 256 of those.
func (f files) lock() (unlock func(), err error) {
	if !isSessionID(f.id) {
		return nil, fmt.Errorf("%q is not a session id", f.id)
	}
	return sharedfile.Lock(context.Background(), filepath.Join(f.dir, "locks", f.id[len(f.id)-2:]), lockTimeout)
}

// read returns the record and the bytes of its file, which are nil if it has none.
func (f files) read() (record Record, data []byte, err error) {
	if !isSessionID(f.id) {
		return Record{}, nil, nil
	}
	data, err = os.ReadFile(f.record())
	if isAbsent(err) {
		return Record{}, nil, nil
	}
	if err == nil {
		record, err = decodeRecord(data)
	}
	if err != nil {
		return Record{}, nil, fmt.Errorf("cannot read %s: %w", f.record(), err)
	}
	return record, data, nil
}

// setAside renames a damaged record and the folders whose files it may name, so that no write removes them.
func (f files) setAside() error {
	slog.Warn("setting aside a damaged file of unsent text", "path", f.record())
	suffix := ".damaged"
	if _, err := os.Lstat(f.record() + suffix); !isAbsent(err) {
		suffix += "-" + uuid.NewString()
	}
	for _, path := range []string{f.images(), f.selections(), f.record()} {
		if err := os.Rename(path, path+suffix); err != nil && !isAbsent(err) {
			return err
		}
	}
	return nil
}

// write stores new content first and removes unused content last, so that no record names a missing file. It returns
// the bytes of the record's file. If it fails, the record still has all its content. It does not sync, which would
// delay every prompt.
func (f files) write(record *Record) (data []byte, err error) {
	if err := f.writeContent(record); err != nil {
		return nil, err
	}
	if record.empty() {
		err = os.RemoveAll(f.record())
	} else {
		stored := record.clone()
		stored.dropContent()
		data = encodeRecord(stored)
		err = atomicfile.Write(f.record(), data, private)
	}
	if err != nil {
		return nil, err
	}
	record.dropContent()
	images, selections := record.contentFiles()
	removeUnused(f.images(), images)
	removeUnused(f.selections(), selections)
	return data, nil
}

func (f files) writeContent(record *Record) error {
	for _, image := range record.images() {
		if image.URL == "" {
			continue
		}
		if err := writeOnce(f.images(), image.ID, []byte(image.URL)); err != nil {
			return err
		}
	}
	for _, note := range record.notes() {
		if !note.hasContent() {
			continue
		}
		if err := writeOnce(f.selections(), note.Digest, note.content()); err != nil {
			return err
		}
	}
	for i, prompt := range record.Prompts {
		if prompt.Selection == nil {
			continue
		}
		content := encode(prompt.Selection)
		record.Prompts[i].SelectionDigest = digestOf(content)
		if err := writeOnce(f.selections(), record.Prompts[i].SelectionDigest, content); err != nil {
			return err
		}
	}
	return nil
}

// writeOnce leaves a file that is there already, unless a power cut has left it short.
func writeOnce(dir, name string, content []byte) error {
	path := filepath.Join(dir, name)
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(content)) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, content, private)
}

// removeUnused ignores failures, because the next write tries again.
func removeUnused(dir string, used map[string]bool) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return
	}
	for _, entry := range entries {
		if !used[entry.Name()] {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	if len(used) == 0 {
		_ = os.Remove(dir)
	}
}

// clone copies the lists that dropContent edits.
func (r *Record) clone() Record {
	clone := *r
	clone.Draft.Images, clone.Draft.Notes = slices.Clone(r.Draft.Images), slices.Clone(r.Draft.Notes)
	for _, list := range []*[]Prompt{&clone.Prompts, &clone.Returned} {
		*list = slices.Clone(*list)
		for i := range *list {
			prompt := &(*list)[i]
			prompt.Images, prompt.Notes = slices.Clone(prompt.Images), slices.Clone(prompt.Notes)
		}
	}
	return clone
}

// dropContent leaves in the record only the names of what writeContent has stored.
func (r *Record) dropContent() {
	for _, image := range r.images() {
		image.URL = ""
	}
	for _, note := range r.notes() {
		*note = note.withoutContent()
	}
	for i := range r.Prompts {
		r.Prompts[i].Selection = nil
		if r.Prompts[i].Stage != InOutbox {
			r.Prompts[i].SelectionDigest = ""
		}
	}
}

// contentFiles are the names of the files that the record needs in each folder.
func (r *Record) contentFiles() (images, selections map[string]bool) {
	images, selections = map[string]bool{}, map[string]bool{}
	for _, image := range r.images() {
		images[image.ID] = true
	}
	for _, note := range r.notes() {
		selections[note.Digest] = true
	}
	for _, prompt := range r.Prompts {
		if prompt.SelectionDigest != "" {
			selections[prompt.SelectionDigest] = true
		}
	}
	return images, selections
}
