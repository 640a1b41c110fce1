package task

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Transfers merges changes between one task and its project.
type Transfers struct {
	folder   folder
	record   *recordFile
	maker    *folderMaker
	meter    *Meter
	briefing Briefing
	changes  *changes.Store
}

// Preview is what bringing a task back would do.
type Preview struct {
	changes.TransferPreview
	// Left has the ignored files and the new repositories that stay in the task, from the top of its worktree.
	Left []string `json:"left"`
}

// PreviewBringBack writes nothing in the project. It restores the task's folder if need be, without its set-up.
func (t Transfers) PreviewBringBack(ctx context.Context) (preview Preview, err error) {
	err = t.withFiles(ctx, func(ctx context.Context, r *record, open []openCheckout) error {
		if preview.TransferPreview, err = t.toProject(open).Preview(ctx); err != nil {
			return err
		}
		ignored, err := open[0].Ignored(ctx)
		preview.Left = append(t.folder.changedAmong(ignored, r), r.Work.Repositories...)
		return errors.Join(err, t.meter.keep(ctx, r, open))
	})
	return preview, err
}

// changedAmong picks the ignored files that were written in the task, and the ignored folders that only it has.
func (f folder) changedAmong(ignored []string, r *record) []string {
	changed := []string{}
	for _, name := range ignored {
		own, projects := filepath.Join(f.worktree(), name), filepath.Join(f.origin.Root, name)
		isFolder := strings.HasSuffix(name, "/")
		if !slices.Contains(r.SetupMade, strings.TrimSuffix(name, "/")) && (!exists(projects) || !isFolder && !haveSameContent(own, projects)) {
			changed = append(changed, name)
		}
	}
	return changed
}

// BringBack merges the task's work into the project's folder, as uncommitted changes. With any conflict it writes nothing.
// With a preview's digest, it writes only what that preview showed.
func (t Transfers) BringBack(ctx context.Context, expect string) (done changes.Transferred, err error) {
	err = t.withFiles(ctx, func(ctx context.Context, r *record, open []openCheckout) error {
		done, err = t.run(ctx, r, open, t.toProject(open), expect)
		return err
	})
	return done, err
}

// run stores what a transfer is about to do before that writes, so that no failure leaves the bases behind the files.
func (t Transfers) run(ctx context.Context, r *record, open []openCheckout, transfer changes.Transfer, expect string) (changes.Transferred, error) {
	undone := t.changes.UndoneTransfers(t.folder.id)
	for i, c := range open { // the steps that are undone by now become part of where it starts
		c.Steps = slices.DeleteFunc(c.Steps, func(s step) bool { return undone[s.UndoID] })
		c.Base, c.NextBase = c.base, transfer.Sources[i].Files
	}
	r.Pending = &pending{uuid.NewString(), transfer.Kind}
	if err := t.meter.keep(ctx, r, open); err != nil {
		return changes.Transferred{}, err
	}
	done, err := transfer.Run(ctx, r.Pending.UndoID, expect)
	if err != nil {
		return done, err
	}
	r.settle(transfer.Kind == changes.MergeProject || len(done.Conflicts) == 0, done.UndoID != "")
	for i := range open {
		open[i].base = open[i].Base
	}
	if err := t.meter.count(ctx, r, open); err != nil {
		slog.Warn("the next look at a task will find out what was merged", "task", t.folder.id, "error", err)
	}
	return done, nil
}

func (t Transfers) toProject(open []openCheckout) changes.Transfer {
	transfer := t.newTransfer(changes.BringBack, t.folder.worktree(), t.folder.origin.Root)
	for _, c := range open {
		transfer.Sources = append(transfer.Sources, changes.TransferSource{Path: c.Path, Git: c.Worktree, Base: c.base, Files: c.State.Files})
	}
	return transfer
}

func (t Transfers) newTransfer(kind changes.TransferKind, from, into string) changes.Transfer {
	return changes.Transfer{Store: t.changes, SessionID: t.folder.id, Kind: kind, From: from, Into: into, Subfolder: t.folder.origin.Subfolder}
}

// MergeProject merges what has changed in the project into the task, and marks the conflicts in the task's files.
// Its conflicts are all that keep the task from being brought back, also those that an earlier merge has left.
func (t Transfers) MergeProject(ctx context.Context) (done changes.Transferred, err error) {
	err = t.withFiles(ctx, func(ctx context.Context, r *record, open []openCheckout) error {
		transfer := t.newTransfer(changes.MergeProject, t.folder.origin.Root, t.folder.worktree())
		for _, c := range open {
			state, err := t.folder.importFromProject(ctx, c)
			if err != nil {
				return err
			}
			transfer.Sources = append(transfer.Sources, changes.TransferSource{Path: c.Path, Git: c.Worktree, Base: c.base, Files: state.Files})
		}
		if done, err = t.run(ctx, r, open, transfer, ""); err != nil {
			return err
		}
		if open, err = t.meter.measure(ctx, r); err != nil {
			return err
		}
		remaining, err := t.toProject(open).Preview(ctx)
		for _, conflict := range remaining.Conflicts {
			done.Conflicts = append(done.Conflicts, conflict.File)
		}
		slices.Sort(done.Conflicts)
		done.Conflicts = slices.Compact(done.Conflicts)
		return err
	})
	if err == nil && len(done.Conflicts) > 0 {
		t.briefing.add(mergeBriefing(t.folder.Project()))
	}
	return done, err
}

// importFromProject gives a checkout the objects of its counterpart in the project, as that is now.
func (f folder) importFromProject(ctx context.Context, c openCheckout) (git.State, error) {
	source, err := f.openInProject(ctx, c.Path)
	if err != nil {
		return git.State{}, err
	}
	state, _, err := source.Snapshot(ctx)
	if err != nil {
		return git.State{}, err
	}
	return state, c.Import(ctx, source, state)
}

// withFiles runs a step that needs both the task's files and the project's.
func (t Transfers) withFiles(ctx context.Context, step func(context.Context, *record, []openCheckout) error) error {
	return t.record.locked(ctx, func(ctx context.Context, r *record) error {
		if !exists(filepath.Join(t.folder.origin.Root, ".git")) {
			return refusal.Coded(refusal.ErrConflict, "project-missing", "the project is no longer at %s; commit the task's work instead", t.folder.Project())
		}
		if err := t.maker.ensure(ctx, r); err != nil {
			return err
		}
		open, err := t.meter.look(ctx, r)
		if err != nil {
			return err
		}
		return step(ctx, r, open)
	})
}
