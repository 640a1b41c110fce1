package changes

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/worktree"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// WorkDir is the folder that a session works in, whoever has changed its files.
type WorkDir struct {
	folder disk.Folder
	// encodings has those that the user has chosen, by path.
	encodings map[string]string
	// repos has the open repository of each folder.
	repos *sync.Map
}

func (s *Store) workDir(directory string) WorkDir {
	folder := disk.NewFolder(directory)
	return WorkDir{folder, s.encodings.Chosen(string(folder)), &s.repos}
}

// Head is what is checked out in a session's folder.
type Head struct {
	InRepository bool `json:"inRepository"`
	// GitFails says that there is a repository which git cannot read, as when git is missing. The refusal of a commit or a task says why.
	GitFails bool `json:"gitFails,omitempty"`
	// Branch is absent if HEAD is detached, and Commit if there is none yet.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// Head runs git only if HEAD may have moved.
func (w WorkDir) Head(ctx context.Context) Head {
	repo := w.repo(ctx)
	if repo == nil {
		return Head{GitFails: InRepository(string(w.folder))}
	}
	head := repo.Head(ctx)
	return Head{InRepository: true, Branch: head.Branch, Commit: head.Commit}
}

// Uncommitted returns all in the session's folder that differs from HEAD, whoever changed it.
func (w WorkDir) Uncommitted(ctx context.Context) (Review, error) {
	contents := w.contentsOf(nil)
	changes, unlisted, err := w.uncommitted(ctx, contents, "")
	review := Review{Files: []File{}, Others: []Other{}, CoversCommands: true, Unlisted: unlisted}
	for _, change := range contents.Describe(changes) {
		review.Files = append(review.Files, describeFile(contents, change))
	}
	return review, err
}

// CountUncommitted is the number of files in a folder that differ from HEAD. Outside a repository there are none.
func (s *Store) CountUncommitted(ctx context.Context, directory string) (int, error) {
	dir := s.workDir(directory)
	if !dir.Head(ctx).InRepository {
		return 0, nil
	}
	contents := dir.contentsOf(nil)
	changes, unlisted, err := dir.uncommitted(ctx, contents, "")
	return len(contents.Describe(changes)) + unlisted, err
}

// UncommittedContent is [Reviews.Content] for one side of a file of [WorkDir.Uncommitted].
func (w WorkDir) UncommittedContent(ctx context.Context, file, revision, decode string) ([]byte, error) {
	contents := w.contentsOf(nil)
	if _, _, err := w.uncommitted(ctx, contents, file); err != nil {
		return nil, err
	}
	return w.content(contents, revision, decode)
}

func (w WorkDir) uncommitted(ctx context.Context, contents *checkpoint.Contents, only string) ([]checkpoint.Change, int, error) {
	tree, err := worktree.Open(ctx, w.folder, contents)
	if err != nil {
		return nil, 0, err
	}
	return tree.Uncommitted(ctx, only)
}

func (w WorkDir) exists() bool { return w.folder.Lstat(".").IsDir() }

func (w WorkDir) repositoryRoot() string {
	root, _ := git.Root(string(w.folder)) // without one, planning fails
	return root
}

// ignoredAmong takes the names of some files by their absolute paths, and gives the paths of those that are ignored.
func (w WorkDir) ignoredAmong(ctx context.Context, names map[string]string) map[string]bool {
	repo, paths := w.repo(ctx), map[string]bool{}
	if repo == nil {
		for path, name := range names {
			paths[path] = snapshot.IgnoredWithoutGit(w.folder, name)
		}
		return paths
	}
	ignored, err := repo.Ignored(ctx, slices.Collect(maps.Values(names)))
	for path, name := range names {
		paths[path] = ignored[name] || err != nil
	}
	return paths
}

// contentsOf opens the content of some records. Close it after use.
func (w WorkDir) contentsOf(records []checkpoint.Record) *checkpoint.Contents {
	contents := checkpoint.NewContents(w.encodings)
	for _, record := range records {
		contents.Include(record)
	}
	return contents
}

func (w WorkDir) content(contents *checkpoint.Contents, revision, path string) (data []byte, err error) {
	data, ok := contents.Read(revision)
	if !ok {
		return nil, refusal.New(refusal.ErrNotFound, "content %.80q not found", revision)
	}
	if path != "" {
		data, _, err = documents.Decode(w.encodings[path], data)
	}
	return data, err
}

// repo is nil for a folder that git does not know.
func (w WorkDir) repo(ctx context.Context) *git.Repo {
	if !InRepository(string(w.folder)) {
		return nil
	}
	repo, known := w.repos.Load(w.folder)
	if !known {
		opened, err := git.Open(ctx, string(w.folder))
		if err != nil {
			return nil
		}
		repo, _ = w.repos.LoadOrStore(w.folder, opened)
	}
	return repo.(*git.Repo)
}
