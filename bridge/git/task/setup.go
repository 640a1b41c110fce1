package task

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/internal/tail"
	"github.com/pi-easel/pi-easel/bridge/process"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Setup is the command that makes a task's folder fit to work in, and what has become of it.
type Setup struct {
	State   SetupState `json:"state,omitempty" ts:"SetupState"`
	Command string     `json:"command,omitempty"`
	// Output is the end of what it has printed. It is dropped once the command has succeeded.
	Output string `json:"output,omitempty"`
}

// SetupState is empty if the project has no command.
type SetupState string

// The states.
const (
	// SetupDue runs when the task is next used. That is also the state of one that was interrupted.
	SetupDue     SetupState = "due"
	SetupRunning SetupState = "running"
	SetupFailed  SetupState = "failed"
	SetupDone    SetupState = "done"
	SetupSkipped SetupState = "skipped"
	// SetupUntrusted has not run, because the user does not trust the project.
	SetupUntrusted SetupState = "untrusted"
)

func (s SetupState) holdsPrompts() bool { return s == SetupDue || s == SetupFailed }

const (
	maxSetupOutput = 16 << 10
	// outputInterval is the least time between two announcements of more output.
	outputInterval = 200 * time.Millisecond
)

// setupRun is a set-up command that is running in this process.
type setupRun struct {
	output tail.Buffer
	stop   context.CancelFunc
	// exited is closed once the command has, which is before its result is stored.
	exited chan struct{}
}

func (run *setupRun) text() string { return strings.ToValidUTF8(run.output.String(), "") }

// startSetupIfDue does not wait for the command. It leaves alone one that another sidecar is running.
func (t *Task) startSetupIfDue(r *record) error {
	if r.Setup.State != SetupDue || t.activity.setup() != nil {
		return nil
	}
	switch r.Setup.Command = t.store.readChoice(t.Project()).Command; {
	case r.Setup.Command == "":
		return t.endSetup(r, "")
	case !t.store.config.Trusts(t.Project()):
		return t.endSetup(r, SetupUntrusted)
	}
	lock := flock.New(t.file("setup.lock"))
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	ctx, stop := context.WithCancel(t.store.ctx)
	run, command := &setupRun{output: tail.Buffer{Limit: maxSetupOutput}, stop: stop, exited: make(chan struct{})}, r.Setup.Command
	t.activity.do(func() { t.activity.running = run })
	started := t.store.inBackground(func() {
		defer stop()
		made, err := t.runSetup(ctx, run, command)
		_ = lock.Close()
		close(run.exited)
		t.storeOutcome(run, made, err)
	})
	if !started {
		close(run.exited)
		return errors.Join(context.Cause(ctx), lock.Close())
	}
	return t.write(r)
}

// runSetup returns the ignored files and folders that the command has made, also if it fails.
func (t *Task) runSetup(ctx context.Context, run *setupRun, command string) (made []string, err error) {
	process.EndMarked(t.preparingVariable()) // an earlier try may have outlived its sidecar
	listMade, err := t.setupList().watch(ctx)
	if err != nil {
		return nil, err
	}
	cmd := process.Shell(ctx, command)
	cmd.Dir, cmd.Env = t.Directory(), append(t.Env(), t.preparingVariable(), "PWD="+t.Directory())
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &run.output, &run.output, time.Second
	stopAnnouncing := t.announceOutput(run)
	err = cmd.Run()
	stopAnnouncing()
	if cmd.ProcessState != nil && cmd.ProcessState.Success() { // it may have left a process that holds the pipe
		err = nil
	}
	if ctx.Err() != nil {
		process.EndMarked(t.preparingVariable())
	}
	return listMade(), err
}

func (t *Task) announceOutput(run *setupRun) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for tick, shown := time.Tick(outputInterval), ""; ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if output := run.text(); output != shown {
				shown = output
				t.store.config.OnUpdate(t)
			}
		}
	}()
	return stop
}

// storeOutcome ends a run, unless a step has stopped it and so decided what becomes of the set-up.
func (t *Task) storeOutcome(run *setupRun, made []string, failure error) {
	defer t.announce()
	defer t.store.config.OnIdle()
	defer t.forgetRun(run)
	err := t.locked(t.store.ctx, func(ctx context.Context, r *record) error {
		if t.activity.setup() != run || ctx.Err() != nil || r.Setup.State != SetupDue {
			return nil
		}
		defer t.forgetRun(run) // before the lock goes, so that the next step can start another
		r.SetupMade = union(r.SetupMade, made)
		if failure == nil {
			return t.endSetup(r, SetupDone)
		}
		r.Setup.State, r.Setup.Output = SetupFailed, strings.TrimSpace(fmt.Sprintf("%s\n%v", run.text(), failure))
		return t.write(r)
	})
	if err != nil && t.store.ctx.Err() == nil {
		slog.Warn("cannot store how a task's set-up has ended", "task", t.id, "error", err)
	}
}

func (t *Task) forgetRun(run *setupRun) {
	t.activity.do(func() {
		if t.activity.running == run {
			t.activity.running = nil
		}
	})
}

// stopSetup ends the command, if one is running here, and leaves its state to the caller. That holds the task's lock.
func (t *Task) stopSetup() {
	if run := t.activity.setup(); run != nil {
		run.stop()
		<-run.exited
		t.forgetRun(run)
	}
}

// endSetup makes the task ready.
func (t *Task) endSetup(r *record, state SetupState) error {
	if err := moveInto(t.kept(), t.worktree()); err != nil {
		return err
	}
	r.Setup.State = state
	t.tell(t.briefing(r))
	r.Setup.Output = ""
	return t.write(r)
}

// SetupAction is the user's decision on a set-up.
type SetupAction string

const (
	// RetrySetup runs the project's command, as that is now.
	RetrySetup SetupAction = "retry"
	// SkipSetup lets the agent start without it.
	SkipSetup SetupAction = "skip"
	// HandOverSetup also gives the agent a failed command with its output, and asks it to finish the set-up.
	HandOverSetup SetupAction = "hand-over"
)

// DecideSetup does nothing if the decision has been overtaken, as by the first click of a double click.
func (t *Task) DecideSetup(ctx context.Context, action SetupAction) error {
	return t.locked(ctx, func(ctx context.Context, r *record) error {
		if err := t.ensureFolder(ctx, r); err != nil {
			return err
		}
		switch state := r.Setup.State; {
		case action == RetrySetup:
			r.Setup = Setup{State: SetupDue, Command: r.Setup.Command}
			return t.startSetupIfDue(r)
		case action == SkipSetup && state.holdsPrompts():
			t.stopSetup()
			r.Setup.Output = ""
			return t.endSetup(r, SetupSkipped)
		case action == HandOverSetup && state == SetupFailed:
			return t.endSetup(r, SetupSkipped)
		case action != SkipSetup && action != HandOverSetup:
			return refusal.New(refusal.ErrInvalid, "the action is %q, %q or %q", RetrySetup, SkipSetup, HandOverSetup)
		}
		return nil
	})
}
