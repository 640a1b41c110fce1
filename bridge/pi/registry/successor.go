package registry

import (
	"io"
	"os"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// successorFormat is the version of the successor file.
const successorFormat = 1

// Successor is a process of another build that is about to replace the host.
type Successor struct {
	Process
	Format int   `json:"format"`
	Build  Build `json:"build"`
	// Waiting is set once it has found the host busy.
	Waiting bool `json:"waiting"`
}

// LockSuccessor makes the caller the only successor, until it closes the lock or ends.
func (r Registry) LockSuccessor() (lock io.Closer, locked bool, err error) {
	return r.tryLock("successor.lock")
}

// AnnounceSuccessor writes the successor file. The caller holds the lock.
func (r Registry) AnnounceSuccessor(s Successor) error {
	s.Format = successorFormat
	return jsonfile.Write(r.successorPath(), s)
}

// WithdrawSuccessor removes the successor file. The caller holds the lock.
func (r Registry) WithdrawSuccessor() error { return os.Remove(r.successorPath()) }

// Successor finds the running successor.
func (r Registry) Successor() (Successor, bool) { return read[Successor](r.successorPath()) }

func (r Registry) successorPath() string { return r.Path("successor.json") }
