package task

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"path"
	"path/filepath"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/git"
)

// Work is what a task has that its project lacks.
type Work struct {
	// Change counts what has not been brought back.
	Change git.Count `json:"change"`
	// Repositories are those that were made in the task. Their files cannot be brought back.
	Repositories []string `json:"repositories,omitempty"`
	// HasWork says that there is either.
	HasWork bool `json:"hasWork"`
	// BroughtBack is the latest time that its changes were, as an entry of the undo log.
	BroughtBack *LogEntry `json:"broughtBack,omitempty"`
}

// LogEntry is a step in the undo log of the task's first session.
type LogEntry struct {
	UndoID string `json:"undoID"`
	Undone bool   `json:"undone"`
}

// Measure saves the task's state and counts its work now.
func (t *Task) Measure(ctx context.Context) error {
	return t.locked(ctx, func(ctx context.Context, r *record) error {
		_, err := t.measure(ctx, r)
		return err
	})
}

// MeasureSoon is for whoever has changed the task's files, or its undo log. Calls that overlap share a measurement.
func (t *Task) MeasureSoon() {
	a, isFirst := &t.activity, false
	a.do(func() { isFirst, a.measuring = a.measuring == 0, min(a.measuring+1, 2) })
	if !isFirst {
		return
	}
	done := a.count(&a.steps)
	t.store.inBackground(func() {
		defer t.store.config.OnIdle()
		defer done()
		for again := true; again; {
			if err := t.Measure(t.store.ctx); err != nil && t.store.ctx.Err() == nil && !errors.Is(err, ErrNotFound) {
				slog.Warn("cannot save a task's state", "task", t.id, "error", err)
			}
			a.do(func() { a.measuring, again = a.measuring-1, a.measuring > 1 })
		}
	})
}

// DiskUse is the size of all the task's files in bytes, without what the project's repository stores for it.
func (t *Task) DiskUse() (bytes int64) {
	eachFile(t.file(""), func(_ string, info fs.FileInfo) { bytes += info.Size() })
	return bytes
}

// openCheckout is a checkout whose working tree is there. Without the task's folder, only the first is open, and only for its objects.
type openCheckout struct {
	git.Worktree
	*checkout
	// base has the undone steps taken out.
	base string
}

// measure is look, and then keep.
func (t *Task) measure(ctx context.Context, r *record) ([]openCheckout, error) {
	open, err := t.look(ctx, r)
	if err != nil {
		return nil, err
	}
	return open, t.keep(ctx, r, open)
}

// look gives each checkout its present state. It stores nothing but objects.
func (t *Task) look(ctx context.Context, r *record) (open []openCheckout, err error) {
	if t.hasFolder(*r) {
		open, err = t.folder.snapshot(ctx, r)
	} else {
		open = []openCheckout{{checkout: &r.Checkouts[0]}}
		open[0].Objects, err = t.folder.objects()
	}
	if err != nil {
		return nil, err
	}
	undone := t.store.config.Changes.UndoneTransfers(t.id)
	if r.Pending != nil {
		_, wasLogged := undone[r.Pending.UndoID]
		r.settle(wasLogged, wasLogged)
	}
	if last := r.Work.BroughtBack; last != nil {
		last.Undone = undone[last.UndoID]
	}
	for i := range open {
		if open[i].base, err = open[i].baseWithout(ctx, undone); err != nil {
			return nil, err
		}
	}
	return open, nil
}

func (f folder) snapshot(ctx context.Context, r *record) (open []openCheckout, err error) {
	var inner []string
	for i := range r.Checkouts {
		c := &r.Checkouts[i]
		if !exists(filepath.Join(f.worktree(), c.Path, ".git")) { // a repository inside has been removed
			continue
		}
		worktree, err := f.open(ctx, *c)
		if err != nil {
			return nil, err
		}
		// Git reads every file of the checkout's last second again until it may refresh the index. Later, its lock could
		// be in the way of the agent's own git.
		if worktree.Repo.IndexStamp() != r.FirstIndex {
			worktree = worktree.ReadOnly()
		}
		state, untracked, err := worktree.Snapshot(ctx)
		if err != nil {
			return nil, err
		}
		c.State = state
		differences, err := worktree.Differences(ctx, c.Base, c.State.Files)
		if err != nil {
			return nil, err
		}
		for _, d := range differences {
			if d.To.Mode == git.Submodule {
				untracked = append(untracked, d.Path)
			}
		}
		for _, name := range untracked {
			inner = append(inner, path.Join(c.Path, name))
		}
		open = append(open, openCheckout{Worktree: worktree, checkout: c})
	}
	if f.added().HasModules() {
		submodules, err := open[0].Submodules(ctx, open[0].State.Files)
		if err != nil {
			return nil, err
		}
		inner = append(inner, submodules...)
	}
	// One that has been committed and passed over by a transfer shows in no difference any more.
	r.Work.Repositories = slices.DeleteFunc(union(inner, r.Work.Repositories), func(at string) bool {
		return !exists(filepath.Join(f.worktree(), at, ".git")) || slices.ContainsFunc(r.Checkouts, func(c checkout) bool { return c.Path == at })
	})
	return open, nil
}

// baseWithout gives the files of each undone step the base that they had before it. That is safe even if the undo left
// some of them, since a merge passes over a change that both sides have.
func (c openCheckout) baseWithout(ctx context.Context, undone map[string]bool) (base string, err error) {
	base = c.Base
	for _, s := range slices.Backward(c.Steps) {
		if undone[s.UndoID] && err == nil {
			base, err = c.Revert(ctx, base, s.From, s.To)
		}
	}
	return base, err
}

// keep saves each checkout under the task's ref, and then counts the work.
func (t *Task) keep(ctx context.Context, r *record, open []openCheckout) error {
	for _, c := range open {
		if err := t.folder.save(ctx, c.Objects, *c.checkout); err != nil {
			return err
		}
	}
	return t.count(ctx, r, open)
}

// count works out the task's work, and writes the record.
func (t *Task) count(ctx context.Context, r *record, open []openCheckout) error {
	for _, c := range open {
		count, err := c.Count(ctx, c.base, c.State.Files)
		if err != nil {
			return err
		}
		c.Change = count
	}
	var change git.Count
	for _, c := range r.Checkouts {
		change = change.Plus(c.Change)
	}
	isUndone := r.Work.BroughtBack != nil && r.Work.BroughtBack.Undone
	r.Work.Change, r.Work.HasWork = change, change.Files > 0 || len(r.Work.Repositories) > 0 || isUndone
	return t.write(r)
}
