package httpfront

import (
	"bufio"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// newHost is a server with the terminals a and b, whose tokens are token-a and token-b.
func newHost(t *testing.T, config Config) *Server {
	t.Helper()
	hub := bridge.New(bridge.Config{AgentDir: t.TempDir(), Cwd: t.TempDir(), MaxWorkers: 1})
	t.Cleanup(hub.Close)
	s := New(hub, config)
	s.SetTerminal(terminalNamed("a"))
	s.SetTerminal(terminalNamed("b"))
	return s
}

func terminalNamed(id string) Terminal {
	return Terminal{ID: id, Token: "token-" + id, Cwd: "/" + id, SessionID: "session-" + id}
}

func askWith(s *Server, secret, method, path string) *httptest.ResponseRecorder {
	return ask(s, method, path, "", "Authorization", "Bearer "+secret)
}

func admits(s *Server, secret string) bool {
	return askWith(s, secret, "GET", "/path").Code == http.StatusOK
}

func trade(t *testing.T, s *Server, token, body string) string {
	t.Helper()
	w := ask(s, "POST", "/api/easel/key", body, "Authorization", "Bearer "+token)
	if w.Code != http.StatusOK {
		t.Fatalf("the trade failed: %d %s", w.Code, w.Body)
	}
	return gjson.Get(w.Body.String(), "key").Str
}

func listen(t *testing.T, s *Server) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.ServeHTTP(w, onUsualPort(r)) }))
	t.Cleanup(server.Close)
	return server
}

