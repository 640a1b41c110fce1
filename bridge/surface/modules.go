package surface

import (
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ModulePrefix starts the URL of every registered module.
const ModulePrefix = "/surfaces/"

// Module is a surface that another extension has added.
type Module struct {
	ID string `json:"id"`
	// URL is unguessable, because import() cannot send the secret.
	URL  string `json:"url"`
	Path string `json:"-"`
}

// Register adds a module, and reports whether it is new. Every worker registers the same ones again.
func (b *Broker) Register(id, path string) (added bool, err error) {
	if !isName(id) || !filepath.IsAbs(path) {
		return false, fmt.Errorf("a surface needs an id and an absolute modulePath, not %q and %q", id, path)
	}
	if _, err := os.Stat(path); err != nil {
		return false, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.modules[id].Path == path {
		return false, nil
	}
	if b.modules == nil {
		b.modules = map[string]Module{}
	}
	b.modules[id] = Module{ID: id, URL: ModulePrefix + rand.Text() + ".js", Path: path}
	return true, nil
}

// Modules lists the registered modules by id.
func (b *Broker) Modules() []Module {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.SortedFunc(maps.Values(b.modules), func(a, b Module) int { return strings.Compare(a.ID, b.ID) })
}
