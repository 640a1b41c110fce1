//go:build unix

package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/settings"
	"github.com/pi-easel/pi-easel/rpc"
)

// runningHost is a host with one terminal, whose token is "token".
type runningHost struct {
	*testing.T
	extension *fakeExtension
	url       string
}

func startHost(t *testing.T, agentDir string) runningHost {
	t.Helper()
	extension := spawn(t, agentDir, rpc.InitializeParams{Token: "token"})
	return runningHost{t, extension, extension.url(t)}
}

// ask gives the answer, which may be a refusal.
func (h runningHost) ask(secret, method, path, body string) gjson.Result {
	answer, _ := call(h.Context(), registry.Instance{URL: h.url, Token: secret}, method, "/api/easel/"+path, []byte(body))
	return gjson.ParseBytes(answer)
}

func (h runningHost) addPhone() (key string) {
	_, code, _ := strings.Cut(h.ask("token", http.MethodPost, "devices/code", `{"address":"phone.example"}`).Get("link").Str, "=")
	return h.ask(code, http.MethodPost, "key", "{}").Get("key").Str
}

func (h runningHost) stop() {
	_ = h.extension.stdin.Close()
	h.extension.awaitExit(h.T)
}

func TestAValueThatWouldStopTheNextStartIsRefused(t *testing.T) {
	agentDir := newAgentDir(t, "a")
	h := startHost(t, agentDir)
	defer h.stop()
	for body, want := range map[string]string{
		`{"uiDir":"missing"}`:          "bad-ui-dir",
		`{"uiDir":"."}`:                "bad-ui-dir",
		`{"record":"missing/a.jsonl"}`: "bad-record-file",
		`{"record":"settings.json"}`:   "bad-record-file",
		`{"browser":"no-such-one"}`:    "bad-browser",
	} {
		if got := h.ask("token", http.MethodPatch, "settings", body); got.Get("code").Str != want {
			t.Errorf("%s: %s", body, got)
		}
	}
	got := h.ask("token", http.MethodPatch, "settings", `{"record":"a.jsonl"}`)
	stored, _ := os.ReadFile(settings.Path(agentDir))
	_, err := os.Stat(filepath.Join(agentDir, "easel/a.jsonl"))
	if got.Get("needRestart").Raw != `["record"]` || string(stored) != `{"port":0,"record": "a.jsonl"}` || err == nil {
		t.Errorf("the answer is %s, the file holds %s, and looking for the script gives %v", got, stored, err)
	}
}

func TestRememberAppliesWithoutARestart(t *testing.T) {
	agentDir := newAgentDir(t, "a")
	h := startHost(t, agentDir)
	key := h.ask("token", http.MethodPost, "key", "{}").Get("key").Str
	h.ask("token", http.MethodPatch, "settings", fmt.Sprintf(`{"remember":true,"port":%s}`, h.ask("token", http.MethodGet, "settings", "").Get("port")))
	h.stop()
	h = startHost(t, agentDir)
	defer h.stop()
	if !admits(t, h.url, key) {
		t.Error("the browser is signed out")
	}
}

func TestAPhoneStaysSignedInUntilTheHostFindsItsPortTaken(t *testing.T) {
	agentDir := newAgentDir(t, "a")
	first := startHost(t, agentDir)
	phone := first.addPhone()
	first.stop()
	h := startHost(t, agentDir)
	if h.url != first.url || !admits(t, h.url, phone) {
		t.Errorf("the host went from %s to %s, or the phone is signed out", first.url, h.url)
	}
	h.stop()

	other, err := net.Listen("tcp", strings.TrimPrefix(first.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	startHost(t, agentDir).stop()
	_ = other.Close()
	h = startHost(t, agentDir)
	defer h.stop()
	if listed := h.ask("token", http.MethodGet, "devices", "").Get("phones.#.signedOut").Raw; h.url != first.url || admits(t, h.url, phone) || listed != "[true]" {
		t.Errorf("at %s, the phone's key works, or the list has %s", h.url, listed)
	}
}
