package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

// TestMain lets the test binary stand in for pi-easel.
func TestMain(m *testing.M) {
	if os.Getenv("BE_PI_EASEL") != "" {
		buildID, buildTime = os.Getenv("BUILT_AT"), os.Getenv("BUILT_AT")
		main()
		return
	}
	os.Exit(m.Run())
}

func command(t *testing.T, agentDir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = []string{"BE_PI_EASEL=1", "PI_CODING_AGENT_DIR=" + agentDir, "GORACE=atexit_sleep_ms=0"}
	return cmd
}

// start runs pi-easel until the test ends, and returns its instance once it has printed its link.
func start(t *testing.T, args ...string) registry.Instance {
	t.Helper()
	agentDir := t.TempDir()
	cmd := command(t, agentDir, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.Stderr = t.Output()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Wait()
		if left, _ := filepath.Glob(filepath.Join(agentDir, "easel/instances/*")); len(left) > 0 {
			t.Errorf("left %v behind", left)
		}
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if instance, running := registry.Open(agentDir).Instance(cmd.Process.Pid); running && strings.Contains(lines.Text(), instance.Link("")) {
			return instance
		}
	}
	t.Fatal("it printed no link")
	return registry.Instance{}
}

func TestRecordedScriptsReplayToTheirTranscripts(t *testing.T) {
	for name, want := range map[string]map[string]string{
		"plain-reply": {"1.parts.#.type": `["step-start","reasoning","text","step-finish"]`, "1.parts.2.text": "Hello from Pi."},
		"tool-call":   {"1.parts.1.state.output": "1\n2\n3\n", "2.parts.1.text": "Counted."},
		"abort":       {"1.info.error.name": "MessageAbortedError", "1.parts.1.text": "waiting "},
		"selection":   {"0.info.selections.0.elements": `["a","b","c"]`, "1.parts.1.state.status": "completed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sidecar := start(t, "replay", "testdata/replay/"+name+".jsonl", "--serve", "--port", "0")
			session := "/session/" + sidecar.SessionID
			transcript, err := call(t.Context(), sidecar, http.MethodGet, session+"/message", nil)
			for path, value := range want {
				if got := gjson.GetBytes(transcript, path).String(); err != nil || got != value {
					t.Errorf("%s is %q, want %q (%v)", path, got, value, err)
				}
			}
			if _, err := call(t.Context(), sidecar, http.MethodPost, session+"/prompt_async", []byte(`{"text":"hi"}`)); !strings.Contains(fmt.Sprint(err), "is a replay") {
				t.Errorf("a prompt: %v", err)
			}
		})
	}
}

func TestTheCommandLineExplainsItself(t *testing.T) {
	dir := t.TempDir()
	script, _ := os.ReadFile("testdata/replay/selection.jsonl")
	write := func(name string, data []byte) string {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		_ = os.WriteFile(filepath.Join(dir, name), data, 0o600)
		return filepath.Join(dir, name)
	}
	manifest, _ := os.ReadFile("../package.json")
	write("easel/settings.json", []byte(`{"allowOrigin":"easel.example"}`))
	for _, scenario := range []struct {
		args  []string
		stdin string
		code  int
		holds string
	}{
		{nil, "", 2, "pi-easel serve"},
		{[]string{"--version"}, "", 0, "pi-easel " + gjson.GetBytes(manifest, "version").Str + "\n"},
		{[]string{"serve", "--help"}, "", 0, "--allow-origin ORIGIN"},
		{[]string{"serve", "--port", "70000"}, "", 2, "0 to 65535"},
		{[]string{"serve", "--allow-origin", "*"}, "", 2, "not an origin"},
		{[]string{"serve", "--ui-dir", dir}, "", 1, "not a front end's build"},
		{[]string{"stdio", "--port", "0"}, "junk\n" + `{"id":1,"method":"initialize","params":{"version":1}}` + "\n", 0, `"url":"http://127.0.0.1:`},
		{[]string{"stdio", "--port", "0"}, `{"id":1,"method":"initialize","params":{"version":99}}`, 0, "speaks protocol 99"},
		{[]string{"replay", "testdata/replay/tool-call.jsonl"}, "", 0, "as expected"},
		{[]string{"replay", write("wrong.jsonl", bytes.Replace(script, []byte(`"display":"main"`), []byte(`"display":"other"`), 1))}, "", 1, "(-want +got)"},
		{[]string{"replay", write("broken.jsonl", []byte("\n{}\n"))}, "", 1, "line 2"},
		{[]string{"doctor", "--pi", "no-such-pi"}, "", 1, "no-such-pi does not run"},
		{[]string{"doctor", "--pi", "no-such-pi"}, "", 1, `settings.json: "easel.example" is not an origin`},
	} {
		cmd := command(t, dir, scenario.args...)
		cmd.Stdin = strings.NewReader(scenario.stdin)
		output, _ := cmd.CombinedOutput()
		if code := cmd.ProcessState.ExitCode(); code != scenario.code || !strings.Contains(string(output), scenario.holds) {
			t.Errorf("%v: exit code %d, and\n%s", scenario.args, code, output)
		}
	}
}

func TestABusyPortMeansTheNextAndATokenFileKeepsTheSecret(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	port, tokenFile := busy.Addr().(*net.TCPAddr).Port, filepath.Join(t.TempDir(), "token")
	args := []string{"serve", "--port", strconv.Itoa(port), "--token-file", tokenFile}
	first, second := start(t, args...), start(t, args...)
	got, _ := strconv.Atoi(strings.TrimPrefix(first.URL, "http://127.0.0.1:"))
	if got <= port || got > port+portsToTry || first.URL == second.URL {
		t.Errorf("from port %d: %s, then %s", port, first.URL, second.URL)
	}
	if info, _ := os.Stat(tokenFile); first.Token != second.Token || info.Mode().Perm() != 0o600 {
		t.Errorf("tokens %q and %q, mode %v", first.Token, second.Token, info.Mode())
	}
}
