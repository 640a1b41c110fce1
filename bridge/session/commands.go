package session

import (
	"context"
	"os"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// This file has what Pi's commands /reload, /export and /session need.

// ReloadResources has the session's Pi load its extensions, skills, templates and context files again.
func (s *Session) ReloadResources(ctx context.Context) error {
	return s.change(ctx, func(b *Binding) error {
		if err := ask(s, b.mustBeIdle); err != nil {
			return err
		}
		return b.call(ctx, rpc.SessionReload, b.target, nil)
	})
}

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
	return s.services.Pool.ExportHTML(ctx, summary.Directory, entries)
}

// Stats counts what is on a session's active branch.
type Stats struct {
	File      string      `json:"file,omitempty"` // absent until Pi has written it
	Prompts   int         `json:"prompts"`
	Replies   int         `json:"replies"`
	ToolCalls int         `json:"toolCalls"`
	Tokens    chat.Tokens `json:"tokens"`
	Cost      float64     `json:"cost"`
}

// Stats reads the whole branch. It starts no Pi.
func (s *Session) Stats() (Stats, error) {
	summary, err := s.Summary()
	if err != nil {
		return Stats{}, err
	}
	view, err := s.View()
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{File: summary.Path}
	for message, err := range view.All() {
		if err != nil {
			return Stats{}, err
		}
		stats.add(message)
	}
	return stats, nil
}

func (s *Stats) add(message chat.Message) {
	if message.Info.Kind != "" {
		return
	}
	if message.Info.Role == chat.RoleUser {
		s.Prompts++
		return
	}
	s.Replies++
	for _, part := range message.Parts {
		if part.Type == chat.PartTool {
			s.ToolCalls++
		}
	}
	s.Cost += message.Info.Cost
	used := message.Info.Tokens
	s.Tokens.Input += used.Input
	s.Tokens.Output += used.Output
	s.Tokens.Reasoning += used.Reasoning
	s.Tokens.Cache.Read += used.Cache.Read
	s.Tokens.Cache.Write += used.Cache.Write
}
