package surface

import (
	"context"
	"errors"
	"time"

	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	// maxAttempts allows for a page that has gone, and then for one crash of the unseen page.
	maxAttempts = 3
	// unseenTimeout is how long the unseen page may take to load.
	unseenTimeout = 30 * time.Second
)

// UnseenPage is Easel's page in the host's own browser.
type UnseenPage interface {
	// Check says why there can be no such page, if there cannot. It starts nothing.
	Check() error
	// Use loads the page, and keeps it until release is called. Its life ends if it crashes.
	Use(context.Context) (life context.Context, release func(), err error)
}

// performer has a page perform the operations of the agent's tools: one of the user's, or else the unseen one.
type performer struct {
	queue    *Queue
	unseen   UnseenPage
	attempts *documents.Attempts
}

// perform turns to another page if the first has closed or fallen asleep, and the operation can safely be repeated.
func (p performer) perform(ctx context.Context, op Operation) (Result, error) {
	if missing := p.unseen.Check(); missing != nil {
		result, err := p.queue.do(ctx, op, settleWindow)
		if errors.Is(err, errNoPage) {
			err = fail(NotOpen, "no page is open, and Easel cannot stand in for one: %v. Ask the user to open it with /easel; the ordinary file tools still work", missing)
		}
		return result, err
	}
	op.isMovable = true
	for {
		result, mayRepeat, err := p.attempt(ctx, &op)
		op.attempt++
		if !mayRepeat || op.attempt == maxAttempts || ctx.Err() != nil {
			return result, err
		}
	}
}

func (p performer) attempt(ctx context.Context, op *Operation) (result Result, mayRepeat bool, err error) {
	if !p.queue.hasUsersPageFor(*op) {
		life, release, err := p.unseen.Use(ctx)
		if err != nil {
			return result, false, failToLoad(ctx, err)
		}
		defer release()
		if err := p.awaitPage(ctx, life, *op); err != nil {
			return result, life.Err() != nil, failToLoad(ctx, err)
		}
	}
	c := newCall(*op)
	p.attempts.Begin(c.author)
	defer p.attempts.End(c.author)
	result, err = p.queue.await(ctx, c, settleWindow)
	switch {
	case errors.Is(err, errNoPage), errors.Is(err, errUndelivered):
		return result, true, err
	case !errors.Is(err, errUnanswered):
		return result, false, err
	}
	taker, isEasels := p.queue.takerOf(c)
	op.silent = append(op.silent, taker)
	// Only Easel's own page is known to change nothing but files, and to name the author of each save.
	mayRepeat = op.Op != opApply || isEasels && !IsAddress(op.Document) && p.attempts.Revoke(c.author)
	return result, mayRepeat, err
}

// awaitPage returns once some page polls for the operation.
func (p performer) awaitPage(ctx, life context.Context, op Operation) error {
	timeout := time.After(unseenTimeout)
	for tick := time.Tick(pollGap / 100); !p.queue.hasPerformerFor(op); {
		select {
		case <-tick:
		case <-ctx.Done():
			return ctx.Err()
		case <-life.Done():
			return errors.New("the browser crashed; the next call starts it again")
		case <-timeout:
			return errors.New("its page did not answer in time")
		}
	}
	return nil
}

func failToLoad(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errStoppedEarly
	}
	return fail(NotOpen, "no page is open, and Easel's own browser could not stand in for one: %v. Nothing was changed", err)
}

// reasonOf is empty for an error that has none.
func reasonOf(err error) string {
	if failure, failed := errors.AsType[*rpc.Error](err); failed {
		return failure.Reason
	}
	return ""
}
