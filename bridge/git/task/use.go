package task

import (
	"context"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

var errDeleted = refusal.Coded(refusal.ErrConflict, "task-deleted", "this session's task is in the trash; restore it from the list of tasks")

// otherSidecarPoll is how often a waiting user looks whether another sidecar has ended the set-up.
const otherSidecarPoll = time.Second

// Use waits until the task is ready, and restores it if need be. After a failed set-up, it waits for the user's decision.
// The task cannot be archived until release is called.
func (t *Task) Use(ctx context.Context) (release func(), err error) {
	release = t.addUser()
	for isAnnounced := false; ; isAnnounced = true {
		updated := t.record.updates.next()
		if t.isReady() {
			return release, nil
		}
		if !isAnnounced {
			t.record.announce()
		}
		if err := t.awaitSetup(ctx, updated); err != nil {
			release()
			t.record.announce()
			return nil, err
		}
	}
}

// UseIfReady is [Task.Use] for a caller that must not wait, and is no reason to restore the task.
func (t *Task) UseIfReady() (release func(), isReady bool) {
	release = t.addUser()
	if !t.isReady() {
		release()
		return nil, false
	}
	return release, true
}

func (t *Task) addUser() (release func()) {
	done := t.users.add()
	return func() {
		done()
		t.record.onIdle()
	}
}

func (t *Task) isReady() bool {
	if !t.users.isOpen() {
		return false
	}
	r, err := t.record.read()
	return err == nil && r.Deleted == 0 && t.hasFolder(r) && !r.Setup.State.holdsPrompts()
}

// awaitSetup prepares the task. If its set-up has not ended then, it waits for the next update.
func (t *Task) awaitSetup(ctx context.Context, updated <-chan struct{}) error {
	var state SetupState
	err := t.record.locked(ctx, func(ctx context.Context, r *record) error {
		err := t.prepare(ctx, r)
		state = r.Setup.State
		return err
	})
	if err != nil || !state.holdsPrompts() {
		return err
	}
	if state == SetupFailed {
		defer t.users.block()()
		t.record.onIdle()
	}
	select {
	case <-updated:
	case <-time.After(otherSidecarPoll):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Restore makes the task's folder again if it is not there, and starts its set-up. It does not wait for that.
func (t *Task) Restore(ctx context.Context) error {
	if t.isReady() {
		return nil
	}
	return t.record.locked(ctx, t.prepare)
}

func (t *Task) prepare(ctx context.Context, r *record) error {
	if err := t.maker.ensure(ctx, r); err != nil {
		return err
	}
	return t.Setup.startIfDue(r)
}
