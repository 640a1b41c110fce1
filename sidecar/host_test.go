//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// fakeExtension starts a sidecar as Pi does, and speaks to it.
type fakeExtension struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Scanner
	exited chan struct{}
}

// newAgentDir makes an agent folder whose sidecars take any free port.
func newAgentDir(t *testing.T, name string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), name)
	if err := os.MkdirAll(filepath.Join(dir, "easel"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "easel/settings.json"), []byte(`{"port":0}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

// spawn starts a sidecar and sends initialize.
func spawn(t *testing.T, agentDir string, params rpc.InitializeParams) *fakeExtension {
	t.Helper()
	e := &fakeExtension{cmd: command(t, agentDir, "stdio", "--by-pi", "--log-level", "debug"), exited: make(chan struct{})}
	e.cmd.Env = append(e.cmd.Env, "API_KEY=never-logged")
	e.stdin, _ = e.cmd.StdinPipe()
	stdout, writer, _ := os.Pipe()
	e.cmd.Stdout, e.cmd.Stderr, e.stdout = writer, t.Output(), bufio.NewScanner(stdout)
	if err := e.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = writer.Close()
	_ = stdout.SetDeadline(time.Now().Add(time.Minute))
	go func() {
		_ = e.cmd.Wait()
		close(e.exited)
	}()
	t.Cleanup(func() {
		<-e.exited
		_ = stdout.Close()
	})
	params.PID = os.Getpid()
	_ = writeLine(e.stdin, map[string]any{"id": 1, "method": rpc.Initialize, "params": params})
	return e
}

// receive returns the values at some paths, each from the first line that has it.
func (e *fakeExtension) receive(t *testing.T, paths ...string) []string {
	t.Helper()
	values := make([]string, len(paths))
	for missing := len(paths); missing > 0; {
		if !e.stdout.Scan() {
			t.Fatalf("the sidecar sent only %q of %q", values, paths)
		}
		for i, path := range paths {
			if value := gjson.Get(e.stdout.Text(), path); value.Exists() && values[i] == "" {
				values[i] = value.String()
				missing--
			}
		}
	}
	return values
}

func (e *fakeExtension) url(t *testing.T) string {
	t.Helper()
	return e.receive(t, "result.url")[0]
}

func (e *fakeExtension) awaitExit(t *testing.T) {
	t.Helper()
	select {
	case <-e.exited:
	case <-time.After(pageGrace / 2):
		t.Fatalf("sidecar %d has not ended", e.cmd.Process.Pid)
	}
}

func admits(t *testing.T, url, token string) bool {
	_, err := call(t.Context(), registry.Instance{URL: url, Token: token}, http.MethodGet, "/api/easel/instance", nil)
	return err == nil
}

func TestTenTerminalsStartedAtOnceElectOneHost(t *testing.T) {
	for name, folder := range map[string]string{"short": "a", "too long for a socket": strings.Repeat("long", 30)} {
		t.Run(name, func(t *testing.T) {
			agentDir := newAgentDir(t, folder)
			var terminals []*fakeExtension
			for i := range 10 {
				terminals = append(terminals, spawn(t, agentDir, rpc.InitializeParams{Token: fmt.Sprint("token", i)}))
			}
			urls := map[string]bool{}
			for _, terminal := range terminals {
				urls[terminal.url(t)] = true
			}
			r := registry.Open(agentDir)
			host, _ := r.Host()
			if len(urls) != 1 || !urls[host.URL] || len(r.Instances()) != 10 {
				t.Fatalf("addresses %v, host %s, %d instance files", urls, host.URL, len(r.Instances()))
			}
			if info, err := os.Stat(filepath.Dir(host.Socket)); err != nil || info.Mode().Perm() != 0o700 {
				t.Errorf("the socket's folder: %v, %v", info, err)
			}
			for i, terminal := range terminals {
				instance, _ := r.Instance(terminal.cmd.Process.Pid)
				if instance.Token != fmt.Sprint("token", i) || !admits(t, instance.URL, instance.Token) {
					t.Errorf("terminal %d has %+v", i, instance)
				}
			}

			for _, terminal := range terminals {
				_ = terminal.stdin.Close()
			}
			for _, terminal := range terminals {
				terminal.awaitExit(t)
			}
			left, _ := filepath.Glob(r.Path("instances", "*"))
			if _, err := os.Stat(filepath.Dir(host.Socket)); err == nil || len(left) > 0 {
				t.Errorf("left behind the socket (%v) or %v", err == nil, left)
			}
			if log, _ := os.ReadFile(r.Path("logs", "easel.log")); len(log) == 0 || strings.Contains(string(log), "never-logged") {
				t.Errorf("the log is empty, or has an environment:\n%s", log)
			}
		})
	}
}

func TestAClosedWindowEndsOnlyItsOwnTerminalAndSIGTERMEndsTheHost(t *testing.T) {
	agentDir := newAgentDir(t, "a")
	host := spawn(t, agentDir, rpc.InitializeParams{Token: "first"})
	url := host.url(t)
	other := spawn(t, agentDir, rpc.InitializeParams{Token: "second"})
	other.url(t)

	_ = host.cmd.Process.Signal(syscall.SIGHUP)
	_ = host.stdin.Close()
	for host.stdout.Scan() { // Pi sees the end of its pipe
	}
	if !admits(t, url, "first") || !admits(t, url, "second") {
		t.Error("a token was refused")
	}

	_ = host.cmd.Process.Signal(syscall.SIGTERM)
	host.awaitExit(t)
	other.awaitExit(t)
}

func TestATakenPortMakesEveryOldTokenWorthless(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	agentDir := newAgentDir(t, "a")
	for _, old := range []string{"the host's", "a relay's"} {
		params := rpc.InitializeParams{Token: old}
		params.Port = taken.Addr().(*net.TCPAddr).Port
		got := spawn(t, agentDir, params).receive(t, "result.url", "params.token")
		if url, renewed := got[0], got[1]; admits(t, url, old) || !admits(t, url, renewed) {
			t.Errorf("%s token is admitted at %s, or its successor is not", old, url)
		}
	}
}

func TestATerminalThatMissedASignOutGetsANewTokenWhenItReturns(t *testing.T) {
	agentDir := newAgentDir(t, "a")
	host := spawn(t, agentDir, rpc.InitializeParams{Token: "present"})
	url := host.url(t)
	if _, err := call(t.Context(), registry.Instance{URL: url, Token: "present"}, http.MethodPost, "/api/easel/sign-out", []byte("{}")); err != nil {
		t.Fatal(err)
	}

	params := rpc.InitializeParams{Token: "away"}
	params.Port, _ = strconv.Atoi(strings.TrimPrefix(url, "http://127.0.0.1:"))
	params.Token = spawn(t, agentDir, params).receive(t, "params.token")[0]
	if admits(t, url, "away") || !admits(t, url, params.Token) {
		t.Error("the old token is admitted, or its successor is not")
	}

	for _, params := range []rpc.InitializeParams{params, {Token: "a new terminal's"}} {
		terminal := spawn(t, agentDir, params)
		terminal.url(t)
		if instance, _ := registry.Open(agentDir).Instance(terminal.cmd.Process.Pid); instance.Token != params.Token {
			t.Errorf("the token %q was replaced without need", params.Token)
		}
	}
}

func TestASignOutAlsoEndsTheTokenOfATerminalThatReturnsToALaterHost(t *testing.T) {
	agentDir := newAgentDir(t, "a")
	away := rpc.InitializeParams{Token: "away", TokenSince: time.Now().UnixMilli()}
	first := spawn(t, agentDir, rpc.InitializeParams{Token: "present"})
	if _, err := call(t.Context(), registry.Instance{URL: first.url(t), Token: "present"}, http.MethodPost, "/api/easel/sign-out", []byte("{}")); err != nil {
		t.Fatal(err)
	}
	renewed := rpc.InitializeParams{Token: "renewed", TokenSince: time.Now().UnixMilli()}
	_ = first.stdin.Close()
	first.awaitExit(t)

	url := spawn(t, agentDir, rpc.InitializeParams{Token: "later"}).url(t)
	away.Port, _ = strconv.Atoi(strings.TrimPrefix(url, "http://127.0.0.1:"))
	renewed.Port = away.Port
	spawn(t, agentDir, renewed).url(t)
	spawn(t, agentDir, away).url(t)
	if admits(t, url, "away") || !admits(t, url, "renewed") {
		t.Error("the token from before the sign-out is admitted, or the one from after it is not")
	}
}

func TestASidecarThatTheHostRefusesStandsAlone(t *testing.T) {
	agentDir := newAgentDir(t, "a")
	r := registry.Open(agentDir)
	lock, _, _ := r.LockHost()
	defer lock.Close()
	socket, unlisten, err := listenPrivately(r.Path("socket"))
	if err != nil {
		t.Fatal(err)
	}
	defer unlisten()
	_ = r.AnnounceHost(registry.Host{Instance: registry.Instance{Process: registry.FindProcess(os.Getpid())}, Build: ownBuild(), Socket: socket.Addr().String()})
	alone := spawn(t, agentDir, rpc.InitializeParams{Token: "token"})
	conn, _ := socket.Accept()
	defer conn.Close()
	_ = readLine(conn, new(hello))
	_ = writeLine(conn, helloReply{Refusal: "another version"})
	if !admits(t, alone.url(t), "token") {
		t.Error("it does not serve")
	}
	_ = alone.stdin.Close()
	alone.awaitExit(t)
}

func TestKeysOutlastAnOrderlyExitOnlyWithRemember(t *testing.T) {
	for _, remember := range []bool{false, true} {
		agentDir := newAgentDir(t, "a")
		_ = os.WriteFile(filepath.Join(agentDir, "easel/settings.json"), fmt.Appendf(nil, `{"port":0,"remember":%t}`, remember), 0o600)
		first := spawn(t, agentDir, rpc.InitializeParams{Token: "first"})
		url := first.url(t)
		answer, err := call(t.Context(), registry.Instance{URL: url, Token: "first"}, http.MethodPost, "/api/easel/key", []byte("{}"))
		if err != nil {
			t.Fatal(err)
		}
		_ = first.stdin.Close()
		first.awaitExit(t)

		params := rpc.InitializeParams{Token: "second"}
		params.Port, _ = strconv.Atoi(strings.TrimPrefix(url, "http://127.0.0.1:"))
		if again := spawn(t, agentDir, params).url(t); again != url {
			t.Fatalf("it moved from %s to %s", url, again)
		}
		if admits(t, url, gjson.GetBytes(answer, "key").Str) != remember || admits(t, url, "first") {
			t.Errorf("with remember %t, the key or the old token is wrongly admitted or refused", remember)
		}
	}
}
