package changes

import (
	"context"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/gitcmd"
)

// baseline is a project as it was when a turn began, but for what the user has saved in Easel since.
type baseline struct {
	folder   folder
	excluded func(path string) bool
	taken    time.Time
	repo     *gitcmd.Repo // nil outside a repository
	head     string
	// files has every file that is known, missing ones too.
	files  map[string]*baseFile
	copies copies
	// mixed has the files in which the user's saves cannot be told from the agent's changes.
	mixed map[string]bool
}

// baseFile has its content in a blob, in a copy, or nowhere.
type baseFile struct {
	stat fileStat
	repo *repository
	blob string
	// verified says that the blob was compared with the file, rather than taken on git's word.
	verified bool
	copy     *fileCopy
}

// take fills an empty baseline.
func (b *baseline) take(ctx context.Context) (err error) {
	b.taken, b.files, b.mixed = time.Now(), map[string]*baseFile{}, map[string]bool{}
	if b.repo, err = gitcmd.Open(ctx, string(b.folder)); b.repo == nil {
		return err
	}
	head := make(chan string, 1)
	go func(repo *gitcmd.Repo) { head <- repo.Head(ctx) }(b.repo)
	batches, err := listFiles(ctx, b.repo)
	if b.head = <-head; err != nil {
		return err
	}
	b.files = make(map[string]*baseFile, len(batches)*statBatch)
	for _, batch := range batches {
		for _, file := range batch {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			b.add(file)
		}
	}
	// A repository that ignores the whole project, as one in a home folder may, tells nothing about it.
	if len(b.files) == 0 && gitcmd.Ignores(ctx, string(b.folder)) {
		b.repo, b.head = nil, ""
	}
	return nil
}

func (b *baseline) add(file listed) {
	if b.files[file.Path] != nil || b.excluded(file.Path) {
		return
	}
	base := &baseFile{stat: file.now, repo: file.repo}
	b.files[file.Path] = base
	switch {
	case !file.now.exists:
	case file.now.Stat == file.Stat:
		base.blob = file.Blob
	case file.Blob != "" || !b.copies.isFull():
		if now := b.folder.read(file.Path); now != nil && now.isKnown() && gitcmd.IsBlobOf(file.Blob, now.data) {
			base.blob, base.verified = file.Blob, true
		} else {
			base.copy = b.copies.add(now)
		}
	}
}

// beforeWrite copies a file that the agent is about to write, if it is still as it was when the turn began. That
// covers what git cannot: ignored and filtered files, and a project outside a repository.
func (b *baseline) beforeWrite(ctx context.Context, path string) {
	base, stat := b.files[path], b.folder.stat(path)
	switch {
	case b.excluded(path):
	case base != nil:
		if base.copy == nil && base.stat == stat {
			base.copy = b.copies.add(b.folder.read(path))
		}
	case b.repo == nil || !stat.exists || gitcmd.Ignores(ctx, b.folder.abs(path)): // else a command has created it
		b.files[path] = &baseFile{stat: stat, copy: b.copies.add(b.folder.read(path))}
		delete(b.mixed, path)
	}
}

// userSave runs save, and makes the same edit to the baseline, so that it will not count as the agent's.
func (b *baseline) userSave(ctx context.Context, path string, save func() error) error {
	stat, from := b.folder.stat(path), b.folder.read(path)
	if err := save(); err != nil || b.excluded(path) {
		return err
	}
	base, to := b.files[path], b.folder.read(path)
	switch {
	case base == nil && stat.exists: // either git ignores it, or a command has created it
		b.mixed[path] = true
	case base == nil || base.stat == stat:
		b.files[path] = &baseFile{stat: b.folder.stat(path), copy: b.copies.add(to)}
	default:
		b.read(ctx, []string{path}, func(_ string, before *version) {
			if edited, ok := before.withEdit(from, to); ok {
				b.files[path] = &baseFile{stat: fileStat{exists: edited != nil}, copy: b.copies.add(edited)}
			} else {
				b.mixed[path] = true
			}
		})
	}
	return nil
}

// read passes on the baseline's version of each path, in any order.
func (b *baseline) read(ctx context.Context, paths []string, yield func(path string, before *version)) {
	inGit, done := map[*repository][]gitcmd.Entry{}, map[string]bool{}
	for _, path := range paths {
		if base := b.files[path]; base.copy == nil && base.blob != "" && base.stat.Size <= maxFileBytes {
			entry := gitcmd.Entry{Path: path[len(base.repo.prefix):], Blob: base.blob, Stat: base.stat.Stat, Verified: base.verified}
			inGit[base.repo] = append(inGit[base.repo], entry)
		}
	}
	for repo, entries := range inGit {
		// If the turn has removed the repository, its files are passed on below as not known.
		_ = repo.ReadFiles(ctx, entries, func(path string, data []byte) {
			path = repo.prefix + path
			done[path] = true
			yield(path, newVersion(b.files[path].stat.mode, data))
		})
	}
	for _, path := range paths {
		switch base := b.files[path]; {
		case done[path]:
		case base.copy != nil:
			yield(path, b.copies.read(base.copy))
		default:
			yield(path, base.stat.unknownVersion())
		}
	}
}

// copies holds files' content until the turn ends, in one temporary file.
type copies struct {
	dir    string
	limits limits
	file   *os.File
	count  int
	size   int64
}

type fileCopy struct {
	version
	offset int64
}

func (c *copies) isFull() bool { return c.count >= c.limits.files || c.size >= c.limits.bytes }

// add returns nil if there is no content to copy, or no room for it.
func (c *copies) add(v *version) *fileCopy {
	if v == nil || !v.isKnown() || c.isFull() || c.open() != nil {
		return nil
	}
	if _, err := c.file.WriteAt(v.data, c.size); err != nil {
		return nil
	}
	c.count, c.size = c.count+1, c.size+v.Size
	return &fileCopy{*v.withoutData(), c.size - v.Size}
}

func (c *copies) open() (err error) {
	if c.file == nil {
		if c.file, err = createTemporary(c.dir); err == nil {
			_ = os.Remove(c.file.Name()) // so that a crash leaves nothing; Windows refuses, and close tries again
		}
	}
	return err
}

func (c *copies) read(stored *fileCopy) *version {
	data := make([]byte, stored.Size)
	if _, err := c.file.ReadAt(data, stored.offset); err != nil {
		return &version{Mode: stored.Mode, Size: stored.Size}
	}
	return newVersion(stored.Mode, data)
}

func (c *copies) close() {
	if c.file != nil {
		_ = c.file.Close()
		_ = os.Remove(c.file.Name())
	}
}
