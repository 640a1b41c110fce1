package task

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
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

// SetupRunner runs the set-up command of one task.
type SetupRunner struct {
	folder   folder
	record   *recordFile
	maker    *folderMaker
	briefing Briefing
	life     *lifetime
	// command and isTrusted are the project's, as they are now.
	command   func() string
	isTrusted func() bool

	running atomic.Pointer[setupRun]
}

// setupRun is a set-up command that is running in this process.
type setupRun struct {
	output tail.Buffer
	stop   context.CancelFunc
	// exited is closed once the command has, which is before its result is stored.
	exited chan struct{}
}

func (run *setupRun) text() string { return strings.ToValidUTF8(run.output.String(), "") }

// startIfDue does not wait for the command. It leaves alone one that another sidecar is running.
func (s *SetupRunner) startIfDue(r *record) error {
	if r.Setup.State != SetupDue || s.running.Load() != nil {
		return nil
	}
	switch r.Setup.Command = s.command(); {
	case r.Setup.Command == "":
		return s.end(r, "")
	case !s.isTrusted():
		return s.end(r, SetupUntrusted)
	}
	lock := flock.New(s.folder.file("setup.lock"))
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	ctx, stop := context.WithCancel(s.life.ctx)
	run, command := &setupRun{output: tail.Buffer{Limit: maxSetupOutput}, stop: stop, exited: make(chan struct{})}, r.Setup.Command
	env, release := s.folder.env(r.Port), s.record.holdBusy()
	s.running.Store(run)
	started := s.life.start(func() {
		defer stop()
		defer s.record.announce()
		defer release()
		made, err := s.execute(ctx, run, command, env)
		_ = lock.Close()
		close(run.exited)
		s.storeOutcome(run, made, err)
	})
	if !started {
		close(run.exited)
		release()
		return errors.Join(context.Cause(ctx), lock.Close())
	}
	return s.record.write(r)
}

// execute returns the ignored files and folders that the command has made, also if it fails.
func (s *SetupRunner) execute(ctx context.Context, run *setupRun, command string, env []string) (made []string, err error) {
	process.EndMarked(s.folder.preparingVariable()) // an earlier try may have outlived its sidecar
	listMade, err := setupList{s.folder}.watch(ctx)
	if err != nil {
		return nil, err
	}
	cmd := process.Shell(ctx, command)
	env = append(env, s.folder.preparingVariable(), "PWD="+s.folder.Directory())
	cmd.Dir, cmd.Env = s.folder.Directory(), env
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &run.output, &run.output, time.Second
	stopAnnouncing := s.announceOutput(run)
	err = cmd.Run()
	stopAnnouncing()
	if cmd.ProcessState != nil && cmd.ProcessState.Success() { // it may have left a process that holds the pipe
		err = nil
	}
	if ctx.Err() != nil {
		process.EndMarked(s.folder.preparingVariable())
	}
	return listMade(), err
}

func (s *SetupRunner) announceOutput(run *setupRun) (stop func()) {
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
				s.record.onUpdate()
			}
		}
	}()
	return stop
}

// storeOutcome ends a run, unless a step has stopped it and so decided what becomes of the set-up.
func (s *SetupRunner) storeOutcome(run *setupRun, made []string, failure error) {
	defer s.running.CompareAndSwap(run, nil)
	err := s.record.locked(s.life.ctx, func(ctx context.Context, r *record) error {
		if s.running.Load() != run || ctx.Err() != nil || r.Setup.State != SetupDue {
			return nil
		}
		defer s.running.CompareAndSwap(run, nil) // before the lock goes, so that the next step can start another
		r.SetupMade = union(r.SetupMade, made)
		if failure == nil {
			return s.end(r, SetupDone)
		}
		r.Setup.State, r.Setup.Output = SetupFailed, strings.TrimSpace(fmt.Sprintf("%s\n%v", run.text(), failure))
		return s.record.write(r)
	})
	if err != nil && !s.life.hasEnded() {
		slog.Warn("cannot store how a task's set-up has ended", "task", s.folder.id, "error", err)
	}
}

// stop ends the command, if one is running here, and leaves its state to the caller. That holds the task's lock.
func (s *SetupRunner) stop() {
	if run := s.running.Load(); run != nil {
		run.stop()
		<-run.exited
		s.running.CompareAndSwap(run, nil)
	}
}

// end makes the task ready.
func (s *SetupRunner) end(r *record, state SetupState) error {
	if err := moveInto(s.folder.kept(), s.folder.worktree()); err != nil {
		return err
	}
	r.Setup.State = state
	s.briefing.add(readyBriefing(s.folder.Project(), r))
	r.Setup.Output = ""
	return s.record.write(r)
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

// Decide does nothing if the decision has been overtaken, as by the first click of a double click.
func (s *SetupRunner) Decide(ctx context.Context, action SetupAction) error {
	return s.record.locked(ctx, func(ctx context.Context, r *record) error {
		if err := s.maker.ensure(ctx, r); err != nil {
			return err
		}
		switch state := r.Setup.State; {
		case action == RetrySetup:
			r.Setup = Setup{State: SetupDue, Command: r.Setup.Command}
			return s.startIfDue(r)
		case action == SkipSetup && state.holdsPrompts():
			s.stop()
			r.Setup.Output = ""
			return s.end(r, SetupSkipped)
		case action == HandOverSetup && state == SetupFailed:
			return s.end(r, SetupSkipped)
		case action != SkipSetup && action != HandOverSetup:
			return refusal.New(refusal.ErrInvalid, "the action is %q, %q or %q", RetrySetup, SkipSetup, HandOverSetup)
		}
		return nil
	})
}
