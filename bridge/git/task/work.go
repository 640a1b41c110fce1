package task

import (
	"context"
	"errors"
	"log/slog"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/pi-easel/pi-easel/bridge/changes"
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

// Meter saves the state of one task's files, and counts its [Work].
type Meter struct {
	folder  folder
	record  *recordFile
	changes *changes.Store
	life    *lifetime

	// requests counts the calls of MeasureSoon that no measurement has served yet.
	requests atomic.Int32
}

// Measure saves the task's state and counts its work now.
func (m *Meter) Measure(ctx context.Context) error {
	return m.record.locked(ctx, func(ctx context.Context, r *record) error {
		_, err := m.measure(ctx, r)
		return err
	})
}

// MeasureSoon is for whoever has changed the task's files, or its undo log. Calls that overlap share a measurement.
func (m *Meter) MeasureSoon() {
	if m.requests.Add(1) > 1 {
		return
	}
	release := m.record.holdBusy()
	m.life.start(func() {
		defer release()
		for served := m.requests.Load(); served > 0; served = m.requests.Add(-served) {
			if err := m.Measure(m.life.ctx); err != nil && !m.life.hasEnded() && !errors.Is(err, ErrNotFound) {
				slog.Warn("cannot save a task's state", "task", m.folder.id, "error", err)
			}
		}
	})
}

// openCheckout is a checkout whose working tree is there. Without the task's folder, only the first is open, and only for its objects.
type openCheckout struct {
	git.Worktree
	*checkout
	// base has the undone steps taken out.
	base string
}

// measure is look, and then keep.
func (m *Meter) measure(ctx context.Context, r *record) ([]openCheckout, error) {
	open, err := m.look(ctx, r)
	if err != nil {
		return nil, err
	}
	return open, m.keep(ctx, r, open)
}

// look gives each checkout its present state. It stores nothing but objects.
func (m *Meter) look(ctx context.Context, r *record) (open []openCheckout, err error) {
	if m.folder.hasFolder(*r) {
		open, err = m.folder.snapshot(ctx, r)
	} else {
		open = []openCheckout{{checkout: &r.Checkouts[0]}}
		open[0].Objects, err = m.folder.objects()
	}
	if err != nil {
		return nil, err
	}
	undone := m.changes.UndoneTransfers(m.folder.id)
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
func (m *Meter) keep(ctx context.Context, r *record, open []openCheckout) error {
	for _, c := range open {
		if err := m.folder.save(ctx, c.Objects, *c.checkout); err != nil {
			return err
		}
	}
	return m.count(ctx, r, open)
}

// count works out the task's work, and writes the record.
func (m *Meter) count(ctx context.Context, r *record, open []openCheckout) error {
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
	return m.record.write(r)
}
