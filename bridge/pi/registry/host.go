package registry

import (
	"io"
	"os"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// hostFormat is the version of the host file.
const hostFormat = 1

// Host is the sidecar that serves all the user's terminals. Its URL and Token are empty until it
// has opened its port.
type Host struct {
	Instance
	Format int `json:"format"`
	// Build is empty in the file of release 0.1.0.
	Build Build `json:"build"`
	// Socket is where relays and commands connect: a path, or a named pipe on Windows.
	Socket string `json:"socket"`
}

// LockHost makes the caller the host, until it closes the lock or ends. It reports false if
// another process is the host.
func (r Registry) LockHost() (lock io.Closer, locked bool, err error) { return r.tryLock("host.lock") }

func (r Registry) tryLock(name string) (lock io.Closer, locked bool, err error) {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return nil, false, err
	}
	file := flock.New(r.Path(name))
	locked, err = file.TryLock()
	return file, locked, err
}

// AnnounceHost writes the host file. The caller holds the lock.
func (r Registry) AnnounceHost(h Host) error {
	h.Format = hostFormat
	return jsonfile.Write(r.hostPath(), h)
}

// WithdrawHost removes the host file. The caller holds the lock.
func (r Registry) WithdrawHost() error { return os.Remove(r.hostPath()) }

// Host finds the running host.
func (r Registry) Host() (Host, bool) { return read[Host](r.hostPath()) }

func (r Registry) hostPath() string { return r.Path("host.json") }
