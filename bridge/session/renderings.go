package session

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	// renderBatch is how many entries a running Pi draws before clients get them.
	renderBatch = 20
	// maxRenderedUnasked is how many of the entries that Pi announces are drawn before a page has asked for them.
	maxRenderedUnasked = 100
	// renderTimeout allows for starting a Pi.
	renderTimeout = 2 * time.Minute
)

// ExpectRenderings takes entries that have a renderer. They are drawn now only if a page shows the session.
func (b *Binding) ExpectRenderings(params rpc.RenderableParams) error {
	s := b.session
	undrawn, err := s.services.Renderings.Expect(s.id, params)
	if s.services.Surfaces.Queue.IsLive(s.id) {
		actor.Go(func() { render(s, undrawn[max(len(undrawn)-maxRenderedUnasked, 0):]) })
	}
	return err
}

// RedrawRunningCalls takes the news that a running call looks different. It is drawn only if a page shows the session.
func (b *Binding) RedrawRunningCalls(rpc.Target) error {
	if s := b.session; s.services.Surfaces.Queue.IsLive(s.id) {
		actor.Go(func() { renderRunning(b) })
	}
	return nil
}

// Renderings returns what other extensions draw for the messages from one id to another. An empty id is no bound.
// What has not been drawn yet follows as events.
func (s *Session) Renderings(from, to string) ([]events.Rendering, error) {
	view, err := s.View()
	if err != nil {
		return nil, err
	}
	entryIDs, err := view.transcript.EntriesBetween(view.leaf, from, to)
	kept, undrawn := s.services.Renderings.Read(s.id, entryIDs)
	actor.Go(func() { render(s, undrawn) })
	if b := s.Holder(); b != nil {
		actor.Go(func() { renderRunning(b) })
	}
	return place(view.transcript, kept, false), err
}

// render has the session's Pi draw some entries, the newest first. Without one, it starts a Pi that only reads the file.
func render(s *Session, entryIDs []string) {
	if len(entryIDs) == 0 {
		return
	}
	if b := s.Holder(); b != nil {
		for _, batch := range slices.Backward(slices.Collect(slices.Chunk(entryIDs, renderBatch))) {
			renderWith(s, batch, func(ctx context.Context, params rpc.RenderParams, result *rpc.Rendered) error {
				return b.pi.call(ctx, rpc.Render, params, result)
			})
		}
	} else if summary, err := s.Summary(); err == nil && summary.Path != "" {
		renderWith(s, entryIDs, func(ctx context.Context, params rpc.RenderParams, result *rpc.Rendered) error {
			params.File = summary.Path
			return s.services.Probe(ctx, summary.Directory, rpc.Render, params, result)
		})
	}
}

func renderWith(s *Session, entryIDs []string, call func(context.Context, rpc.RenderParams, *rpc.Rendered) error) {
	ctx, cancel := context.WithTimeout(s.ctx, renderTimeout)
	defer cancel()
	drawn, err := s.services.Renderings.Draw(s.id, entryIDs, func(asked []string) (rendered rpc.Rendered, err error) {
		err = call(ctx, rpc.RenderParams{EntryIDs: asked}, &rendered)
		return rendered, err
	})
	if err != nil {
		slog.Debug("cannot draw or keep another extension's entries", "session", s.id, "error", err)
	}
	publishDrawn(s, drawn, false)
}

// renderRunning draws the calls that are running. Their lines are not kept.
func renderRunning(b *Binding) {
	var running rpc.Rendered
	if err := b.pi.call(b.pi.ctx, rpc.RenderRunning, b.pi.target, &running); err != nil {
		slog.Debug("cannot draw the running calls", "session", b.session.id, "error", err)
	}
	publishDrawn(b.session, running.Entries, true)
}

func publishDrawn(s *Session, drawn []rpc.RenderedEntry, isPartial bool) {
	if len(drawn) == 0 {
		return
	}
	if view, err := s.View(); err == nil {
		s.publish(func(p events.Publisher) {
			p.Publish(&events.Rendered{Renderings: place(view.transcript, drawn, isPartial)})
		})
	}
}

// place names the message that each entry belongs to.
func place(t *history.Transcript, entries []rpc.RenderedEntry, isPartial bool) []events.Rendering {
	placed := make([]events.Rendering, len(entries))
	for i, entry := range entries {
		placed[i] = events.Rendering{
			ID: entry.EntryID, MessageID: t.MessageOf(entry.EntryID), CallID: entry.CallID, IsMessage: entry.IsMessage,
			IsPartial: isPartial, Folded: entry.Folded, Unfolded: entry.Unfolded,
		}
	}
	return placed
}
