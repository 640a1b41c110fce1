package pool

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/internal/commandline"
	"github.com/pi-easel/pi-easel/bridge/pi/trust"
)

// Trusts reports whether the user trusts a project, as a worker there would find.
func (p *Pool) Trusts(project string) bool {
	if decided := p.decidedTrust(p.settingsFor(project, ""), project); decided != nil {
		return *decided
	}
	return trust.ByDefault(p.config.AgentDir, project)
}

// TrustsResources is Trusts for a project that has resources, or is about to get some.
func (p *Pool) TrustsResources(project string) bool {
	if decided := p.decidedTrust(p.settingsFor(project, ""), project); decided != nil {
		return *decided
	}
	return trust.Always(p.config.AgentDir)
}

func (p *Pool) decidedTrust(settings Settings, project string) *bool {
	return cmp.Or(settings.Trusted, trust.Saved(p.config.AgentDir, project))
}

// settingsIn is settingsFor a Pi that may run in a task's folder, where it would not find its project's trust and sessions.
func (p *Pool) settingsIn(project, directory, asker string) Settings {
	settings := p.settingsFor(project, asker)
	if directory == project {
		return settings
	}
	// Without any decision Pi's own rules apply, unless it would go by one that was made for a folder above the task.
	if settings.Trusted = p.decidedTrust(settings, project); settings.Trusted == nil && trust.Saved(p.config.AgentDir, directory) != nil {
		settings.Trusted = new(trust.ByDefault(p.config.AgentDir, project) && trust.ByDefault(p.config.AgentDir, directory))
	}
	sessionDir := cmp.Or(settings.SessionDir, history.SessionDirSetting(p.config.AgentDir, project, settings.getenv))
	if sessionDir != "" && !filepath.IsAbs(sessionDir) && !strings.HasPrefix(sessionDir, "~") {
		settings.SessionDir = filepath.Join(project, sessionDir)
	}
	if p.Trusts(project) && !slices.Contains(settings.Flags.Other, "--no-extensions") {
		settings.Flags.Extensions = slices.Concat(settings.Flags.Extensions, extensionsOutOfReach(project, directory))
	}
	settings.Env = p.config.TaskEnv(directory)
	return settings
}

// extensionsOutOfReach lists the extensions and packages that a project's settings name by a relative path which leads
// to nothing from a task, as one that leaves the repository does. Pi would pass over them in silence, guards among them.
func extensionsOutOfReach(project, directory string) (paths []string) {
	settings, _ := os.ReadFile(filepath.Join(project, ".pi", "settings.json")) // most projects have none
	for _, entry := range slices.Concat(gjson.GetBytes(settings, "packages").Array(), gjson.GetBytes(settings, "extensions").Array()) {
		source := cmp.Or(entry.Get("source").Str, entry.Str)
		if filter := entry.Get("extensions"); source == "" || filter.Exists() && len(filter.Array()) == 0 {
			continue
		}
		_, missingInProject := os.Stat(filepath.Join(project, ".pi", source))
		_, missingInTask := os.Stat(filepath.Join(directory, ".pi", source))
		if missingInProject == nil && missingInTask != nil {
			paths = append(paths, filepath.Join(project, ".pi", source))
		}
	}
	return paths
}

func (s Settings) getenv(name string) string {
	if s.Env == nil {
		return os.Getenv(name)
	}
	for _, variable := range slices.Backward(s.Env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// TerminalCommand is a line for the user's shell that starts Pi as a worker would be, with one more variable. It has no key.
func (p *Pool) TerminalCommand(request Request, name, value string) string {
	settings := p.settingsIn(request.Project, request.Directory, request.Asker)
	args := slices.Concat(request.Args, settings.args(request.IsStored))
	if key := slices.Index(args, "--api-key"); key >= 0 {
		args = slices.Delete(args, key, min(key+2, len(args)))
	}
	if home, _ := os.UserHomeDir(); p.config.AgentDir != filepath.Join(home, ".pi", "agent") {
		args = append(args, "--agent-dir", p.config.AgentDir)
	}
	shell := commandline.For(runtime.GOOS)
	return shell.InDirectory(request.Directory, shell.WithVariable(name, value, shell.Command("pi", args...)))
}
