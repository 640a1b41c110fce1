package pool

import (
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/trust"
	"github.com/pi-easel/pi-easel/rpc"
)

// Settings are how a Pi was started. They may hold secrets, so they are never logged or stored.
type Settings struct {
	Command    []string
	Extension  string
	Env        []string // nil for this process's own
	SessionDir string
	// Trusted is the user's decision on the project, which may not have been saved.
	// Without one, Pi goes by the decisions that were.
	Trusted *bool
	// StartedAt is when that Pi started. A refusal that the user has saved since then overrules its trust.
	StartedAt  time.Time
	ToolLimits rpc.ToolLimits
	Flags      rpc.Flags
}

type terminal struct {
	id       string
	project  string
	settings Settings
	outdated bool
}

// SetDefaultCommand changes which Pi runs in a project that has no terminal.
func (p *Pool) SetDefaultCommand(command []string, extension string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.config.Defaults.Command, p.config.Defaults.Extension = command, extension
}

// SetTerminal makes a terminal the latest in its project, so that workers there start as it did.
func (p *Pool) SetTerminal(id, project string, settings Settings) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := terminal{id: id, project: project, settings: settings}
	if trusted, isOverruled := p.overruled[terminalIn{id, project}]; isOverruled {
		t.outdated, t.settings.Trusted = settings.Trusted != nil && *settings.Trusted != trusted, nil
	}
	p.terminals = append(p.terminalsWithout(id), t)
	p.extensions[id] = settings.Flags.Extensions
}

// RemoveTerminal forgets a terminal's settings, except its -e: its token can still ask for a worker.
func (p *Pool) RemoveTerminal(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.terminals = p.terminalsWithout(id)
}

func (p *Pool) terminalsWithout(id string) []terminal {
	return slices.DeleteFunc(p.terminals, func(t terminal) bool { return t.id == id })
}

// settingsFor returns the settings of a project's workers.
func (p *Pool) settingsFor(project, asker string) Settings {
	settings := p.terminalSettings(project, asker)
	if settings.Trusted != nil && *settings.Trusted && trust.RefusedSince(p.config.AgentDir, project, settings.StartedAt) {
		settings.Trusted = nil
	}
	return settings
}

// terminalSettings returns the settings of a project's latest terminal. If it has none, it returns the defaults with every
// terminal's tool limits, and with the -e of the terminal that asked. If no terminal asked, that is the latest one.
func (p *Pool) terminalSettings(project, asker string) Settings {
	p.mu.Lock()
	defer p.mu.Unlock()
	settings := p.config.Defaults
	for _, t := range slices.Backward(p.terminals) {
		if t.project != project {
			settings.ToolLimits = stricter(settings.ToolLimits, t.settings.ToolLimits)
			continue
		}
		if len(t.settings.Command) == 0 {
			t.settings.Command, t.settings.Extension = settings.Command, settings.Extension
		}
		return t.settings
	}
	if _, known := p.extensions[asker]; !known && len(p.terminals) > 0 {
		asker = p.terminals[len(p.terminals)-1].id
	}
	settings.Flags.Extensions = p.extensions[asker]
	return settings
}

// Env is the environment that a worker in the project gets, or nil for this process's own.
func (p *Pool) Env(project string) []string { return p.terminalSettings(project, "").Env }

func (s Settings) args(isStored bool) (args []string) {
	if s.SessionDir != "" {
		args = append(args, "--session-dir", s.SessionDir)
	}
	if s.Trusted != nil && *s.Trusted {
		args = append(args, "--approve")
	} else if s.Trusted != nil {
		args = append(args, "--no-approve")
	}
	for _, extension := range s.Flags.Extensions {
		args = append(args, "--extension", extension)
	}
	if !isStored {
		args = append(args, s.Flags.Model...)
	}
	return slices.Concat(args, toolArgs(s.ToolLimits), s.Flags.Other)
}
