package documents

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
	"github.com/pi-easel/pi-easel/bridge/sharedfile"
)

const (
	// lockTimeout is far above the time that the largest write takes.
	lockTimeout    = 30 * time.Second
	journalVersion = 1
)

// A journal is the folder outside the projects where writers keep their lock, a record of each temporary file, and
// recovery copies.
type journal struct {
	dir string
}

// temporaryRecord is on disk for as long as its temporary file may be.
type temporaryRecord struct {
	Version   int    `json:"version"`
	Directory string `json:"project"`
	Temporary string `json:"temporary"` // relative to Directory
}

// lock waits for other writers and cleans up after crashed ones.
func (j journal) lock() (unlock func(), err error) {
	path := filepath.Join(j.dir, "lock")
	if unlock, err = sharedfile.Lock(context.Background(), path, lockTimeout); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another save has held %s for %v", path, lockTimeout)
	} else if err != nil {
		return nil, journalError(err)
	}
	// Only the lock's holder has a record, so any other was left by a crash.
	for _, path := range j.records() {
		if err := removeTemporary(path); err == nil || errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(path)
		}
	}
	return unlock, nil
}

func (j journal) records() (paths []string) {
	entries, _ := os.ReadDir(j.dir) // a missing folder holds nothing
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(j.dir, entry.Name()))
		}
	}
	return paths
}

// recordTemporary must come before the file is made, and forget after it has gone.
func (j journal) recordTemporary(directory, temporary string) (forget func(), err error) {
	data, err := json.Marshal(temporaryRecord{Version: journalVersion, Directory: directory, Temporary: temporary})
	if err != nil {
		return nil, err
	}
	path := filepath.Join(j.dir, rand.Text()+".json")
	if err := atomicfile.Write(path, data, atomicfile.Options{Perm: 0o600, Sync: true}); err != nil {
		return nil, journalError(err)
	}
	return func() { _ = os.Remove(path) }, nil
}

func removeTemporary(recordPath string) error {
	data, err := os.ReadFile(recordPath)
	if err != nil {
		return err
	}
	var record temporaryRecord
	if err := json.Unmarshal(data, &record); err != nil {
		return err
	}
	if record.Version != journalVersion {
		return fmt.Errorf("%s has version %d", recordPath, record.Version)
	}
	root, err := os.OpenRoot(record.Directory)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return root.Remove(record.Temporary)
}

// storeRecoveryCopy keeps data under the file's own name, in a folder of its own. After a crash it is left for the
// user, since nothing tells a half-written file from one that has been edited since.
func (j journal) storeRecoveryCopy(name string, data []byte) (path string, err error) {
	dir, err := os.MkdirTemp(j.dir, "recovery-"+time.Now().Format("20060102-150405-"))
	if err != nil {
		return "", journalError(err)
	}
	path = filepath.Join(dir, filepath.Base(name))
	if err := atomicfile.Write(path, data, atomicfile.Options{Perm: 0o600, Sync: true}); err != nil {
		_ = os.Remove(dir)
		return "", journalError(err)
	}
	return path, nil
}

// journalError does not wrap, so that trouble with the journal is not taken for a missing or forbidden project file.
func journalError(err error) error {
	return errors.New("cannot prepare a safe write: " + err.Error())
}
