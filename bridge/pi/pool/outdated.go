package pool

import (
	"path/filepath"
	"slices"
)

// terminalIn names a terminal's time in one project. Pi keeps its decision on a project's trust until it exits.
type terminalIn struct{ id, project string }

// Outdate says that Pi would load other resources now, in a folder and below it, or everywhere if that is empty. The
// workers there end as soon as they are idle, so that their sessions' next prompts start new ones.
func (p *Pool) Outdate(folder string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, t := range p.terminals {
		p.terminals[i].outdated = t.outdated || isWithin(folder, t.project)
	}
	for _, w := range p.counted() {
		w.outdated = w.outdated || isWithin(folder, w.project)
		w.stopIfOutdated()
	}
}

func isWithin(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return folder == "" || err == nil && filepath.IsLocal(relative)
}

// OverruleTerminals says that the user has saved a decision on a project's trust. Its workers go by that from now on,
// and not by what the terminals that are open there were told earlier.
func (p *Pool) OverruleTerminals(project string, trusted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, t := range p.terminals {
		if t.project == project {
			p.overruled[terminalIn{t.id, project}] = trusted
			p.terminals[i].settings.Trusted = nil
		}
	}
}

// IsTerminalOutdated reports whether a terminal has other resources than a worker in its project would load.
func (p *Pool) IsTerminalOutdated(id string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.terminals, func(t terminal) bool { return t.id == id && t.outdated })
}

// IsOutdated reports whether the worker has other resources than a new one would load.
func (w *Worker) IsOutdated() bool {
	w.pool.mu.Lock()
	defer w.pool.mu.Unlock()
	return w.outdated
}

// stopIfOutdated needs the pool to be locked.
func (w *Worker) stopIfOutdated() {
	if w.outdated && w.activity == Idle {
		w.stop(stopIdle)
	}
}
