package session

import (
	"context"
	"errors"

	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/rpc"
)

// queueChange adds work to the changes with push, and returns a channel for its result.
// The session's worker counts as in use until the work is done.
func (s *Session) queueChange(ctx context.Context, push func(job func()), work func() error) <-chan error {
	s.changeCount++
	s.reportUse()
	result := make(chan error, 1)
	push(func() {
		err := context.Cause(ctx) // whoever asked may have given up
		if err == nil {
			panicked := contain(func() { err = work() })
			err = errors.Join(err, panicked)
		}
		s.do(func() {
			s.changeCount--
			s.reportUse()
		})
		result <- err
	})
	return result
}

// inTurn runs work after the changes that were asked for earlier, and waits for it.
func (s *Session) inTurn(ctx context.Context, work func() error) error {
	return awaitResult(ctx, ask(s, func() <-chan error { return s.queueChange(ctx, s.changes.push, work) }))
}

func awaitResult(ctx context.Context, result <-chan error) error {
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// change runs work in turn, on a Pi that holds the session and has read all of its file.
// It returns the zero value if ctx ends while the work is still running.
func change[T any](ctx context.Context, s *Session, work func(*Binding) (T, error)) (result T, err error) {
	results := make(chan T, 1)
	err = s.inTurn(ctx, func() error {
		b, err := s.hold(ctx)
		if err != nil {
			return err
		}
		if err := b.refresh(ctx); err != nil {
			return err
		}
		value, err := work(b)
		results <- value
		return err
	})
	if err != nil {
		return result, err
	}
	return <-results, nil
}

// change is for work that has no result.
func (s *Session) change(ctx context.Context, work func(*Binding) error) error {
	_, err := change(ctx, s, func(b *Binding) (struct{}, error) { return struct{}{}, work(b) })
	return err
}

// hold returns the Pi to make a change through. It gives a new worker the title that its session was created with.
func (s *Session) hold(ctx context.Context) (*Binding, error) {
	b, err := s.findOrStartHolder(ctx)
	if err != nil {
		return nil, err
	}
	title := listing.Untitled
	s.do(func() {
		if s.blank != nil && !b.used {
			title = s.blank.Title
		}
		b.used = true
	})
	if title == listing.Untitled {
		return b, nil
	}
	return b, b.call(ctx, rpc.SessionRename, rpc.RenameParams{Target: b.target, Name: title}, nil)
}
