package registry

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
)

const session = "00000000-0000-4000-8000-000000000001"

// sleeper is a process that stands in for a Pi.
func sleeper(t *testing.T) (process Process, kill func()) {
	t.Helper()
	cmd := exec.Command("sleep", "60")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	return FindProcess(cmd.Process.Pid), kill
}

func TestOneOfManyContendersGetsALease(t *testing.T) {
	dir := t.TempDir()
	var winners atomic.Int32
	var contenders sync.WaitGroup
	for range 8 {
		process, _ := sleeper(t)
		contenders.Go(func() {
			err := Open(dir).Claim(Lease{Process: process, SessionID: session})
			if _, held := errors.AsType[*HeldError](err); err == nil {
				winners.Add(1)
			} else if !held {
				t.Error(err)
			}
		})
	}
	if contenders.Wait(); winners.Load() != 1 {
		t.Errorf("%d got the lease", winners.Load())
	}
}

func TestALeaseEndsWithItsProcessAndNotBefore(t *testing.T) {
	r := Open(t.TempDir())
	owner, kill := sleeper(t)
	other, _ := sleeper(t)
	if err := errors.Join(r.Claim(Lease{Process: owner, SessionID: session}), r.Release(session, other.PID), r.SweepLeases()); err != nil {
		t.Fatal(err)
	}
	if r.Claim(Lease{Process: other, SessionID: session}) == nil {
		t.Fatal("took a live process's lease")
	}
	kill()
	if err := r.Claim(Lease{Process: other, SessionID: session}); err != nil {
		t.Error(err)
	}
}

func TestAReusedProcessIDIsNotTheOwner(t *testing.T) {
	r := Open(t.TempDir())
	earlier := FindProcess(os.Getpid())
	earlier.Start--
	if err := r.Announce(Instance{Process: earlier}); err != nil {
		t.Fatal(err)
	}
	if running := r.Instances(); len(running) != 0 {
		t.Errorf("listed %v", running)
	}
	if _, err := os.Stat(r.instancePath(earlier.PID)); err == nil {
		t.Error("the stale file was not swept")
	}
}

func TestASessionIDCannotNameAnotherFile(t *testing.T) {
	if Open(t.TempDir()).Claim(Lease{Process: FindProcess(os.Getpid()), SessionID: "../settings"}) == nil {
		t.Error("claimed")
	}
}

func TestThereIsOneHostAtATime(t *testing.T) {
	r := Open(t.TempDir())
	lock, locked, err := r.LockHost()
	if !locked {
		t.Fatalf("the first did not get the lock: %v", err)
	}
	if _, locked, err := r.LockHost(); locked || err != nil {
		t.Fatalf("the second: locked %v, %v", locked, err)
	}
	_ = lock.Close()
	if lock, locked, err = r.LockHost(); !locked {
		t.Fatalf("the lock was not freed: %v", err)
	}
	_ = lock.Close()
}

func TestAHostWithoutATerminalIsFoundByItsProcessID(t *testing.T) {
	r := Open(t.TempDir())
	process, kill := sleeper(t)
	want := Instance{Process: process, URL: "http://127.0.0.1:1", Token: "secret"}
	if err := r.AnnounceHost(Host{Instance: want}); err != nil {
		t.Fatal(err)
	}
	if got, running := r.Instance(process.PID); !running || got != want {
		t.Errorf("found %v, want %v", got, want)
	}
	if _, running := r.Instance(os.Getpid()); running || len(r.Instances()) > 0 {
		t.Error("the host file passed for another sidecar, or for a terminal")
	}
	kill()
	if _, running := r.Instance(process.PID); running {
		t.Error("found a host that has ended")
	}
}
