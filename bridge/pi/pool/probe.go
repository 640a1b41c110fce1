package pool

import (
	"context"

	"github.com/pi-easel/pi-easel/rpc"
)

// maxProbes run at once. Each is a whole Pi, and a client may ask about every project.
const maxProbes = 2

// ProbeOptions say how a probe differs from a worker in its project.
type ProbeOptions struct {
	// Bare loads no extension but Easel's, and nothing of the project's. So it starts even if a package is broken.
	Bare bool
	// Lasting is for a probe that waits for the user or for a download. It does not count towards [maxProbes], so its
	// caller must limit how many there are. It has exited by the time Probe returns.
	Lasting bool
}

// Probe starts a Pi without a session, which takes no slot, and stops it once use has returned.
func (p *Pool) Probe(ctx context.Context, project string, options ProbeOptions, serve func(*Worker), use func() error) error {
	if !options.Lasting {
		select {
		case p.probes <- struct{}{}:
			defer func() { <-p.probes }()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	w, err := p.start(Request{Project: project, Directory: project, Args: []string{"--no-session"}, Serve: serve, bare: options.Bare}, nil)
	if err != nil {
		return err
	}
	defer func() {
		w.Stop()
		if options.Lasting {
			<-w.exited
		}
	}()
	if err := w.AwaitStart(ctx); err != nil {
		return err
	}
	return use()
}

// bare drops the terminal's flags, since they may be an extension's own. Offline, Pi installs no missing package as it starts.
func (s Settings) bare() Settings {
	return Settings{
		Command: s.Command, Extension: s.Extension, Env: s.Env, Trusted: new(false),
		Flags: rpc.Flags{Other: []string{"--offline", "--no-extensions", "--no-mcp"}},
	}
}
