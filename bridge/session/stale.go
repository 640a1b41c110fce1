package session

import (
	"context"
	"log/slog"

	"github.com/pi-easel/pi-easel/rpc"
)

// A Pi without Easel knows nothing of leases. If it appends to a session while ours is idle, ours
// reads the file again before the next prompt. If both write, the file has branched, and the user is told.

const branchedWarning = "Another Pi wrote to this session at the same time, so some turns are now on " +
	"another branch, where the model does not see them. The session's tree has them."

// stale reports whether another program has appended to the file since Pi read it.
func (b *Binding) stale() bool {
	if b.memory != nil || b.started.Busy {
		return false
	}
	t, err := b.transcript()
	return err == nil && t.Last() != b.started.LastID
}

// refresh has Pi read a stale session again, so that its next entry does not branch the file.
func (b *Binding) refresh(ctx context.Context) error {
	if !ask(b.session, b.stale) {
		return nil
	}
	if err := b.call(ctx, rpc.SessionSync, b.target, nil); err != nil || !ask(b.session, b.stale) {
		return err // the entries were Pi's own, not reported yet
	}
	view, err := b.View()
	if err != nil {
		return err
	}
	if err := b.call(ctx, rpc.SessionReopen, b.target, nil); err != nil {
		return err
	}
	if _, extends, _ := view.transcript.Since(view.leaf, view.transcript.Last()); extends {
		b.events.CodedNotice("info", "session-reopened", "Another Pi added to this session, so it was opened again.")
	} else {
		b.warn(ctx, branchedWarning)
	}
	return nil
}

// noticeBranch warns if Pi's entries since the one that it knew last have passed over another program's.
func (b *Binding) noticeBranch(lastID string) {
	if t, err := b.transcript(); err == nil && t.PassesOver(lastID, b.started.LastID) {
		background(func() { b.warn(b.session.ctx, branchedWarning) })
	}
}

// warn tells the user, both in the page and at the terminal.
func (b *Binding) warn(ctx context.Context, message string) {
	b.events.Notice("warning", message)
	if b.pi.Worker != nil {
		return
	}
	if err := b.call(ctx, rpc.SessionWarn, rpc.WarnParams{Target: b.target, Message: message}, nil); err != nil {
		slog.Debug("cannot warn at the terminal", "session", b.session.id, "error", err)
	}
}
