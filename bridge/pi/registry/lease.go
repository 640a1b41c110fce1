package registry

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/sharedfile"
)

// Kinds of holder.
const (
	Terminal = "terminal"
	Worker   = "worker"
)

// Lease names the one Pi process that may write a session.
type Lease struct {
	Process
	SessionID string `json:"sessionId"`
	Directory string `json:"directory"`
	Kind      string `json:"kind"`
	Sidecar   int    `json:"sidecar"`
	Busy      bool   `json:"busy"`
	Created   int64  `json:"created"` // of the session, which may have no file yet
}

// NamesPi reports whether the lease is a Pi's. A sidecar takes one in its own name while it starts a worker or deletes the session.
func (l Lease) NamesPi() bool { return l.PID != 0 && (l.Kind != Worker || l.PID != l.Sidecar) }

// HeldError says who has a session.
type HeldError struct{ Lease }

func (e *HeldError) Error() string {
	holder := "open in another Pi terminal"
	switch {
	case e.Kind == Worker && e.Busy:
		holder = "running in an Easel worker"
	case e.Kind == Worker:
		holder = "held by an Easel worker"
	}
	return fmt.Sprintf("this session is %s (pid %d, in %s), and only one Pi may write it", holder, e.PID, e.Directory)
}

// Claim writes a lease, unless a live process holds the session that is neither the lease's own
// nor the caller, which may stand in for a worker that it is about to start.
func (r Registry) Claim(lease Lease) error {
	if uuid.Validate(lease.SessionID) != nil {
		return fmt.Errorf("%q is not a session id", lease.SessionID)
	}
	return r.locked(func() error {
		if held, ok := r.Lease(lease.SessionID); ok && held.PID != lease.PID && held.PID != os.Getpid() {
			return &HeldError{held}
		}
		return jsonfile.Write(r.leasePath(lease.SessionID), lease)
	})
}

// Release ends a lease, unless another live process has it by now.
func (r Registry) Release(sessionID string, pid int) error {
	return r.locked(func() error {
		if held, ok := r.Lease(sessionID); ok && held.PID != pid {
			return nil
		}
		return os.RemoveAll(r.leasePath(sessionID))
	})
}

// Lease finds who holds a session.
func (r Registry) Lease(sessionID string) (Lease, bool) {
	if uuid.Validate(sessionID) != nil {
		return Lease{}, false
	}
	return read[Lease](r.leasePath(sessionID))
}

// Leases lists the held sessions by id.
func (r Registry) Leases() map[string]Lease {
	live, _ := readAll[Lease](r.Path("leases"))
	byID := make(map[string]Lease, len(live))
	for _, lease := range live {
		byID[lease.SessionID] = lease
	}
	return byID
}

// SweepLeases removes the leases of processes that have ended.
func (r Registry) SweepLeases() error {
	return r.locked(func() error {
		_, stale := readAll[Lease](r.Path("leases"))
		for _, path := range stale {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
		return nil
	})
}

// lockTimeout is far longer than any sidecar holds the lock, unless it has been suspended.
const lockTimeout = 3 * time.Second

func (r Registry) locked(edit func() error) error {
	unlock, err := sharedfile.Lock(context.Background(), r.Path("leases.lock"), lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	return edit()
}

func (r Registry) leasePath(sessionID string) string { return r.Path("leases", sessionID+".json") }
