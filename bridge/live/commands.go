package live

import (
	"context"

	"github.com/pi-easel/pi-easel/bridge/session"
)

type (
	// ShellCommand is what the user types after "!" or "!!".
	ShellCommand = session.ShellCommand
	// ShellRun is a command that has started.
	ShellRun = session.ShellRun
	// Stats counts what is on a session's active branch.
	Stats = session.Stats
)

// Shell starts a command in the session's folder, through its Pi. The command goes on if ctx ends.
func (h *Hub) Shell(ctx context.Context, id string, command ShellCommand) (*ShellRun, error) {
	return query(h, id, func(s *session.Session) (*ShellRun, error) { return s.Shell(ctx, command) })
}

// Reload has the session's Pi load its extensions, skills, templates and context files again.
func (h *Hub) Reload(ctx context.Context, id string) error {
	return h.command(id, func(s *session.Session) error { return s.ReloadResources(ctx) })
}

// Export returns the session as the content of a file, whose format is "html" or "jsonl".
func (h *Hub) Export(ctx context.Context, id, format string) ([]byte, error) {
	return query(h, id, func(s *session.Session) ([]byte, error) { return s.Export(ctx, session.ExportFormat(format)) })
}

// Stats counts what is on a session's active branch. It starts no Pi.
func (h *Hub) Stats(id string) (Stats, error) { return query(h, id, (*session.Session).Stats) }
