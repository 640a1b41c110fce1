package httpfront

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gorilla/mux"
	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge"
	"github.com/pi-easel/pi-easel/bridge/settings"
	"github.com/pi-easel/pi-easel/rpc"
)

func newServer(t *testing.T, app fstest.MapFS) *Server {
	t.Helper()
	dir := t.TempDir()
	hub := bridge.New(bridge.Config{AgentDir: t.TempDir(), Cwd: dir, MaxWorkers: 1})
	t.Cleanup(hub.Close)
	proxy, _ := settings.ParseOrigins("HTTPS://Easel.Example:443/")
	allowed := settings.Open(settings.Config{Started: settings.Values{AllowOrigin: proxy}})
	s := New(hub, Config{Version: "1", Port: 4747, Cwd: dir, App: app, Settings: allowed})
	s.SetTerminal(Terminal{Token: "secret", Cwd: dir})
	return s
}

// ask sends a request from the page itself. Headers, in pairs, replace its own; an empty one is left out.
func ask(s *Server, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, "http://127.0.0.1:4747"+path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer secret")
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, onUsualPort(r))
	return w
}

// onUsualPort makes a request look as if the server had accepted it on port 4747.
func onUsualPort(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 4747}))
}

func TestEveryRouteRefusesAMissingSecretAForeignHostAndAForeignOrigin(t *testing.T) {
	s := newServer(t, nil)
	walked := 0
	err := s.router.Walk(func(route *mux.Route, _ *mux.Router, _ []*mux.Route) error {
		template, err := route.GetPathTemplate()
		path := regexp.MustCompile(`\{.*?\}`).ReplaceAllString(template, "x")
		methods, _ := route.GetMethods()
		for _, method := range append(methods, http.MethodGet, http.MethodPost) {
			walked++
			for _, refusal := range []struct {
				header, value string
				status        int
			}{
				{"Authorization", "", 401},
				{"Authorization", "Bearer secre", 401},
				{"Authorization", "Basic c2VjcmV0Og==", 401}, // the secret as the user's name
				{"Host", "rebound.example:4747", 403},
				{"Host", "127.0.0.1.example", 403},
				{"Origin", "https://other.example", 403},
				{"Origin", "http://127.0.0.1:8080", 403},
				{"Origin", "http://easel.example", 403},
				{"Origin", "null", 403},
			} {
				if isPublic(path) && refusal.status == 401 {
					continue
				}
				w := ask(s, method, path+"?token=secret", "", refusal.header, refusal.value)
				if w.Code != refusal.status || w.Header().Get("WWW-Authenticate")+w.Header().Get("Access-Control-Allow-Origin") != "" {
					t.Errorf("%s %s with %s %q: %d %v", method, path, refusal.header, refusal.value, w.Code, w.Header())
				}
				if w.Code == 403 && !strings.Contains(w.Body.String(), "--allow-origin") {
					t.Errorf("the refusal names no option: %s", w.Body)
				}
			}
		}
		return err
	})
	if err != nil || walked < 200 {
		t.Errorf("walked %d: %v", walked, err)
	}
}

func TestTunnelsProxiesAndBothSchemesGetIn(t *testing.T) {
	s := newServer(t, nil)
	for name, headers := range map[string][]string{
		"Basic":                      {"Authorization", "Basic b3BlbmNvZGU6c2VjcmV0"},
		"ssh -L to another port":     {"Host", "localhost:9000", "Origin", "http://localhost:9000"},
		"IPv6":                       {"Host", "[::1]:9000"},
		"a proxy that keeps Host":    {"Host", "easel.example", "Origin", "https://easel.example"},
		"a proxy that rewrites Host": {"Origin", "https://easel.example"},
	} {
		if w := ask(s, "GET", "/session", "", headers...); w.Code != 200 {
			t.Errorf("%s: %d %s", name, w.Code, w.Body)
		}
	}
	w := ask(s, "OPTIONS", "/session", "", "Authorization", "", "Origin", "https://easel.example", "Access-Control-Request-Headers", "authorization")
	if w.Code != 204 || w.Header().Get("Access-Control-Allow-Origin") != "https://easel.example" || w.Header().Get("Access-Control-Allow-Headers") != "authorization" {
		t.Errorf("preflight: %d %v", w.Code, w.Header())
	}
}

