package session

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

// Pi is a connected Pi process.
type Pi struct {
	Conn    *rpc.Conn
	Process registry.Process
	Mode    string       // Pi's own: tui, rpc, json or print
	Worker  *pool.Worker // nil for a terminal
	// OnHold, which may be nil, is called on the loop of a session that this Pi has become the holder of.
	OnHold func(*Binding, events.Publisher)
	// IsOutdated reports whether packages or trust have changed since this Pi loaded its resources.
	IsOutdated func() bool

	shellConfirmed atomic.Bool // the user has agreed that a "!command" bypasses other extensions
}

// Lease is the lease with which this Pi would hold a session.
func (pi *Pi) Lease(sessionID, directory string, created int64) registry.Lease {
	kind := registry.Terminal
	if pi.Worker != nil {
		kind = registry.Worker
	}
	return registry.Lease{
		Process: pi.Process, SessionID: sessionID, Directory: directory, Kind: kind, Sidecar: os.Getpid(), Created: created,
	}
}

// hasEditor reports whether Pi has an editor, to which it can move its queue.
func (pi *Pi) hasEditor() bool { return pi.Mode == "tui" }

// piClient makes requests of a Pi about the session that it has open. Its methods wait, so they are not for the session's loop.
type piClient struct {
	*Pi
	ctx       context.Context // ends when the sidecar does
	target    rpc.Target
	directory string
	created   int64
	state     actor.State[bindingState]
}

var errPiLeft = refusal.Coded(refusal.ErrConflict, "pi-left", "Pi left this session before it had finished")

// refusedForPi returns a coded error that clients get with the same status as a refusal of Pi's own.
func refusedForPi(code, message string) error {
	return refusal.Coded(refusal.ErrConflict, code, "%w", &rpc.Error{Message: message})
}

func (pi *piClient) call(ctx context.Context, method string, params, result any) error {
	err := pi.Conn.Call(ctx, method, params, result)
	if errors.Is(err, rpc.ErrClosed) {
		return errPiLeft
	}
	return err
}

// await waits until done reports true. It fails if Pi leaves the session first.
func (pi *piClient) await(ctx context.Context, done func(*bindingState) bool) error {
	succeeded, err := actor.Await(ctx, pi.state, func(b *bindingState) (bool, bool) {
		succeeded := done(b)
		return succeeded, succeeded || b.ended
	})
	if err == nil && !succeeded {
		return errPiLeft
	}
	return err
}

func (pi *piClient) mustBeIdle() error {
	if actor.Ask(pi.state, (*bindingState).working) {
		return refusal.Coded(refusal.ErrConflict, "session-running", "this session is running; wait for it, or stop it first")
	}
	return nil
}

func (pi *piClient) catalog(ctx context.Context) (catalog rpc.Catalog, err error) {
	err = pi.call(ctx, rpc.ListCatalog, struct{}{}, &catalog)
	return catalog, err
}

func (pi *piClient) rename(ctx context.Context, title string) error {
	return pi.call(ctx, rpc.SessionRename, rpc.RenameParams{Target: pi.target, Name: title}, nil)
}

func (pi *piClient) navigate(ctx context.Context, move rpc.NavigateParams) error {
	move.Target = pi.target
	return pi.call(ctx, rpc.SessionNavigate, move, nil)
}

// warn tells the user, both in the page and at the terminal.
func (pi *piClient) warn(code events.Code, details ...any) {
	pi.state.Do(func(b *bindingState) { b.events.Notice(events.Warning, code, details...) })
	if pi.Worker != nil {
		return
	}
	if err := pi.call(pi.ctx, rpc.SessionWarn, rpc.WarnParams{Target: pi.target, Message: code.English(details...)}, nil); err != nil {
		slog.Debug("cannot warn at the terminal", "session", pi.target.SessionID, "error", err)
	}
}

// isStale reports whether a Pi without Easel, which knows nothing of leases, has appended to the file since this Pi read it.
func (pi *piClient) isStale() bool {
	return actor.Ask(pi.state, func(b *bindingState) bool { return !b.pi.Busy && b.file.goesPast(b.pi.LastID) })
}

// reopenIfStale has Pi read a stale session again, so that its next entry does not branch the file.
func (pi *piClient) reopenIfStale(ctx context.Context) error {
	if !pi.isStale() {
		return nil
	}
	err := pi.call(ctx, rpc.SessionSync, pi.target, nil) // the entries may be Pi's own, and not reported yet
	if err != nil || !pi.isStale() {
		return err
	}
	view, err := pi.view()
	if err != nil {
		return err
	}
	if err := pi.call(ctx, rpc.SessionReopen, pi.target, nil); err != nil {
		return err
	}
	if _, extends, _ := view.transcript.Since(view.leaf, view.transcript.Last()); extends {
		pi.state.Do(func(b *bindingState) { b.events.Notice(events.Info, events.SessionReopened) })
	} else {
		pi.warn(events.SessionBranched)
	}
	return nil
}

// fetchEntries has Pi send the entries of a session that has lost its file.
func (pi *piClient) fetchEntries() {
	if err := pi.call(pi.ctx, rpc.SessionEntries, pi.target, nil); err != nil {
		slog.Warn("cannot get the entries of a session that has lost its file", "session", pi.target.SessionID, "error", err)
	}
	pi.state.Do(func(b *bindingState) {
		b.file.fetching = false
		b.file.recover()
		b.events.Publish(&events.TranscriptReset{})
	})
}

// view is the session as this Pi has it.
func (pi *piClient) view() (view View, err error) {
	pi.state.Do(func(b *bindingState) {
		b.checkFile()
		view = View{EventID: b.services.Feed.LastID(), leaf: b.pi.LeafID, running: b.pi.Busy}
		view.unstored, view.progress = b.reply.Unstored()
		view.unstored = append(view.unstored, b.shell.Unstored()...)
		view.transcript, err = b.file.transcript()
	})
	return view, err
}