// get sends a request over a real connection, and returns once the headers have come.
func get(t *testing.T, url, secret string) *http.Response {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	request.Host = "127.0.0.1:4747"
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func openStream(t *testing.T, url, secret string) io.ReadCloser {
	t.Helper()
	response := get(t, url, secret)
	if response.StatusCode != http.StatusOK {
		t.Fatal(response.Status)
	}
	return response.Body
}

func TestATokenOrItsKeyDescribesItsTerminal(t *testing.T) {
	s := newHost(t, Config{})
	describes := func(secret, want string) {
		t.Helper()
		instance := gjson.Parse(askWith(s, secret, "GET", "/api/easel/instance").Body.String())
		folder := gjson.Get(askWith(s, secret, "GET", "/path").Body.String(), "directory").Str
		if got := instance.Get("cwd").Str + " " + instance.Get("sessionId").Str; got != want || folder != instance.Get("cwd").Str {
			t.Errorf("got %q with the default folder %q, want %q", got, folder, want)
		}
	}
	key := trade(t, s, "token-a", "")
	describes("token-a", "/a session-a")
	describes("token-b", "/b session-b")

	s.SetTerminal(Terminal{ID: "a", Token: "token-a", Cwd: "/a", SessionID: "moved"})
	s.SetTerminal(Terminal{ID: "c", Token: "token-c", Cwd: "/a", SessionID: "session-c"})
	s.SetTerminal(terminalNamed("d"))
	describes(key, "/a moved")
	s.RemoveTerminal("a")
	describes(key, "/a session-c")
	s.RemoveTerminal("c")
	describes(key, "/d session-d")
	s.RemoveTerminal("d")
	s.RemoveTerminal("b")
	describes(key, "/a ")

	if admits(s, "token-a") {
		t.Error("a removed terminal's token still works")
	}
	if w := askWith(s, key, "POST", "/api/easel/key"); w.Code != http.StatusForbidden {
		t.Errorf("a key was traded for another: %d", w.Code)
	}
}

func TestAScriptHearsOfItsOwnTerminalAndABrowserOfAll(t *testing.T) {
	s := newHost(t, Config{})
	url := listen(t, s).URL + "/event"
	for secret, want := range map[string][]string{"token-b": {"b"}, trade(t, s, "token-b", ""): {"a", "b"}} {
		lines := bufio.NewScanner(openStream(t, url, secret))
		for _, id := range []string{"a", "b"} {
			s.hub.Feed.Publish("/"+id, &events.TerminalMoved{Terminal: id, Previous: id})
		}
		var got []string
		for !slices.Contains(got, "b") && lines.Scan() {
			if event := gjson.Parse(strings.TrimPrefix(lines.Text(), "data: ")); event.Get("type").Str == "easel.terminal" {
				got = append(got, event.Get("properties.previous").Str)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("heard of %v, want %v", got, want)
		}
	}
}

func TestOnlyStreamsWithAKeyCountAsPages(t *testing.T) {
	counts := make(chan int, 10)
	s := newHost(t, Config{OnPages: func(open int) { counts <- open }})
	url, key := listen(t, s).URL+"/global/event", trade(t, s, "token-a", "")
	openStream(t, url, "token-a")
	first, second := openStream(t, url, key), openStream(t, url, key)
	_, _ = first.Close(), second.Close()
	if got := []int{<-counts, <-counts, <-counts, <-counts}; !slices.Equal(got, []int{1, 2, 1, 0}) {
		t.Errorf("counted %v", got)
	}
}

func TestKeysAreStoredHashedAndOutlastTheServerUntilDropped(t *testing.T) {
	config := Config{KeyFile: filepath.Join(t.TempDir(), "easel", "keys.json")}
	key := trade(t, newHost(t, config), "token-a", "")
	stored, _ := os.ReadFile(config.KeyFile)
	info, err := os.Stat(config.KeyFile)
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatal(info, err)
	}

	next := newHost(t, config)
	if !admits(next, key) || strings.Contains(string(stored), key) || strings.Contains(string(stored), "token-a") {
		t.Errorf("the key is lost, or a secret is in %s", stored)
	}
	for _, field := range gjson.GetBytes(stored, "keys.0.@values").Array() {
		if admits(next, field.Str) {
			t.Errorf("the stored %s serves as a credential", field)
		}
	}
	if err := next.DropKeys(); err != nil || admits(next, key) || admits(newHost(t, config), key) {
		t.Errorf("the key outlasted its drop: %v", err)
	}
}

func TestOnlyAKeyFileOfAKnownVersionIsRead(t *testing.T) {
	keys := `"keys":[{"id":"x","sha256":"2c70e12b7a0646f92279f427c7b38e7334d8e5389cff167a1dc30e73f826b683","address":"127.0.0.1:4747","tokenId":"y","cwd":"/a"}]}`
	for content, read := range map[string]bool{`{"version":2,` + keys: true, `{"version":3,` + keys: false, `{"vers`: false} {
		config := Config{KeyFile: filepath.Join(t.TempDir(), "keys.json")}
		if err := os.WriteFile(config.KeyFile, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if s := newHost(t, config); admits(s, "key") != read || !admits(s, trade(t, s, "token-a", "")) {
			t.Errorf("with %s", content)
		}
	}
}

func TestKeysAreBoundedAndABrowserThatSignsInAgainEvictsOnlyItsOwn(t *testing.T) {
	s := newHost(t, Config{})
	phone, desktop := trade(t, s, "token-a", ""), trade(t, s, "token-a", "")
	for range 2 * maxKeys {
		desktop = trade(t, s, "token-a", `{"replaces":"`+digestOf(desktop).id()+`"}`)
	}
	if !admits(s, phone) || !admits(s, desktop) {
		t.Error("a browser was signed out")
	}
	for range maxKeys {
		trade(t, s, "token-a", "")
	}
	if admits(s, phone) || len(s.keys.keys) != maxKeys {
		t.Errorf("%d keys are kept", len(s.keys.keys))
	}
}

func TestTheProofNeedsNoSecretAndCoversTheListeningAddressWhateverHostSays(t *testing.T) {
	s := newHost(t, Config{})
	for _, secret := range []string{"token-a", trade(t, s, "token-a", "")} {
		w := ask(s, "GET", challengePath+"?nonce=n&id="+digestOf(secret).id(), "", "Authorization", "", "Host", "localhost:9000")
		want := hmac.New(sha256.New, []byte(digestOf(secret)))
		want.Write([]byte("127.0.0.1:4747\nn"))
		if got := gjson.Parse(w.Body.String()); got.Get("address").Str != "127.0.0.1:4747" || got.Get("proof").Str != hex.EncodeToString(want.Sum(nil)) {
			t.Errorf("got %s", w.Body)
		}
	}
	if w := askWith(s, "", "GET", challengePath+"?nonce=n&id="+digestOf("unknown").id()); w.Code != http.StatusUnauthorized {
		t.Errorf("an unknown id: %d", w.Code)
	}
}

func TestAKeyIsWorthlessOnAnotherPort(t *testing.T) {
	s := newHost(t, Config{})
	key := trade(t, s, "token-a", "")
	moved := httptest.NewServer(s)
	t.Cleanup(moved.Close)
	for _, path := range []string{"/path", challengePath + "?nonce=n&id=" + digestOf(key).id()} {
		if response := get(t, moved.URL+path, key); response.StatusCode != http.StatusUnauthorized {
			t.Errorf("%s: %s", path, response.Status)
		}
	}
}

func TestSigningOutEndsKeysTokensAndTheirOpenRequests(t *testing.T) {
	var s *Server
	s = newHost(t, Config{RenewTokens: func(ctx context.Context) error {
		s.SetTerminal(Terminal{ID: "a", Token: "renewed"})
		s.RemoveTerminal("b")
		return ctx.Err()
	}})
	url, key := listen(t, s).URL+"/global/event", trade(t, s, "token-a", "")
	streams := []io.Reader{openStream(t, url, key), openStream(t, url, "token-a"), openStream(t, url, "token-b")}
	polled := make(chan int)
	go func() { polled <- askWith(s, key, "GET", "/api/data-canvas/ops?sessionId=s").Code }()
	for len(s.requests) <= len(streams) {
		runtime.Gosched()
	}

	if w := askWith(s, "token-b", "POST", "/api/easel/sign-out"); w.Code != http.StatusNoContent {
		t.Fatalf("%d %s", w.Code, w.Body)
	}
	for _, stream := range streams {
		_, _ = io.Copy(io.Discard, stream)
	}
	select {
	case <-polled:
	case <-time.After(surface.MaxHold / 2):
		t.Error("the poll is still open")
	}
	if admits(s, key) || admits(s, "token-a") || admits(s, "token-b") || !admits(s, trade(t, s, "renewed", "")) {
		t.Error("an old credential works, or the new one does not")
	}
}

func TestKeysEndEvenIfTheTokensCannotBeRenewed(t *testing.T) {
	s := newHost(t, Config{RenewTokens: func(context.Context) error { return errors.New("disk full") }})
	key := trade(t, s, "token-a", "")
	if w := askWith(s, key, "POST", "/api/easel/sign-out"); w.Code != 500 || !strings.Contains(w.Body.String(), "disk full") || admits(s, key) {
		t.Errorf("%d %s", w.Code, w.Body)
	}
}
