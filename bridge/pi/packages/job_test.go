package packages

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// fakePi finds each package in one folder, and runs a script in place of Pi's command line.
type fakePi struct {
	path      string
	listed    []rpc.InstalledPackage
	resources int
	script    string
	startErr  error

	commands []string
	outdated []string
}

func (pi *fakePi) Call(_ context.Context, _ string, params, result any) error {
	if ref, ok := params.(rpc.PackageRef); ok {
		*result.(*rpc.InstalledPackage) = rpc.InstalledPackage{PackageRef: ref, Path: pi.path, Resources: pi.resources}
	} else {
		*result.(*[]rpc.InstalledPackage) = pi.listed
	}
	return nil
}

func (pi *fakePi) manager(t *testing.T) *Manager {
	return New(t.Context(), Config{
		AgentDir: "/agent", BackupDir: t.TempDir(), OnJob: func() {}, Env: func(string) []string { return nil },
		Trusts: func(project string) bool { return project == "/trusted" }, IsOffline: func(project string) bool { return project == "/offline" },
		WithBarePi: func(_ context.Context, _ string, _ bool, use func(rpc.Caller) error) error { return use(pi) },
		TryPi:      func(context.Context, string) error { return pi.startErr },
		OnPackages: func(project string) { pi.outdated = append(pi.outdated, project) },
		Command: func(ctx context.Context, _ string, args ...string) *exec.Cmd {
			pi.commands = append(pi.commands, strings.Join(args, "|"))
			return exec.CommandContext(ctx, "sh", "-c", pi.script)
		},
	})
}

func request(action Action, source string, scope rpc.PackageScope) Request {
	return Request{Action: action, PackageRef: rpc.PackageRef{Source: source, Scope: scope}}
}

func TestWhatPiWouldMisreadOrSkipIsRefused(t *testing.T) {
	m := (&fakePi{}).manager(t)
	for want, requests := range map[string][]Request{
		"package-source": {
			request(Install, " ", "user"), request(Install, "--local", "user"), request(Remove, "npm: --global", "user"), request(Install, "npm:a\nb", "user"),
			request(Update, "git:host.test/a/b@--orphan", "user"), request(Install, "https://host.test/a/b#%2Df", "user"), request(Install, "git:-a/b/c", "user"),
		},
		"package-archive":   {request(Install, "./pack.tgz", "user"), request(Install, "https://host.test/a/pack.tar.gz", "user")},
		"project-untrusted": {request(Install, "npm:a", "project")},
		"pi-offline":        {request(Update, "npm:a", "user")},
		"":                  {request(Update, "pi", "user"), request(Update, "npm:a@1.2.3", "user"), request("list", "npm:a", "user"), request(Install, "npm:a", "")},
	} {
		for _, each := range requests {
			if _, err := m.Start("/offline", each); err == nil || refusal.CodeOf(err) != want {
				t.Errorf("%+v: %v, want %q", each, err, want)
			}
		}
	}
}

func TestAJobEndsAsPiHasLeftThePackage(t *testing.T) {
	const install, remove = "install|npm:a|--no-approve", "remove|npm:a|--no-approve"
	ofA := request(Install, "npm:a", "user")
	listed := []rpc.InstalledPackage{{PackageRef: rpc.PackageRef{Source: "npm:a@1", Scope: "user"}, Path: "/a"}}
	for name, test := range map[string]struct {
		pi       fakePi
		request  Request
		outcome  Outcome
		commands []string
	}{
		"a source is one argument": {
			fakePi{path: "/a", resources: 1}, request(Install, "a b; $(c)", "project"), Done, []string{"install|/trusted/a b; $(c)|--approve|--local"},
		},
		"a listed path starts at the settings": {fakePi{}, request(Remove, "../gone", "user"), Done, []string{"remove|/gone|--no-approve"}},
		"a missing folder":                     {fakePi{}, request(Install, "left-pad", "user"), Failed, nil},
		"nothing to load":                      {fakePi{path: "/a"}, ofA, Empty, []string{install, remove}},
		"Pi does not start with it":            {fakePi{path: "/a", resources: 1, startErr: errors.New("in /a/x.js")}, ofA, Broken, []string{install, remove}},
		"Pi does not start for another reason": {fakePi{path: "/a", resources: 1, startErr: errors.New("in /b")}, ofA, PiFails, []string{install}},
		"one that was there is not taken back": {fakePi{path: "/a", listed: listed, startErr: errors.New("in /a/x.js")}, ofA, PiFails, []string{install}},
		"nothing newer":                        {fakePi{path: "/a"}, request(Update, "npm:a", "user"), Unchanged, []string{"update|--extension|npm:a|--no-approve"}},
		"a clone that has lost its .git":       {fakePi{path: "/a"}, request(Update, "git:host.test/a/b", "user"), Failed, nil},
	} {
		m := test.pi.manager(t)
		_, err := m.Start("/trusted", test.request)
		m.Wait()
		if job := m.Job(); err != nil || job.Outcome != test.outcome || !slices.Equal(test.pi.commands, test.commands) {
			t.Errorf("%s: %+v after %q: %v", name, job, test.pi.commands, err)
		}
		if (len(test.pi.outdated) > 0) != (len(test.commands) > 0) {
			t.Errorf("%s: outdated %q", name, test.pi.outdated)
		}
	}
}

func TestAFailureShowsTheLastLines(t *testing.T) {
	m := (&fakePi{script: "seq 10000; echo npm error 404 >&2; exit 1"}).manager(t)
	_, _ = m.Start("/project", request(Install, "npm:a", "user"))
	m.Wait()
	if job := m.Job(); job.Outcome != Failed || !strings.HasSuffix(job.Output, "10000\nnpm error 404") || len(job.Output) > maxOutput {
		t.Errorf("%s, with %d bytes", job.Outcome, len(job.Output))
	}
}

func TestOnlyOneJobRunsAndItCanBeCancelled(t *testing.T) {
	m := (&fakePi{script: "sleep 600"}).manager(t)
	first, _ := m.Start("/project", request(Install, "npm:a", "user"))
	again, _ := m.Start("/project", request(Install, "npm:a", "user"))
	_, err := m.Start("/project", request(Remove, "npm:b", "user"))
	if m.Dismiss(first.ID); again.ID != first.ID || refusal.CodeOf(err) != "package-job-running" || !m.Busy() {
		t.Errorf("%+v: %v", again, err)
	}
	m.Cancel(first.ID)
	if m.Wait(); m.Job().Outcome != Cancelled {
		t.Errorf("%+v", m.Job())
	}
}
