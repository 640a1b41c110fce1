package session

import (
	"context"
	"os"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// ExportFormat is the kind of file that [Session.Export] makes.
type ExportFormat string

// Either format holds every branch.
const (
	ExportHTML  ExportFormat = "html"  // the page that Pi makes
	ExportJSONL ExportFormat = "jsonl" // the session's own file
)

// Export returns the session as the content of a file. It needs no worker, and changes nothing.
func (s *Session) Export(ctx context.Context, format ExportFormat) ([]byte, error) {
	if format != ExportHTML && format != ExportJSONL {
		return nil, refusal.New(refusal.ErrInvalid, "the format is %q or %q", ExportHTML, ExportJSONL)
	}
	summary, err := s.Summary()
	if err != nil {
		return nil, err
	}
	if summary.Path == "" {
		return nil, refusal.Coded(refusal.ErrConflict, "nothing-to-export", "there is nothing to export: this session is not saved in a file")
	}
	entries, err := os.ReadFile(summary.Path)
	if err != nil || format == ExportJSONL {
		return entries, err
	}
	return s.services.Pool.ExportHTML(ctx, summary.Project, entries)
}
