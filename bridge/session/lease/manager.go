package lease

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
)

// Manager does what has to wait for a process: starting a worker, ending one, and taking a session
// over. It is safe for concurrent use, and is not for the session's loop.
type Manager struct {
	config Config
	state  actor.State[State]
}

func (m Manager) hasPi() bool { return actor.Ask(m.state, (*State).HasPi) }

// Prepare starts a worker if no Pi holds the session and a slot is free, and does not wait for it.
func (m Manager) Prepare() error {
	if m.hasPi() {
		return nil
	}
	stored, err := m.config.Describe()
	if err != nil || stored.Holder != nil || stored.ParentID != "" {
		return err
	}
	slot := m.config.Pool.TryReserve()
	if slot == nil {
		return nil
	}
	defer slot.Release()
	_, err = m.launch(slot, stored)
	return err
}

// FindOrStartPi returns once the session has a Pi that is ready. The worker is nil for a terminal.
func (m Manager) FindOrStartPi(ctx context.Context) (*pool.Worker, error) {
	for {
		var held bool
		var w *pool.Worker
		m.state.Do(func(s *State) { held, w = s.held, s.worker })
		switch {
		case w != nil && w.Stopping():
			if err := m.awaitExit(ctx, w); err != nil {
				return nil, err
			}
		case w != nil:
			return w, w.AwaitStart(ctx)
		case held:
			return nil, nil
		default:
			w, err := m.startWorker(ctx)
			if err != nil {
				return nil, err
			}
			if w != nil {
				return w, w.AwaitStart(ctx)
			}
		}
	}
}

// startWorker returns nil if the session has gained a Pi meanwhile.
func (m Manager) startWorker(ctx context.Context) (*pool.Worker, error) {
	// A worker that is still starting notices that it has lost its sidecar only once it is ready.
	m.awaitOrphan(ctx, registry.Worker, pool.StartTimeout)
	m.AwaitTerminal(ctx, reconnectTimeout)
	if m.hasPi() {
		return nil, nil
	}
	if err := m.MustBeFree(); err != nil { // before another session's worker is ended to make room
		return nil, err
	}
	slot, err := m.config.Pool.Reserve(ctx, func(otherID string) bool { return m.config.AskToMakeRoom(ctx, otherID) })
	if err != nil {
		return nil, err
	}
	defer slot.Release()
	stored, err := m.config.Describe()
	if err != nil {
		return nil, err
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return m.launch(slot, stored)
}

func (m Manager) launch(slot *pool.Slot, stored history.Summary) (w *pool.Worker, err error) {
	m.state.Do(func(s *State) { w, err = s.startWorker(slot, stored) })
	return w, err
}

// TerminalCommand is a line for the user's shell that opens the session, with one more variable.
func (m Manager) TerminalCommand(name, value string) (string, error) {
	stored, err := m.config.Describe()
	if err != nil {
		return "", err
	}
	return m.config.Pool.TerminalCommand(m.config.request(stored), name, value), nil
}

// MustBeFree refuses a session that does not exist, that is a subagent's, or that a Pi holds which is not connected here.
func (m Manager) MustBeFree() error {
	if lease, held := m.config.Registry.Lease(m.config.SessionID); held && !m.hasPi() {
		return refusal.New(refusal.ErrConflict, "%w", &registry.HeldError{Lease: lease})
	}
	stored, err := m.config.Describe()
	if stored.ParentID != "" { // its package writes the file, and takes no lease
		return refusal.Coded(refusal.ErrConflict, "subagent-session", "this is a subagent's session, which only its parent can continue")
	}
	return err
}

// EndWorker ends the session's worker, if it has one. It refuses if that is in use.
func (m Manager) EndWorker(ctx context.Context) error {
	w := actor.Ask(m.state, (*State).Worker)
	if w == nil {
		return nil
	}
	if stopping := w.StopIfUnused(); !stopping {
		return refusal.Coded(refusal.ErrConflict, "session-running", "this session is running; stop it first")
	}
	return m.awaitExit(ctx, w)
}

func (m Manager) awaitExit(ctx context.Context, w *pool.Worker) error {
	err := w.AwaitExit(ctx)
	if err == nil {
		m.state.Do(func(s *State) { s.forgetUnlessHolder(w) })
	}
	return err
}

// EndAnySidecarsWorker ends the worker that holds the session, whichever sidecar has started it, unless it is in use.
func (m Manager) EndAnySidecarsWorker(ctx context.Context) {
	id := m.config.SessionID
	lease, held := m.config.Registry.Lease(id)
	if !held || lease.Kind != registry.Worker {
		return
	}
	var refused error
	if lease.Sidecar == os.Getpid() {
		refused = m.EndWorker(ctx)
	} else if owner, running := m.config.Registry.Instance(lease.Sidecar); running {
		refused = m.config.AskToRelease(ctx, owner, id)
	}
	slog.Debug("asked a worker to leave", "session", id, "refused", refused)
	m.awaitOrphan(ctx, registry.Worker, orphanTimeout)
}

// Reserve takes the lease for a Pi that is about to switch to the session, after ending an idle worker.
// It does nothing if wanted reports false by then.
func (m Manager) Reserve(ctx context.Context, lease registry.Lease, wanted func() bool) error {
	m.EndAnySidecarsWorker(ctx)
	return actor.Ask(m.state, func(s *State) error {
		if !wanted() {
			return nil
		}
		return s.reserve(lease)
	})
}

const (
	// orphanTimeout is a little more than a worker is given to save and exit.
	orphanTimeout = 6 * time.Second
	// reconnectTimeout allows a terminal to start a new sidecar, or to finish quitting.
	reconnectTimeout = 3 * time.Second
	orphanPoll       = 20 * time.Millisecond
)

// AwaitOrphans waits while the session is held by a Pi that has lost its sidecar. Such a worker is
// only saving its reply, and such a terminal is about to connect again or to exit.
func (m Manager) AwaitOrphans(ctx context.Context) {
	m.awaitOrphan(ctx, registry.Worker, orphanTimeout)
	m.AwaitTerminal(ctx, reconnectTimeout)
}

// AwaitTerminal is AwaitOrphans for a terminal alone.
func (m Manager) AwaitTerminal(ctx context.Context, timeout time.Duration) {
	m.awaitOrphan(ctx, registry.Terminal, timeout)
}

func (m Manager) awaitOrphan(ctx context.Context, kind string, timeout time.Duration) {
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline) && m.isOrphaned(kind); {
		if !actor.Sleep(ctx, orphanPoll) {
			return
		}
	}
}

func (m Manager) isOrphaned(kind string) bool {
	lease, held := m.config.Registry.Lease(m.config.SessionID)
	if !held || lease.Kind != kind {
		return false
	}
	if lease.Sidecar == os.Getpid() {
		return !m.hasPi()
	}
	_, served := m.config.Registry.Instance(lease.Sidecar)
	return !served
}
