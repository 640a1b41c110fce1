package kernel

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// storeDelay is how long a page has to save a run's outputs before they are stored here instead.
const storeDelay = 3 * time.Second

// store is the folder of outputs that no page has saved, with one file for each notebook.
type store struct {
	dir string
}

type storedRuns struct {
	Version int `json:"version"`
	Location
	Runs []storedRun `json:"runs"`
}

type storedRun struct {
	Run
	Ended time.Time `json:"ended"`
}

func (s store) file(at Location) string {
	digest := sha256.Sum256([]byte(at.Path))
	return filepath.Join(s.dir, hex.EncodeToString(digest[:16])+".json")
}

func (s store) has(at Location) bool {
	_, err := os.Stat(s.file(at))
	return err == nil
}

func (s store) write(at Location, runs []storedRun) error {
	if len(runs) > 0 {
		return jsonfile.Write(s.file(at), storedRuns{Version: 1, Location: at, Runs: runs})
	}
	if err := os.Remove(s.file(at)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// locations leaves out a notebook whose file is gone. Its outputs stay, since git may bring it back.
func (s store) locations() (found []Location) {
	entries, _ := os.ReadDir(s.dir) // a missing folder holds nothing
	for _, entry := range entries {
		var at Location
		if jsonfile.Read(filepath.Join(s.dir, entry.Name()), &at) != nil {
			continue
		}
		if _, err := os.Stat(at.Path); err == nil {
			found = append(found, at)
		}
	}
	return found
}

// storeSoon needs the lock.
func (n *Notebook) storeSoon() {
	if n.storeTimer != nil || n.manager.ctx.Err() != nil {
		return
	}
	n.storeTimer = time.AfterFunc(storeDelay, func() {
		if n.storeUnsaved() {
			n.manager.config.OnUnsaved(n.location())
		}
	})
}

// storeUnsaved makes the store hold the runs that are over and not saved, and reports whether there are any.
func (n *Notebook) storeUnsaved() bool {
	n.storing.Lock()
	defer n.storing.Unlock()
	n.mu.Lock()
	if n.storeTimer != nil {
		n.storeTimer.Stop()
		n.storeTimer = nil
	}
	at, runs := n.at, []storedRun{}
	for _, r := range n.log.runs {
		if r.unsaved() {
			runs = append(runs, storedRun{r.since(0), r.editedAt})
		}
	}
	n.mu.Unlock()
	err := n.manager.store.write(at, runs)
	if err != nil {
		slog.Warn("cannot store a notebook's outputs", "error", err)
	}
	n.storeFailed.Store(err != nil)
	return len(runs) > 0
}

func (n *Notebook) restoreUnsaved() {
	var stored storedRuns
	if jsonfile.Read(n.manager.store.file(n.location()), &stored) != nil {
		return // there are none, as a rule
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, described := range stored.Runs {
		r := &run{Cell: described.Cell, status: described.Status, count: described.Count, nextInput: described.NextInput, editedAt: described.Ended}
		for _, encoded := range described.Outputs {
			if o, err := parseOutput(gjson.GetBytes(encoded, "output_type").Str, encoded); err == nil {
				o.revision = n.log.revision + 1 // the one that the run is about to get
				r.outputs.push(o)
			}
		}
		n.log.add(r)
	}
}
