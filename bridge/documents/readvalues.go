package documents

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

const (
	readValuesVersion = 1
	// maxReadDocuments is how many documents a session's agent is remembered to have read.
	maxReadDocuments = 100
)

// ReadValues keeps the value of each element of a document as a session's agent last saw it, so that any browser can
// refuse an edit of what the user has changed since.
type ReadValues struct {
	dir      string
	updating sync.Mutex
}

// Seen is what an agent has seen of one document.
type Seen struct {
	// Revision changes whenever the values do.
	Revision string `json:"revision"`
	// Values are by element id. They are absent if the caller has them already.
	Values map[string]string `json:"values,omitzero"`
}

// SeenUpdate is what a page has shown the agent since it last told the host.
type SeenUpdate struct {
	// Known is the revision that the page has.
	Known  string            `json:"known,omitempty"`
	Set    map[string]string `json:"set,omitempty"`
	Forget []string          `json:"forget,omitempty"`
	// Earlier are values from before the host kept any. They count only for elements of which it has none.
	Earlier map[string]string `json:"earlier,omitempty"`
}

type seenFile struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	Seen
}

// Dir is the folder that holds all of a session's values.
func (r *ReadValues) Dir(sessionID string) string { return filepath.Join(r.dir, sessionID) }

// Update applies an update to the values of a document, and returns the result.
func (r *ReadValues) Update(sessionID, path string, update SeenUpdate) (Seen, error) {
	r.updating.Lock()
	defer r.updating.Unlock()
	name := filepath.Join(r.Dir(sessionID), workspace.Revision([]byte(path))+".json")
	stored := seenFile{Version: readValuesVersion, Path: path, Seen: Seen{Values: map[string]string{}}}
	// A damaged file is replaced. That loses only a check, which starts again with the agent's next read.
	missing := errors.Is(jsonfile.Read(name, &stored), fs.ErrNotExist)
	if stored.Version != readValuesVersion {
		return Seen{}, fmt.Errorf("%s has version %d, which this Easel does not know", name, stored.Version)
	}
	isCurrent := update.Known == stored.Revision && len(update.Earlier) == 0

	values := map[string]string{}
	for _, layer := range []map[string]string{update.Earlier, stored.Values, update.Set} {
		maps.Copy(values, layer)
	}
	for _, id := range update.Forget {
		delete(values, id)
	}
	if !maps.Equal(values, stored.Values) {
		stored.Seen = Seen{Revision: rand.Text(), Values: values}
		if err := jsonfile.Write(name, stored); err != nil {
			return Seen{}, err
		}
		if missing {
			dropOldest(r.Dir(sessionID), maxReadDocuments)
		}
	}
	if isCurrent {
		return Seen{Revision: stored.Revision}, nil
	}
	return stored.Seen, nil
}

func dropOldest(dir string, keep int) {
	entries, _ := os.ReadDir(dir) // the next new document tries again
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(keep, len(files)):] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
}
