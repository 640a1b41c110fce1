// Package worktree compares a folder's files with the commit that is checked out. It lists all that is uncommitted,
// and it parts one session's changes from the rest.
package worktree

import (
	"context"
	"io/fs"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
)

// Tree is a folder under git at about one moment. It is for one goroutine.
type Tree struct {
	Repo   *git.Repo
	Head   git.Head
	Staged map[string]git.Difference

	view     *disk.View
	contents *checkpoint.Contents
	// blobs has the versions that have been read from git, by their ids and modes.
	blobs map[git.Blob]*checkpoint.Version
}

// Open keeps in contents all that the tree reads.
func Open(ctx context.Context, folder disk.Folder, contents *checkpoint.Contents) (*Tree, error) {
	repo, err := git.Open(ctx, string(folder))
	if err != nil {
		return nil, err
	}
	t := &Tree{Repo: repo, Head: repo.Head(ctx), view: disk.NewView(folder), contents: contents, blobs: map[git.Blob]*checkpoint.Version{}}
	t.Staged, err = repo.Staged(ctx, t.Head.Commit)
	return t, err
}

// Reread gives some files as they are on disk now.
func (t *Tree) Reread(names []string) map[string]*checkpoint.Version {
	t.view = disk.NewView(t.view.Folder)
	versions := map[string]*checkpoint.Version{}
	for _, name := range names {
		versions[name] = t.onDisk(name)
	}
	return versions
}

// onDisk takes a folder for no file.
func (t *Tree) onDisk(name string) *checkpoint.Version {
	stat := t.view.Stat(name)
	if !stat.IsFile() {
		return nil
	}
	if data, ok := t.view.Read(name, stat, checkpoint.MaxFileBytes); ok {
		return t.contents.Add(stat.Mode, data)
	}
	return checkpoint.NewVersion(stat, "")
}

// load reads blobs for [Tree.inGit].
func (t *Tree) load(ctx context.Context, blobs []git.Blob) error {
	var ids []string
	var wanted []git.Blob
	for _, blob := range blobs {
		if blob.ID != "" && blob.Mode != git.Submodule {
			ids, wanted = append(ids, blob.ID), append(wanted, blob)
		}
	}
	return t.Repo.ReadBlobs(ctx, ids, checkpoint.MaxFileBytes, func(index int, data []byte) {
		t.blobs[wanted[index]] = t.contents.Add(fileMode(wanted[index].Mode), data)
	})
}

// inGit gives a version without content for a blob that has not been loaded.
func (t *Tree) inGit(blob git.Blob) *checkpoint.Version {
	if version := t.blobs[blob]; version != nil || blob.ID == "" {
		return version
	}
	return &checkpoint.Version{Mode: fileMode(blob.Mode)}
}

// asBlob is a version as git would store it in place of another. It reports false if that takes a filter.
func (t *Tree) asBlob(version, previous *checkpoint.Version, conversion git.Conversion) (*checkpoint.Version, bool) {
	if version == nil {
		return nil, true
	}
	stored := *version
	stored.Mode = fileMode(gitMode(version.Mode))
	data, isRead := t.contents.Read(version.Revision)
	if conversion == git.AsItIs || !version.IsRegular() || !isRead {
		return &stored, conversion != git.Filtered
	}
	data, known := conversion.Apply(data, t.data(previous))
	return t.contents.Add(stored.Mode, data), known
}

// data is nil for a version whose content cannot be had.
func (t *Tree) data(version *checkpoint.Version) []byte {
	if version == nil {
		return nil
	}
	data, _ := t.contents.Read(version.Revision)
	return data
}

// sameContent ignores permissions. Content that is not known is the same as no other.
func sameContent(a, b *checkpoint.Version) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Revision != "" && a.Revision == b.Revision && a.Mode.Type() == b.Mode.Type()
}

func gitMode(mode fs.FileMode) string {
	switch {
	case mode == fs.ModeSymlink:
		return git.Link
	case mode&0o100 != 0:
		return git.Executable
	}
	return git.Regular
}

func fileMode(gitMode string) fs.FileMode {
	switch gitMode {
	case git.Link:
		return fs.ModeSymlink
	case git.Executable:
		return 0o755
	}
	return 0o644
}