func TestRoutesAnswerBadAndSwitchedOffRequestsInJSON(t *testing.T) {
	s := newServer(t, fstest.MapFS{"index.html": {Data: []byte("<html>")}})
	session := "/session/" + gjson.Get(ask(s, "POST", "/session", "").Body.String(), "id").Str
	for _, scenario := range []struct {
		method, path, body string
		status             int
		holds              string
	}{
		{"GET", "/nothing", "", 404, "not found"},
		{"GET", "/api/nothing.html", "", 404, "not found"},
		{"GET", "//session/../x", "", 404, "not found"},
		{"PUT", "/session", "", 405, "does not take PUT"},
		{"GET", "/session/none", "", 404, "NotFoundError"},
		{"GET", "/session?limit=-1", "", 400, "whole number"},
		{"POST", "/session?directory=relative", "", 400, "absolute path"},
		{"GET", session + "/message", "", 200, "[]"},
		{"GET", session + "/message?before=none", "", 404, "not found"},
		{"PATCH", session, `{"title":" "}`, 400, "empty"},
		{"PATCH", session, `{"title":"named"}`, 200, `"title":"named"`},
		{"PATCH", session, strings.Repeat(" ", smallBody+1), 413, "at most 1 MB"},
		{"POST", session + "/prompt_async", `{"parts":`, 400, "JSON"},
		{"POST", session + "/prompt_async", strings.Repeat("[", 20_000), 400, "JSON"},
		{"POST", session + "/prompt_async", strings.Repeat(" ", largeBody+1), 413, "at most 32 MB"},
		{"POST", session + "/prompt_async", `{"parts":[]}`, 400, "empty"},
		{"POST", session + "/prompt_async", `{"text":"x","delivery":"now"}`, 400, "steer"},
		{"POST", session + "/prompt_async", `{"parts":[{"type":"file","url":"https://a.example/b.png"}]}`, 400, "parts[0]"},
		{"POST", session + "/prompt_async", `{"parts":[{"type":"file","url":"data:image/png;base64,AAAA"}]}`, 400, "PNG, JPEG, GIF or WebP"},
		{"POST", session + "/prompt_async", `{"text":"x"}`, 422, "cannot start Pi"},
		{"POST", session + "/abort", "", 200, "true"},
		{"GET", "/api/data-canvas/ops", "", 400, "sessionId"},
		{"GET", "/api/data-canvas/ops?sessionId=a&sessionId=b&hold=0", "", 200, `{"operations":[]}`},
		{"POST", "/api/data-canvas/settle", `{"sessionId":"a","results":[{"id":"late","ok":true}]}`, 200, `"settled":0`},
		{"GET", "/pty", "", 200, "[]"},
		{"GET", "/lsp", "", 200, "[]"},
		{"GET", "/mcp", "", 200, "{}"},
		{"GET", "/vcs", "", 200, "{}"},
		{"GET", "/experimental/worktree", "", 200, "[]"},
		{"POST", "/pty", "", 501, "switched off"},
		{"POST", "/mcp/x/connect", "", 501, "switched off"},
		{"DELETE", "/experimental/worktree", "", 501, "switched off"},
		{"GET", "/api/vcs/info", "", 501, "switched off"},
	} {
		w := ask(s, scenario.method, scenario.path, scenario.body)
		if w.Code != scenario.status || !strings.Contains(w.Body.String(), scenario.holds) || w.Header().Get("Content-Type") != "application/json" {
			t.Errorf("%s %s %.40s: %d %s", scenario.method, scenario.path, scenario.body, w.Code, w.Body)
		}
	}
}

