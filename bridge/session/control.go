package session

import (
	"context"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

func (b *Binding) mustBeIdle() error {
	if b.working() {
		return refusal.Coded(refusal.ErrConflict, "session-running", "this session is running; wait for it, or stop it first")
	}
	return nil
}

// Compact summarises the session's context, and returns when that is done.
func (s *Session) Compact(ctx context.Context, instructions string) error {
	result := make(chan error, 1)
	// The change lasts only until Pi has begun, so that Stop works and prompts are queued.
	err := s.change(ctx, func(b *Binding) error {
		if err := ask(s, b.mustBeIdle); err != nil {
			return err
		}
		if err := b.requireModel(ctx, nil); err != nil {
			return err
		}
		s.do(func() { b.compactAsked = true })
		background(func() {
			result <- b.call(s.ctx, rpc.SessionCompact, rpc.CompactParams{Target: b.target, Instructions: instructions}, nil)
			s.do(func() {
				b.compactAsked = false
				s.wakeWaiters()
			})
		})
		return b.await(ctx, func() bool { return len(result) > 0 || b.started.Compacting })
	})
	if err != nil {
		return err
	}
	return awaitResult(ctx, result)
}

// CheckCommand refuses a name that the session's Pi would send to the model as plain text.
func (s *Session) CheckCommand(ctx context.Context, name string) error {
	catalog, err := change(ctx, s, func(b *Binding) (rpc.Catalog, error) { return b.Catalog(ctx) })
	if err == nil && !slices.ContainsFunc(catalog.Commands, func(command rpc.Command) bool { return command.Name == name }) {
		return refusal.Coded(refusal.ErrNotFound, "command-not-found", "command %.80q not found", name)
	}
	return err
}
