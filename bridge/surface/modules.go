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

// moduleKey lets two projects each have a module of their own under one id.
type moduleKey struct {
	project string // a real path, or everyProject
	id      string
}

const everyProject = ""

// Register adds a module for every project, and reports whether it is new. Every worker registers the same ones again.
func (b *Broker) Register(id, path string) (added bool, err error) {
	return b.register(moduleKey{everyProject, id}, path)
}

// RegisterFor is like Register for a Pi that works in project. The module belongs to that project alone, unless its
// file is under agentDir, where the user keeps the extensions that every project loads.
func (b *Broker) RegisterFor(project, agentDir, id, path string) (added bool, err error) {
	if isUnder(agentDir, path) || isUnder(realPath(agentDir), realPath(path)) {
		return b.Register(id, path)
	}
	return b.register(moduleKey{realPath(project), id}, path)
}

func (b *Broker) register(key moduleKey, path string) (added bool, err error) {
	if !isName(key.id) || !filepath.IsAbs(path) {
		return false, fmt.Errorf("a surface needs an id and an absolute modulePath, not %q and %q", key.id, path)
	}
	if _, err := os.Stat(path); err != nil {
		return false, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.modules[key].Path == path {
		return false, nil
	}
	if b.modules == nil {
		b.modules = map[moduleKey]Module{}
	}
	b.modules[key] = b.moduleAt(key.id, path)
	return true, nil
}

// moduleAt gives a file one URL in all projects, so that a page runs it once. The broker is locked.
func (b *Broker) moduleAt(id, path string) Module {
	for _, module := range b.modules {
		if module.ID == id && module.Path == path {
			return module
		}
	}
	return Module{ID: id, URL: ModulePrefix + rand.Text() + ".js", Path: path}
}

// Modules lists the modules of all projects by id.
func (b *Broker) Modules() []Module {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Compact(slices.SortedFunc(maps.Values(b.modules), compareModules))
}

// ModulesFor lists by id the modules that load for a project. Its own replace user-wide ones with the same id.
func (b *Broker) ModulesFor(project string) []Module {
	project = realPath(project)
	b.mu.Lock()
	defer b.mu.Unlock()
	var modules []Module
	for key, module := range b.modules {
		_, replaced := b.modules[moduleKey{project, key.id}]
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

// realPath resolves symbolic links. A path that does not exist stays as it is.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
