//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// updateWorld is an agent folder with a host of an old build, and a browser that is signed in to it.
type updateWorld struct {
	agentDir string
	registry registry.Registry
	old      registry.Host
	key      string
}

func newUpdateWorld(t *testing.T, flags ...string) *updateWorld {
	t.Helper()
	w := &updateWorld{agentDir: newAgentDir(t, "a")}
	w.registry = registry.Open(w.agentDir)
	t.Cleanup(func() {
		if host, running := w.registry.Host(); running { // it would wait a minute for the page
			_ = syscall.Kill(host.PID, syscall.SIGTERM)
			_ = retry(context.Background(), func(context.Context) error {
				if host.Alive() {
					return errors.New("it has not ended")
				}
				return nil
			})
		}
	})
	w.open(t, "1", flags...)
	w.old, _ = w.registry.Host()
	answer, err := call(t.Context(), w.old.Instance, http.MethodPost, "/api/easel/key", []byte("{}"))
	if err != nil {
		t.Fatal(err)
	}
	w.key = gjson.GetBytes(answer, "key").Str
	return w
}

// open runs pi-easel open as the build that was made at a time, and returns the host that has answered it.
func (w *updateWorld) open(t *testing.T, builtAt string, flags ...string) registry.Host {
	t.Helper()
	cmd := command(t, w.agentDir, append([]string{"open"}, flags...)...)
	cmd.Env = append(cmd.Env, "BUILT_AT="+builtAt, "PATH="+os.Getenv("PATH"), "BROWSER=true")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	host, _ := w.registry.Host()
	return host
}

func (w *updateWorld) assertReplaced(t *testing.T, host registry.Host) {
	t.Helper()
	if host.Build.Time != 2 || host.URL != w.old.URL {
		t.Fatalf("after %v at %s, the host is %v at %s", w.old.Build, w.old.URL, host.Build, host.URL)
	}
	if !admits(t, host.URL, w.key) || !admits(t, host.URL, w.old.Token) {
		t.Error("the browser's key or the old host's token is refused")
	}
}

func TestANewerBuildInheritsThePortTheSecretsAndTheFlags(t *testing.T) {
	page := t.TempDir()
	_ = os.WriteFile(filepath.Join(page, "index.html"), []byte("another front end"), 0o600)
	w := newUpdateWorld(t, "--ui-dir", page)
	terminal := spawn(t, w.agentDir, rpc.InitializeParams{Token: "terminal"})
	terminal.url(t)

	host := w.open(t, "2")
	w.assertReplaced(t, host)
	if body, err := call(t.Context(), host.Instance, http.MethodGet, "/", nil); !strings.Contains(string(body), "another front end") {
		t.Errorf("the page is %.100q (%v)", body, err)
	}
	if method := terminal.receive(t, "method")[0]; method != rpc.SidecarRestart || !admits(t, host.URL, "terminal") {
		t.Errorf("the terminal was sent %s, or its token is refused before it is back", method)
	}
	if again := w.open(t, "1"); again.PID != host.PID {
		t.Error("the older build took the host back")
	}
}

func TestAHostThatNamesNoBuildIsReplacedWithoutItsHelp(t *testing.T) {
	w := newUpdateWorld(t)
	w.old.Build = registry.Build{}
	_ = w.registry.AnnounceHost(w.old)

	host := w.open(t, "2")
	w.assertReplaced(t, host)
	if modules, _ := call(t.Context(), host.Instance, http.MethodGet, "/api/easel/surfaces", nil); gjson.GetBytes(modules, "0.id").Str != "easel-update" {
		t.Errorf("its pages are offered %s", modules)
	}
}

func TestAPageOfRelease1ThatOutlastedItsHostIsOfferedTheReload(t *testing.T) {
	w := newUpdateWorld(t)
	for _, c := range []struct{ asker, query, site, want string }{
		{"today's page", "?selfUpdating=1", "same-origin", ""},
		{"a script", "", "", ""},
		{"the old page", "", "same-origin", "easel-update"},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, w.old.URL+"/api/easel/surfaces"+c.query, nil)
		request.Header.Set("Authorization", "Bearer "+w.key)
		request.Header.Set("Sec-Fetch-Site", c.site)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		modules, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if response.StatusCode != http.StatusOK || gjson.GetBytes(modules, "0.id").Str != c.want {
			t.Errorf("%s is offered %s", c.asker, modules)
		}
	}
}

func TestASuccessorThatCannotStartLeavesTheOldHostRunning(t *testing.T) {
	w := newUpdateWorld(t)
	_ = os.WriteFile(w.registry.Path("settings.json"), []byte("{broken"), 0o600)
	if host := w.open(t, "2"); host.PID != w.old.PID || !admits(t, host.URL, w.key) {
		t.Errorf("the host is %+v", host.Process)
	}
	if log, _ := os.ReadFile(w.registry.Path("logs", "easel.log")); !strings.Contains(string(log), "settings.json: line 1") {
		t.Errorf("the log does not say why:\n%s", log)
	}
}
