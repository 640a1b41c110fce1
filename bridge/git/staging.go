package git

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// privateIndex has the parent commit, with the files that are to be committed and none that the user has staged.
type privateIndex struct {
	runner
	path string
	// copied is the stamp of the user's index when this one was made from it.
	copied string
}

// newIndex starts from a copy of the user's index, whose times and sizes spare git from reading every file.
func (c Committer) newIndex(ctx context.Context, commit Commit) (index privateIndex, err error) {
	path := filepath.Join(c.repo.gitDir, "easel-index-"+rand.Text())
	index = privateIndex{c.git.with("GIT_INDEX_FILE", path), path, c.repo.IndexStamp()}
	err = copyWithTime(c.repo.index, path)
	if err == nil {
		err = c.fill(ctx, index, commit)
	}
	if err != nil {
		index.remove()
	}
	return index, err
}

func (c Committer) fill(ctx context.Context, index privateIndex, commit Commit) (err error) {
	blobs := map[string]Blob{}
	for _, d := range commit.Staged {
		blobs[c.repo.fromRoot(d.Path)] = d.From
	}
	var whole []string
	for _, file := range commit.Files {
		switch info, missing := os.Lstat(filepath.Join(c.repo.root, file.Path)); {
		case file.Part != nil:
			if blobs[file.Path], err = c.git.store(ctx, file.Part); err != nil {
				return err
			}
		case file.IsDeleted || missing != nil || info.IsDir():
			blobs[file.Path] = Blob{}
		default:
			whole = append(whole, file.Path)
		}
	}
	if err := index.set(ctx, blobs); err != nil || len(whole) == 0 {
		return err
	}
	_, err = index.fields(ctx, whole, "update-index", "--add", "--replace", "-z", "--stdin")
	return err
}

// copyWithTime keeps the time by which git tells the entries that it cannot trust. A missing index is an empty one.
func copyWithTime(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, readErr := os.ReadFile(from)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, info.Mode().Perm()), os.Chtimes(to, time.Time{}, info.ModTime()))
}

func (index privateIndex) remove() {
	_ = os.Remove(index.path) // it may have become the user's
	_ = os.Remove(index.path + ".lock")
}

// holds reports whether the index is the same as a commit.
func (index privateIndex) holds(ctx context.Context, commit string) bool {
	differences, err := index.staged(ctx, commit)
	return err == nil && len(differences) == 0
}

func (r runner) store(ctx context.Context, content *Content) (Blob, error) {
	id, err := r.output(ctx, bytes.NewReader(content.Data), "hash-object", "-w", "--no-filters", "--stdin")
	return Blob{content.Mode, strings.TrimSpace(id)}, err
}

// set puts blobs into the index, by their paths from the root. A zero blob removes its path.
func (r runner) set(ctx context.Context, blobs map[string]Blob) error {
	var entries, removed []string
	for path, blob := range blobs {
		if blob.ID == "" {
			removed = append(removed, path)
		} else {
			entries = append(entries, fmt.Sprintf("%s %s\t%s", blob.Mode, blob.ID, path))
		}
	}
	var err error
	if len(removed) > 0 {
		_, err = r.fields(ctx, removed, "update-index", "--force-remove", "-z", "--stdin")
	}
	if len(entries) > 0 && err == nil {
		_, err = r.fields(ctx, entries, "update-index", "-z", "--index-info")
	}
	return err
}

// How long a commit waits for another git, such as an editor's, to let go of the index.
const (
	lockWaitBefore = time.Second
	lockWaitAfter  = 10 * time.Second
)

func (c Committer) awaitIndex(ctx context.Context, wait time.Duration) error {
	lock := c.repo.index + ".lock"
	for deadline := time.Now().Add(wait); ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Lstat(lock); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if time.Now().After(deadline) {
			return refusal.Coded(refusal.ErrConflict, "git-locked", "another git process holds the index; if none is running, remove %s", lock)
		}
	}
	return context.Cause(ctx)
}

// updateIndex gives the user's index the committed files, and keeps all else that is staged.
func (c Committer) updateIndex(ctx context.Context, commit Commit, index privateIndex, committed []Difference) error {
	if len(commit.Staged) == 0 && c.replaceIndex(index) {
		return nil
	}
	blobs := map[string]Blob{}
	for _, d := range committed {
		blobs[d.Path] = d.To
	}
	for _, file := range commit.Files {
		if file.Staged == nil {
			continue
		}
		blob, err := c.git.store(ctx, c.withHookEdits(ctx, file, blobs[file.Path]))
		if err != nil {
			return err
		}
		blobs[file.Path] = blob
	}
	if err := c.awaitIndex(ctx, lockWaitAfter); err != nil {
		return err
	}
	if err := c.git.set(ctx, blobs); err != nil {
		return err
	}
	_, _ = c.git.output(ctx, nil, "update-index", "-q", "--refresh") // it only spares the next reader some work
	return nil
}

// replaceIndex makes the private index the user's, under git's own lock, unless that has changed since it was copied.
func (c Committer) replaceIndex(index privateIndex) bool {
	lock, err := os.OpenFile(c.repo.index+".lock", os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return false
	}
	_ = lock.Close() // it is empty
	defer func() { _ = os.Remove(lock.Name()) }()
	return c.repo.IndexStamp() == index.copied && os.Rename(index.path, c.repo.index) == nil
}
