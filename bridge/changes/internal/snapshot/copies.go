package snapshot

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

const (
	// maxCopyBytes is where scans stop copying. One scan may use a quarter of it.
	maxCopyBytes = 1 << 30
	// maxCopyTime keeps a tool from waiting long. The next scan goes on where this one stopped.
	maxCopyTime = 1500 * time.Millisecond
)

// copyAll copies the project's own files first and small ones before large ones, as far as there is room and time.
func (t *Tracker) copyAll(ctx context.Context, files []uncopied) {
	ctx, cancel := context.WithTimeout(ctx, maxCopyTime)
	defer cancel()
	slices.SortFunc(files, func(a, b uncopied) int { return cmp.Compare(a.Size, b.Size) })
	var own, lesser []uncopied
	for _, file := range files {
		if file.Ignored || disk.IsDependency(file.path) {
			lesser = append(lesser, file)
		} else {
			own = append(own, file)
		}
	}
	t.copyWithin(ctx, own, t.limits.Copies, maxCopyBytes/4)
	t.copyWithin(ctx, lesser, t.limits.Copies/4, maxCopyBytes/16)
}

func (t *Tracker) copyWithin(ctx context.Context, files []uncopied, count int, bytes int64) {
	end := min(t.copies.size+bytes, maxCopyBytes)
	for _, file := range files {
		if ctx.Err() != nil {
			return
		}
		hasRoom := count > 0 && t.copies.size+file.Size <= end
		if hasRoom || file.repo.tracks(file.path) { // a tracked file may need no room
			if data, ok := t.Folder.Read(file.path, file.Stat, t.limits.FileBytes); ok {
				verified, inGit := file.repo.verifiedBlob(file.path, data)
				if inGit {
					file.blob = verified
				}
				if hasRoom && (!inGit || file.racy) { // the next scan compares a racy one by its revision
					file.Revision, count = t.copies.add(data), count-1
				}
			}
		}
		file.skipped = !file.hasContent()
	}
}

func (t *Tracker) copyFile(path string, file *File) {
	if data, ok := t.Folder.Read(path, file.Stat, t.limits.FileBytes); ok {
		file.Revision = t.copies.add(data)
	}
}

// Load gives a revision to each side whose content can still be had, from git or from the file itself.
func (t *Tracker) Load(ctx context.Context, differences []Difference) {
	inGit := map[*git.Repo][]*File{}
	for _, d := range differences {
		for _, file := range []*File{d.Before, d.After} {
			switch {
			case file == nil || file.Revision != "" || !file.IsFile() || file.Size > t.limits.FileBytes:
			case file == d.After && t.Folder.Lstat(d.Path) == file.Stat:
				t.copyFile(d.Path, file)
			case file.blob.usable:
				inGit[file.blob.repo] = append(inGit[file.blob.repo], file)
			}
		}
	}
	for repo, files := range inGit {
		entries := make([]git.Entry, len(files))
		for i, file := range files {
			entries[i] = *file.blob.entry
		}
		// If the turn has removed the repository, its files stay without a revision.
		_ = repo.ReadFiles(ctx, entries, t.limits.FileBytes, func(i int, data []byte) {
			files[i].Revision, files[i].Size = t.copies.add(data), int64(len(data))
		})
	}
}

// Read returns the content that has a revision.
func (t *Tracker) Read(revision string) (data []byte, ok bool) { return t.copies.read(revision) }

// copies holds files' content in one temporary file, each once.
type copies struct {
	dir    string
	file   *os.File
	size   int64
	places map[string]place // by revision
}

type place struct{ offset, size int64 }

// add returns the content's revision, or nothing if the disk does not take it.
func (c *copies) add(data []byte) string {
	revision := workspace.Revision(data)
	if _, kept := c.places[revision]; kept {
		return revision
	}
	if err := c.open(); err != nil {
		return ""
	}
	if _, err := c.file.WriteAt(data, c.size); err != nil {
		return ""
	}
	c.places[revision] = place{c.size, int64(len(data))}
	c.size += int64(len(data))
	return revision
}

func (c *copies) open() (err error) {
	if c.file != nil {
		return nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	if c.file, err = os.CreateTemp(c.dir, "*.tmp"); err != nil {
		return err
	}
	_ = os.Remove(c.file.Name()) // so that a crash leaves nothing; Windows refuses, and close tries again
	c.places = map[string]place{}
	return nil
}

func (c *copies) read(revision string) (data []byte, ok bool) {
	at, kept := c.places[revision]
	if !kept {
		return nil, false
	}
	data = make([]byte, at.size)
	_, err := c.file.ReadAt(data, at.offset)
	return data, err == nil
}

func (c *copies) close() {
	if c.file != nil {
		_ = c.file.Close()
		_ = os.Remove(c.file.Name())
	}
}