func TestTooManyOpenRequestsAreRefusedAtOnce(t *testing.T) {
	s := newServer(t, nil)
	for range maxRequests {
		s.requests <- struct{}{}
	}
	if w := ask(s, "GET", "/session", ""); w.Code != 429 {
		t.Errorf("got %d", w.Code)
	}
}

func TestThePageNeedsNoSecretAndHasAStrictPolicy(t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(zipper, "code")
	_ = zipper.Close()
	s := newServer(t, fstest.MapFS{"assets/a.js.gz": {Data: zipped.Bytes()}})

	page := ask(s, "GET", "/", "", "Authorization", "")
	if policy := page.Header().Get("Content-Security-Policy"); !strings.Contains(page.Body.String(), "scripts/build") || policy != basePolicy {
		t.Errorf("the unbuilt page: %s, with %s", page.Body, policy)
	}
	if w := ask(s, "GET", "/assets/a.js", "", "Authorization", ""); w.Body.String() != "code" || !strings.Contains(w.Header().Get("Content-Type"), "javascript") {
		t.Errorf("plain: %q %v", w.Body, w.Header())
	}
	if w := ask(s, "GET", "/assets/a.js", "", "Accept-Encoding", "gzip"); w.Body.String() != zipped.String() || w.Header().Get("Content-Encoding") != "gzip" {
		t.Errorf("compressed: %v", w.Header())
	}
}

func TestPlainHTTPIsRefusedUnderANameThatIsAllowedWithHTTPS(t *testing.T) {
	s := newServer(t, nil)
	for _, host := range []string{"easel.example", "easel.example:8080"} {
		if w := ask(s, "GET", "/session", "", "Host", host, "Origin", "http://"+host); w.Code != 403 {
			t.Errorf("%s: %d", host, w.Code)
		}
	}
}

func TestAnUnfinishedRequestWithoutTheSecretHoldsNoSlotAndLosesItsConnection(t *testing.T) {
	s := newServer(t, nil)
	s.config.Recorder = rpc.NewRecorder(io.Discard)
	s.requests = make(chan struct{}) // no slot is free, so a request that wants one gets 429
	address := listen(t, s).Listener.Addr().String()
	connections := map[net.Conn]string{}
	for request, status := range map[string]string{
		"POST " + healthPath: "405", "GET " + healthPath: "200", "GET " + challengePath: "401",
		"POST /session": "401", "GET /": "200", "OPTIONS /session": "204",
	} {
		connection, err := net.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = connection.Close() })
		_ = connection.SetDeadline(time.Now().Add(30 * time.Second))
		_, _ = io.WriteString(connection, request+" HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
		connections[connection] = status
	}
	for connection, status := range connections {
		if response, err := io.ReadAll(connection); err != nil || !strings.HasPrefix(string(response), "HTTP/1.1 "+status) {
			t.Errorf("want %s and a closed connection, got %v after %q", status, err, response)
		}
	}
}

func TestASlowBodyWithTheSecretIsWaitedFor(t *testing.T) {
	body, write := io.Pipe()
	time.AfterFunc(publicBodyTimeout*3/2, func() {
		_, _ = io.WriteString(write, "{}")
		_ = write.Close()
	})
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, listen(t, newServer(t, nil)).URL+"/session", body)
	request.Header.Set("Authorization", "Bearer secret")
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
	_ = response.Body.Close()
}

func TestAPanicIsALogged500AndFreesItsSlot(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	s := newServer(t, nil)
	s.router.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic("out of range") })
	w := ask(s, "GET", "/broken", "")
	if w.Code != 500 || gjson.Get(w.Body.String(), "name").Str != "UnknownError" || len(s.requests) != 0 {
		t.Errorf("%d %s, with %d slots held", w.Code, w.Body, len(s.requests))
	}
	if !strings.Contains(log.String(), "out of range") || !strings.Contains(log.String(), "guard_test.go") {
		t.Errorf("the log lacks the cause or the stack: %s", &log)
	}
}
