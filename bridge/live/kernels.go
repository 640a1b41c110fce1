package live

import (
	"log/slog"

	"github.com/pi-easel/pi-easel/bridge/kernel"
)

func (h *Hub) newKernels() *kernel.Manager {
	return kernel.NewManager(kernel.Config{
		AgentDir: h.config.AgentDir,
		Env:      func(project string) []string { return h.server.Pool.Env(project) },
		OnChange: func(at kernel.Location) {
			h.Feed.Publish(at.Project, "easel.kernel", map[string]string{"path": at.Path})
		},
		OnUnsaved: func(at kernel.Location) {
			if err := h.Surfaces.SaveOutputs(h.ctx, at); err != nil {
				slog.Debug("a notebook's outputs wait for a page", "error", err)
			}
		},
		OnIdle: func() {
			if h.config.OnIdle != nil {
				go h.config.OnIdle()
			}
		},
	})
}
