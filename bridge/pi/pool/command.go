package pool

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/process"
)

// Command is Pi's command line for something other than a session, with the Pi and the environment of a project's workers.
func (p *Pool) Command(ctx context.Context, project string, args ...string) *exec.Cmd {
	settings := p.settingsFor(project, "")
	pi := process.Command(ctx, settings.Command[0], slices.Concat(settings.Command[1:], []string{"--agent-dir", p.config.AgentDir}, args)...)
	pi.Dir, pi.Env = project, settings.Env
	return pi
}

// IsOffline reports whether the environment of a project's workers tells Pi not to use the network by itself.
func (p *Pool) IsOffline(project string) bool {
	return slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(p.settingsFor(project, "").getenv("PI_OFFLINE")))
}
