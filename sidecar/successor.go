package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

// This file is the new build's side of an update. See "Updates" in docs/reference/architecture.md.

const (
	// successorPoll is the pause between two questions to a host that is busy.
	successorPoll = 250 * time.Millisecond
	// takeoverTimeout is how long a terminal waits for a successor before it joins the old host.
	takeoverTimeout = hostTimeout / 2
)

var errTakingOver = errors.New("a newer build is taking over from the host")

// takeover is an update that a new terminal or pi-easel open has begun. The zero value is ready to use.
type takeover struct {
	from     registry.Process // the host
	deadline time.Time
	exited   <-chan error // nil once the successor that was started has ended
}

// check starts a successor if the host is an older build. It returns [errTakingOver] until the host has
// been replaced, or is known to stay for now.
func (t *takeover) check(opts *options) error {
	r := registry.Open(opts.agentDir)
	host, running := r.Host()
	if !running || !ownBuild().NewerThan(host.Build) {
		return nil
	}
	successor, hasSuccessor := r.Successor()
	if hasSuccessor && successor.Waiting {
		return nil
	}
	if t.from != host.Process {
		*t = takeover{from: host.Process, deadline: time.Now().Add(takeoverTimeout), exited: startSuccessor(opts)}
	}
	select {
	case <-t.exited:
		t.exited = nil
	default:
	}
	if time.Now().After(t.deadline) || t.exited == nil && !hasSuccessor {
		return nil
	}
	return errTakingOver
}

func startSuccessor(opts *options) <-chan error {
	return startInBackground("take-over", opts.hostFlags)
}

// takeOver is the command that becomes the host once the running one has nothing to do.
func takeOver(ctx context.Context, opts options) error {
	startLogging(opts, io.Discard)
	s := &successor{registry: registry.Open(opts.agentDir), opts: opts}
	h, err := s.replaceHost(ctx)
	if h != nil {
		if s.release1 != nil {
			h.reloadRelease1Pages()
		}
		if err = h.inherit(s.state); err == nil {
			h.lifetime.holdFor(pageGrace) // until the terminals and the pages are back
		}
		h.endOnSignal(ctx)
		h.run() // without a hold, it only cleans up
	}
	if err != nil {
		slog.Warn("cannot take over from the host", "build", ownBuild(), "error", err)
	}
	return err
}

// successor is this process until it is the host.
type successor struct {
	registry registry.Registry
	opts     options
	state    handover
	release1 *release1Host // set if the host is release 0.1.0
}

// replaceHost returns no host if another successor is at work, or the host has ended by itself.
func (s *successor) replaceHost(ctx context.Context) (*host, error) {
	lock, locked, err := s.registry.LockSuccessor()
	if !locked {
		return nil, err
	}
	hostLock, err := s.acquireHostLock(ctx)
	_ = s.registry.WithdrawSuccessor() // it may never have been written
	_ = lock.Close()
	if hostLock == nil {
		return nil, err
	}
	if s.release1 != nil {
		s.release1.restoreKeys()
	}
	if s.state.Cwd != "" {
		s.opts.cwd = s.state.Cwd
	}
	return newHost(s.opts, hostLock)
}

func (s *successor) acquireHostLock(ctx context.Context) (lock io.Closer, err error) {
	if err := s.announce(false); err != nil {
		return nil, err
	}
	// Only a sidecar of release 0.1.0 takes the lock ahead of a successor, and is then replaced in its turn.
	for lock == nil && err == nil {
		old, running := s.registry.Host()
		if !running {
			return nil, nil
		}
		if err = s.awaitHandover(ctx, old); errors.Is(err, errNoHost) {
			return nil, nil
		}
		if err == nil {
			lock, err = s.awaitLock(ctx, old)
		}
	}
	return lock, err
}

func (s *successor) announce(waiting bool) error {
	self := registry.Successor{Process: registry.FindProcess(os.Getpid()), Build: ownBuild(), Waiting: waiting}
	return s.registry.AnnounceSuccessor(self)
}

// awaitHandover returns once the host has agreed to end, or with [errNoHost] if it has ended for another reason.
func (s *successor) awaitHandover(ctx context.Context, old registry.Host) error {
	if err := s.adoptOptions(ctx, old); err != nil {
		return err
	}
	ask := s.askForHandover
	if isRelease1(old) {
		s.release1 = &release1Host{Host: old, registry: s.registry}
		ask = s.release1.askToEnd
	}
	for waiting := false; ; waiting = true {
		if now, running := s.registry.Host(); !running || now.Process != old.Process {
			return errNoHost
		}
		if now := installed().build(); now.ID != "" && now.ID != buildID {
			return fmt.Errorf("%v has been installed meanwhile", now)
		}
		asking, cancel := context.WithTimeout(ctx, hostTimeout)
		state, err := ask(asking)
		cancel()
		if state != nil {
			s.state = *state
			return nil
		}
		if _, final := errors.AsType[finalError](err); final {
			return err
		}
		if !waiting {
			slog.Info("waiting for the host to be idle", "build", ownBuild(), "error", err)
			if err := s.announce(true); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(successorPoll):
		}
	}
}

// adoptOptions takes the host's flags and reads the settings. It comes before the handover, so that a
// mistake in either leaves the old host running.
func (s *successor) adoptOptions(ctx context.Context, old registry.Host) error {
	if !isRelease1(old) {
		asking, cancel := context.WithTimeout(ctx, hostTimeout)
		defer cancel()
		status, err := askHost(asking, s.registry, s.opts.hello(purposeStatus))
		if err != nil {
			return err
		}
		if s.opts, err = parseOptions("take-over", status.Flags); err != nil {
			return err
		}
	}
	if err := s.opts.applySettings(); err != nil {
		return err
	}
	if s.opts.UIDir == "" {
		return nil
	}
	_, err := foreignPage(s.opts.UIDir)
	return err
}

func (s *successor) askForHandover(ctx context.Context) (*handover, error) {
	reply, err := askHost(ctx, s.registry, s.opts.hello(purposeTakeOver))
	return reply.Handover, err
}

// awaitLock waits for the old host to let go. It returns no lock if another host has got there first.
func (s *successor) awaitLock(ctx context.Context, old registry.Host) (lock io.Closer, err error) {
	err = retry(ctx, func(context.Context) error {
		attempt, locked, err := s.registry.LockHost()
		if locked {
			lock = attempt
			return nil
		}
		if now, running := s.registry.Host(); running && now.Process != old.Process {
			return nil
		}
		return errors.Join(errors.New("the old host has not ended"), err)
	})
	return lock, err
}

// anyServedBy reports whether one of the sessions is a host's own, and not that of a sidecar that stands alone.
func anyServedBy(r registry.Registry, hostPID int, sessionIDs iter.Seq[string]) bool {
	for id := range sessionIDs {
		if lease, held := r.Lease(id); !held || lease.Sidecar == hostPID {
			return true
		}
	}
	return false
}
