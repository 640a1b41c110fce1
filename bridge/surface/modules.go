package surface

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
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

// Modules are the registered modules. The zero value is ready to use.
type Modules struct {
	mu    sync.Mutex
	byKey map[moduleKey]Module
}

// moduleKey lets two projects each have a module of their own under one id.
type moduleKey struct {
	project string // a real path, or everyProject
	id      string
}

const everyProject = ""

// Register adds a module for every project, and reports whether it is new. Every worker registers the same ones again.
func (m *Modules) Register(id, path string) (added bool, err error) {
	return m.register(moduleKey{everyProject, id}, path)
}

// RegisterFor is like Register for a Pi of one project. The module belongs to that project alone, unless its
// file is under agentDir, where the user keeps the extensions that every project loads.
func (m *Modules) RegisterFor(project, agentDir, id, path string) (added bool, err error) {
	if isUnder(agentDir, path) || isUnder(filename.Real(agentDir), filename.Real(path)) {
		return m.Register(id, path)
	}
	return m.register(moduleKey{filename.Real(project), id}, path)
}

func (m *Modules) register(key moduleKey, path string) (added bool, err error) {
	if !isName(key.id) || !filepath.IsAbs(path) {
		return false, fmt.Errorf("a surface needs an id and an absolute modulePath, not %q and %q", key.id, path)
	}
	if _, err := os.Stat(path); err != nil {
		return false, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byKey[key].Path == path {
		return false, nil
	}
	if m.byKey == nil {
		m.byKey = map[moduleKey]Module{}
	}
	m.byKey[key] = m.moduleAt(key.id, path)
	return true, nil
}

// moduleAt gives a file one URL in all projects, so that a page runs it once. The caller holds the lock.
func (m *Modules) moduleAt(id, path string) Module {
	for _, module := range m.byKey {
		if module.ID == id && module.Path == path {
			return module
		}
	}
	return Module{ID: id, URL: ModulePrefix + rand.Text() + ".js", Path: path}
}

// All lists the modules of all projects by id.
func (m *Modules) All() []Module {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Compact(slices.SortedFunc(maps.Values(m.byKey), compareModules))
}

// For lists by id the modules that load for a project. Its own replace user-wide ones with the same id.
func (m *Modules) For(project string) []Module {
	project = filename.Real(project)
	m.mu.Lock()
	defer m.mu.Unlock()
	var modules []Module
	for key, module := range m.byKey {
		_, replaced := m.byKey[moduleKey{project, key.id}]
		if key.project == project || key.project == everyProject && !replaced {
			modules = append(modules, module)
		}
	}
	slices.SortFunc(modules, compareModules)
	return modules
}

func compareModules(a, b Module) int {
	return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.Path, b.Path))
}

func isUnder(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
