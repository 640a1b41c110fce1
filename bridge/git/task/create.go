package task

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Create makes a task from a project as it is now, and starts its set-up. It returns once the folder is complete.
// If it fails, it leaves nothing behind.
func (s *Store) Create(ctx context.Context, id, project string, label Label) (*Task, error) {
	source, from, err := s.openProject(ctx, project)
	if err != nil {
		return nil, err
	}
	state, _, err := source.Snapshot(ctx)
	if err != nil {
		return nil, explainFullDisk(err)
	}
	state.Branch = "" // that stays the user's
	t := s.add(id, from)
	label.Created = time.Now().UnixMilli()
	defer t.maker.preparing.add()()
	err = t.record.write(&record{Label: label, origin: from, Folder: checkingOut, Checkouts: []checkout{{Path: ".", State: state, Base: state.Files}}})
	if err == nil {
		err = t.record.locked(ctx, t.prepare)
	}
	if err != nil {
		return nil, errors.Join(explainFullDisk(err), t.remove(context.WithoutCancel(ctx)))
	}
	return t, nil
}

// openProject refuses, with the reason, a folder that no task can be made from.
func (s *Store) openProject(ctx context.Context, project string) (git.Worktree, origin, error) {
	if _, isUnderGit := git.Root(project); !isUnderGit {
		return git.Worktree{}, origin{}, refusal.Coded(refusal.ErrConflict, "task-needs-git", "a task needs a git repository, and %s is in none", project)
	}
	source, err := git.OpenWorktree(ctx, project, s.config.Env(project))
	if err != nil {
		return git.Worktree{}, origin{}, err
	}
	subfolder, err := filepath.Rel(source.Root(), project)
	switch {
	case err != nil || !filepath.IsLocal(subfolder):
		err = fmt.Errorf("git takes %s for the top of the working tree, and %s is not in it", source.Root(), project)
	case source.Repo.Head(ctx).Commit == "":
		err = git.ErrNoCommit
	case isWithin(s.dir(), source.Root()):
		err = refusal.Coded(refusal.ErrConflict, "task-inside-project", "a task would lie inside this repository, since Pi's own folder does")
	case subfolder != ".":
		err = refuseIgnored(ctx, source, filepath.ToSlash(subfolder))
	}
	return source.ReadOnly(), origin{source.Root(), subfolder, source.Location()}, err
}

func refuseIgnored(ctx context.Context, source git.Worktree, folder string) error {
	ignored, err := source.Repo.Ignored(ctx, []string{folder})
	if ignored[folder] {
		return refusal.Coded(refusal.ErrConflict, "task-ignored-folder", "git ignores %s, so a task would have none of its files", folder)
	}
	return err
}
