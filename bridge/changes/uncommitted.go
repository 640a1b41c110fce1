package changes

import (
	"context"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/worktree"
)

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
func (s Session) Head(ctx context.Context) Head {
	repo := s.store.reviews.repo(ctx, s.folder)
	if repo == nil {
		return Head{GitFails: InRepository(string(s.folder))}
	}
	head := repo.Head(ctx)
	return Head{InRepository: true, Branch: head.Branch, Commit: head.Commit}
}

// Uncommitted returns all in the session's folder that differs from HEAD, whoever changed it.
func (s Session) Uncommitted(ctx context.Context) (Review, error) {
	contents := s.contentsOf(nil)
	changes, unlisted, err := s.uncommitted(ctx, contents, "")
	review := Review{Files: []File{}, Others: []Other{}, CoversCommands: true, Unlisted: unlisted}
	for _, change := range contents.Describe(changes) {
		review.Files = append(review.Files, describeFile(contents, change))
	}
	return review, err
}

// CountUncommitted is the number of files in a folder that differ from HEAD. Outside a repository there are none.
func (s *Store) CountUncommitted(ctx context.Context, directory string) (int, error) {
	folder := s.Session("", directory, Branch{})
	if !folder.Head(ctx).InRepository {
		return 0, nil
	}
	contents := folder.contentsOf(nil)
	changes, unlisted, err := folder.uncommitted(ctx, contents, "")
	return len(contents.Describe(changes)) + unlisted, err
}

// UncommittedContent is [Session.Content] for one side of a file of [Session.Uncommitted].
func (s Session) UncommittedContent(ctx context.Context, file, revision, decode string) ([]byte, error) {
	contents := s.contentsOf(nil)
	if _, _, err := s.uncommitted(ctx, contents, file); err != nil {
		return nil, err
	}
	return s.read(contents, revision, decode)
}

func (s Session) uncommitted(ctx context.Context, contents *checkpoint.Contents, only string) ([]checkpoint.Change, int, error) {
	tree, err := worktree.Open(ctx, s.folder, contents)
	if err != nil {
		return nil, 0, err
	}
	return tree.Uncommitted(ctx, only)
}
