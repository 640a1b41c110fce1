package preview

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

const parent = "http://127.0.0.1:4747"

func newTestManager(t *testing.T) *Manager {
	m := NewManager(Config{Picker: func() (fs.File, error) { return nil, fs.ErrNotExist }, OnStatus: func(Target) {}})
	t.Cleanup(m.Close)
	return m
}

// newProject makes a folder of these files. Beside it lies outside.js.
func newProject(t *testing.T, files map[string]string, links map[string]string) string {
	t.Helper()
	all := fstest.MapFS{"outside.js": {Data: []byte("secret")}}
	for name, content := range files {
		all["project/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	for name, target := range links {
		all["project/"+name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, all); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "project")
}

func mustOpen(t *testing.T, m *Manager, target Target) Status {
	t.Helper()
	status, err := m.Open(target, parent, nil)
	if err != nil {
		t.Fatal(err)
	}
	return status
}

// get sends the path as it is, with headers given as names and values.
func get(t *testing.T, status Status, path string, headers ...string) (*http.Response, string) {
	t.Helper()
	host := "127.0.0.1:" + strconv.Itoa(status.Port)
	request := &http.Request{Method: http.MethodGet, URL: &url.URL{Scheme: "http", Host: host, Opaque: path}, Header: http.Header{}}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response, string(body)
}

func TestOnlyServersOnLoopbackAreTargets(t *testing.T) {
	// These are refused by their spelling, before anything is dialled.
	for _, target := range []string{"http://example.invalid/", "http://192.0.2.1/", "http://localhost.example.invalid/", "http://localhost@example.invalid/", "http://localhost:4747/"} {
		if _, err := newProxy(&preview{Target: Target{Path: target}}, []int{4747}); !errors.Is(err, ErrTarget) {
			t.Errorf("%s: got %v", target, err)
		}
	}
}

func TestAProxyRefusesOtherSitesAndSpeaksAsTheAppsOwnTab(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Host, " ", r.Header.Get("Origin"), " ", r.Header.Get("Referer"), " ", r.RequestURI)
	}))
	defer server.Close()
	m := newTestManager(t)
	status := mustOpen(t, m, Target{t.TempDir(), server.URL + "/base/?a=1#top"})
	own := "http://127.0.0.1:" + strconv.Itoa(status.Port)
	if status.Start != "/base/?a=1#top" || status.Down {
		t.Errorf("got %+v", status)
	}
	want := fmt.Sprintf("%s %s %[2]s/from /a%%2Fb", server.Listener.Addr(), server.URL)
	if _, body := get(t, status, "/a%2Fb", "Origin", own, "Referer", own+"/from"); body != want {
		t.Errorf("the server got %q, want %q", body, want)
	}
	for _, header := range [][]string{{"Host", "example.invalid"}, {"Origin", "http://example.invalid"}, {"Origin", parent}, {"Origin", "null"}, {Header, "1"}} {
		if response, _ := get(t, status, "/", header...); response.StatusCode != http.StatusForbidden {
			t.Errorf("%v: got %s", header, response.Status)
		}
	}
	if response, _ := get(t, mustOpen(t, m, Target{t.TempDir(), own}), "/"); response.StatusCode != http.StatusForbidden {
		t.Errorf("a preview of a preview got %s", response.Status)
	}
}

func TestAFilesPreviewServesOnlyWebAssetsAndOnlyWithItsCredential(t *testing.T) {
	project := newProject(t,
		map[string]string{"a.html": "<p>", "app.js": "code", ".env": "secret", ".git/x.js": "secret", "key.pem": "secret", ".hidden/b.html": "secret"},
		map[string]string{"env.js": ".env", "out.js": "../outside.js", "git": ".git", "key.js": "key.pem"})
	m := newTestManager(t)
	status := mustOpen(t, m, Target{project, filepath.Join(project, "a.html")})
	if _, body := get(t, status, status.Root+"app.js"); body != "code" {
		t.Errorf("got %q", body)
	}
	for _, name := range []string{".env", "%2eenv", ".git/x.js", "key.pem", "env.js", "out.js", "git/x.js", "key.js", "../outside.js", "..%2foutside.js", "/" + filepath.Dir(project) + "/outside.js"} {
		if response, body := get(t, status, status.Root+name); response.StatusCode < 400 || strings.Contains(body, "secret") {
			t.Errorf("%s: got %s", name, response.Status)
		}
	}
	for _, path := range []string{"/app.js", "/wrong/app.js"} {
		if response, _ := get(t, status, path, "Referer", "http://127.0.0.1/wrong/a.html"); response.StatusCode != http.StatusNotFound {
			t.Errorf("%s: got %s", path, response.Status)
		}
	}
	if _, err := m.Open(Target{project, filepath.Join(project, ".hidden/b.html")}, parent, nil); !errors.Is(err, ErrTarget) {
		t.Errorf("a hidden page: got %v", err)
	}
}

func TestThePickerComesFirstInAnyPage(t *testing.T) {
	for _, want := range []string{
		"<!DOCTYPE html>\n<!-- <head> --><HTML lang=en>\n<Head>|<script>a</script>",
		"\ufeff<!doctype html>|<header>no head</header>",
		"|just text",
		"|",
	} {
		page, _ := io.ReadAll(withPicker(strings.NewReader(strings.Replace(want, "|", "", 1)), ""))
		if got := strings.Replace(string(page), pickerTag(""), "|", 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPolicyGainsOnlyThePicker(t *testing.T) {
	for policy, want := range map[string]string{
		"frame-ancestors 'none'; img-src 'self'": "img-src 'self'",
		"default-src 'none'":                     "default-src 'none'; script-src-elem URL",
		"Script-Src 'unsafe-inline'":             "Script-Src 'unsafe-inline'; script-src-elem 'unsafe-inline' URL",
		"script-src-elem 'strict-dynamic'":       "script-src-elem 'strict-dynamic' 'nonce-N'",
	} {
		if got := admitTo(policy, "URL", "N"); got != want {
			t.Errorf("%s: got %q, want %q", policy, got, want)
		}
	}
}

func TestAServedPageIsMarkedOnlyIfOneFileIsTheSame(t *testing.T) {
	project := newProject(t, map[string]string{
		"web/index.html": "<head></head>\n<h1>Shop</h1>", "a/twin.html": "<p>Twin</p>", "b/twin.html": "\n<p>Twin</p>",
	}, nil)
	for _, c := range [][3]string{
		{"/cart/7", "<head>\n<script></script>\n</head>\n<h1>Shop</h1>", `<h1 data-easel-source="web/index.html:2">`},
		{"/", "<h1>Made by a program</h1>", "<h1>"},
		{"/twin.html", "<p>Twin</p>", "<p>"},
	} {
		if got := string(markIfServedFromFile([]byte(c[1]), project, c[0])); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %q, want %s", c[0], got, c[2])
		}
	}
}
