package httpfront

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/pi-easel/pi-easel/bridge"
)

// servedProject is a server with one session, in a folder of sample files. Beside the folder lies secret.txt.
type servedProject struct {
	t       *testing.T
	dir     string
	url     string
	session string // the prefix of its routes
}

func serveProject(t *testing.T) servedProject {
	t.Helper()
	parent, _ := filepath.EvalSymlinks(t.TempDir())
	dir := filepath.Join(parent, "project")
	if err := os.CopyFS(parent, fstest.MapFS{
		"secret.txt":            {Data: []byte("secret")},
		"project/page.html":     {Data: []byte("<script>alert(1)</script>")},
		"project/data/dot.gif":  {Data: []byte("GIF89a\x00")},
		"project/data/rows.csv": {Data: []byte("a,b\n")},
		"project/escape":        {Data: []byte("../secret.txt"), Mode: os.ModeSymlink},
	}); err != nil {
		t.Fatal(err)
	}
	hub := bridge.New(bridge.Config{AgentDir: t.TempDir(), Cwd: dir})
	t.Cleanup(hub.Close)
	session, err := hub.Sessions.Create(dir, "")
	if err != nil {
		t.Fatal(err)
	}
	front := New(hub, Config{Cwd: dir, App: fstest.MapFS{}})
	front.SetTerminal(Terminal{Token: "token", Cwd: dir})
	server := httptest.NewServer(front)
	t.Cleanup(server.Close)
	return servedProject{t, dir, server.URL, "/api/easel/session/" + session.ID}
}

func (p servedProject) request(method, path, body string) *http.Response {
	p.t.Helper()
	request, _ := http.NewRequestWithContext(p.t.Context(), method, p.url+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer token")
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func TestFileRoutes(t *testing.T) {
	p := serveProject(t)
	for _, scenario := range []struct {
		method, path string
		status       int
		holds        string
	}{
		{"GET", p.session + "/document?path=data/rows.csv", 200, "a,b\n"},
		{"GET", p.session + "/document?path=data/rows.csv&limit=3", 413, "too large"},
		{"GET", p.session + "/document?path=data/rows.csv&limit=many", 400, "whole number"},
		{"GET", p.session + "/document?path=missing", 404, "missing"},
		{"GET", p.session + "/document?path=data", 400, "not a file"},
		{"GET", p.session + "/document?path=escape", 403, "outside the project"},
		{"GET", p.session + "/document?path=secret.txt&directory=" + filepath.Dir(p.dir), 404, "secret.txt"},
		{"PUT", p.session + "/document?path=../new.txt", 403, "outside the project"},
		{"PUT", p.session + "/document?path=page.html", 409, "already exists"},
		{"GET", p.session + "/facts?path=data/dot.gif", 200, `{"size":7,"mediaType":"image/gif","extension":".gif","kind":"image"`},
		{"GET", p.session + "/facts?path=escape", 403, "outside the project"},
		{"GET", p.session + "/download?path=data/rows.csv", 200, "a,b\n"},
		{"GET", p.session + "/download?path=data", 400, "not a file"},
		{"GET", p.session + "/download?path=escape", 403, "outside the project"},
		{"GET", p.session + "/files?path=data", 200, `"path":"data/dot.gif"`},
		{"GET", p.session + "/files?path=page.html", 400, "not a folder"},
		{"GET", p.session + "/find?query=da", 200, `["data/dot.gif","data/rows.csv"]`},
		{"GET", "/api/easel/session/nobody/files", 404, "not found"},

		{"GET", "/file?path=.", 200, `"type":"directory"`},
		{"GET", "/file?path=..", 403, "outside the project"},
		{"GET", "/file/content?path=data/rows.csv", 200, `{"type":"text","content":"a,b\n"}`},
		{"GET", "/file/content?path=data/dot.gif", 200, `"content":"R0lGODlhAA==","encoding":"base64","mimeType":"image/gif"`},
		{"GET", "/file/content?path=escape", 403, "outside the project"},
		{"GET", "/file/content?path=secret.txt&directory=" + filepath.Dir(p.dir), 403, "has no session"},
		{"GET", "/find?pattern=outside&directory=" + filepath.Dir(p.dir), 403, `"code":"outside-project"`},
		{"GET", "/project/current?directory=" + filepath.Dir(p.dir), 200, "worktree"},
		{"GET", "/file/content?path=secret.txt&directory=" + filepath.Dir(p.dir), 200, `"type":"text"`},
		{"GET", "/find?pattern=,b$", 200, `[{"path":{"text":"data/rows.csv"},"lines":{"text":"a,b\n"},"line_number":1,` +
			`"absolute_offset":0,"submatches":[{"match":{"text":",b"},"start":1,"end":3}]}]`},
		{"GET", "/find?pattern=nothing(", 200, `[]`},
		{"GET", "/find/file?query=da&dirs=true&limit=2", 200, `["data/","data/dot.gif"]`},
		{"GET", "/find/file?query=&type=directory", 200, `["data/"]`},

		{"GET", "/api/files/list?directory=&path=data", 200, `{"files":[{"name":"dot.gif"`},
		{"GET", "/api/files/read?path=data/rows.csv", 200, `"content":"a,b\n"`},
		{"GET", "/api/find/files?query=rows", 200, `{"files":["data/rows.csv"]}`},
	} {
		response := p.request(scenario.method, scenario.path, "")
		body, _ := io.ReadAll(response.Body)
		if response.StatusCode != scenario.status || !strings.Contains(string(body), scenario.holds) {
			t.Errorf("%+v: got %d %s", scenario, response.StatusCode, body)
		}
	}
}

func TestADocumentIsServedAsAnInertDownload(t *testing.T) {
	p := serveProject(t)
	for _, route := range []string{"/document", "/download"} {
		header := p.request("GET", p.session+route+"?path=page.html", "").Header
		for name, want := range map[string]string{
			"Content-Type":            "application/octet-stream",
			"Content-Disposition":     "attachment",
			"X-Content-Type-Options":  "nosniff",
			"Content-Security-Policy": "sandbox",
		} {
			if !strings.Contains(header.Get(name), want) {
				t.Errorf("%s: %s is %q, want %q", route, name, header.Get(name), want)
			}
		}
	}
}

func TestASaveNeedsTheCurrentRevisionAndIsAnnounced(t *testing.T) {
	p := serveProject(t)
	events := bufio.NewScanner(p.request("GET", "/global/event", "").Body)
	document := p.session + "/document?path=data/rows.csv"
	first := p.request("GET", document, "").Header.Get("X-Revision")

	second := p.request("PUT", document+"&base="+first, "a,c\n").Header.Get("X-Revision")

	if status := p.request("PUT", document+"&base="+first, "a,d\n").StatusCode; status != http.StatusConflict {
		t.Errorf("a save on the old revision got %d", status)
	}
	if status := p.request("GET", document+"&known="+second, "").StatusCode; status != http.StatusNoContent {
		t.Errorf("a read of the known revision got %d", status)
	}
	want := fmt.Sprintf(`"easel.file","properties":{"path":%q,"revision":%q}`, filepath.Join(p.dir, "data/rows.csv"), second)
	for !strings.Contains(events.Text(), want) {
		if !events.Scan() {
			t.Fatalf("the stream ended without %s", want)
		}
	}
}
