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

	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

const parent = "http://127.0.0.1:4747"

func newTestManager(t *testing.T) *Manager {
	return newManagerIn(t, t.TempDir())
}

func newManagerIn(t *testing.T, agentDir string) *Manager {
	m := NewManager(Config{
		Picker: func() (fs.File, error) { return nil, fs.ErrNotExist }, OnStatus: func(browser.App) {},
		Apps: browser.New(browser.Config{AgentDir: agentDir}).Apps, SidecarPorts: func() []int { return nil },
	})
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

func appAt(directory, path string) browser.App { return browser.App{Directory: directory, Path: path} }

func mustOpen(t *testing.T, m *Manager, app browser.App) Status {
	t.Helper()
	status, err := m.Open(app, parent)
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
		if _, err := newProxy(&preview{App: appAt("", target)}, []int{4747}); !errors.Is(err, ErrTarget) {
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
	status := mustOpen(t, m, appAt(t.TempDir(), server.URL+"/base/?a=1#top"))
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
	if response, _ := get(t, mustOpen(t, m, appAt(t.TempDir(), own)), "/"); response.StatusCode != http.StatusForbidden {
		t.Errorf("a preview of a preview got %s", response.Status)
	}
}

func TestAFilesPreviewServesOnlyWebAssetsAndOnlyWithItsCredential(t *testing.T) {
	project := newProject(t,
		map[string]string{"a.html": "<p>", "app.js": "code", ".env": "secret", ".git/x.js": "secret", "key.pem": "secret", ".hidden/b.html": "secret"},
		map[string]string{"env.js": ".env", "out.js": "../outside.js", "git": ".git", "key.js": "key.pem"})
	m := newTestManager(t)
	status := mustOpen(t, m, appAt(project, filepath.Join(project, "a.html")))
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
	if _, err := m.Open(appAt(project, filepath.Join(project, ".hidden/b.html")), parent); !errors.Is(err, ErrTarget) {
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
		page, _ := io.ReadAll(withPicker(strings.NewReader(strings.Replace(want, "|", "", 1)), "|"))
		if got := string(page); got != want {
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
		{"/cart/7", "<head>\n<script></script>\n</head>\n<h1>Shop</h1>", `<h1 data-easel-source="web/index.html:2#`},
		{"/", "<h1>Made by a program</h1>", "<h1>"},
		{"/twin.html", "<p>Twin</p>", "<p>"},
	} {
		if got := string(markIfServedFromFile([]byte(c[1]), project, c[0])); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %q, want %s", c[0], got, c[2])
		}
	}
}

func TestADataFileIsWithheldUntilTheUserAllowsIt(t *testing.T) {
	project := newProject(t, map[string]string{"a.html": "<p>", "a.csv": "secret", "b.json": "secret", "keys.js": "secret", "a.png": "picture"},
		map[string]string{"style.css": "b.json"})
	agentDir, app := t.TempDir(), appAt(project, filepath.Join(project, "a.html"))
	m := newManagerIn(t, agentDir)
	status := mustOpen(t, m, app)
	expect := func(name, purpose string, want int) {
		t.Helper()
		if response, _ := get(t, status, status.Root+name, "Sec-Fetch-Dest", purpose); response.StatusCode != want {
			t.Errorf("%s for %s: got %s", name, purpose, response.Status)
		}
	}
	for _, refused := range [][2]string{{"a.csv", "empty"}, {"a.csv", "iframe"}, {"b.json", "json"}, {"style.css", "empty"}, {"keys.js", "empty"}} {
		expect(refused[0], refused[1], http.StatusForbidden)
	}
	expect("keys.js", "script", http.StatusOK)
	expect("a.png", "empty", http.StatusOK)
	expect("missing.csv", "empty", http.StatusNotFound)
	if got := mustOpen(t, m, app).Withheld; !slices.Equal(got, []string{"a.csv", "b.json", "keys.js"}) {
		t.Errorf("the user is asked about %q", got)
	}

	if err := m.Choose(app, Choice{Allow: []string{"a.csv"}}); err != nil {
		t.Fatal(err)
	}
	if now := mustOpen(t, m, app); now.Version == status.Version || now.Withheld != nil {
		t.Errorf("got %+v", now)
	}
	m.Close()
	status = mustOpen(t, newManagerIn(t, agentDir), app)
	expect("a.csv", "empty", http.StatusOK)
	expect("b.json", "empty", http.StatusForbidden)
}

func TestAServerKeepsItsPortForAllItsPagesAndTheNextSidecar(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	agentDir, project := t.TempDir(), t.TempDir()
	first := newManagerIn(t, agentDir)
	port := mustOpen(t, first, appAt(project, server.URL+"/")).Port
	if cart := mustOpen(t, first, appAt(project, server.URL+"/cart")); cart.Port != port || cart.Start != "/cart" {
		t.Errorf("another page got %+v, want port %d", cart, port)
	}
	if beside := mustOpen(t, newManagerIn(t, agentDir), appAt(project, server.URL+"/")).Port; beside == port {
		t.Errorf("two sidecars got port %d", port)
	}
	first.Close()
	if next := mustOpen(t, newManagerIn(t, agentDir), appAt(project, server.URL+"/")).Port; next != port {
		t.Errorf("the next sidecar got port %d, want %d", next, port)
	}
}

func TestAFailedRequestMakesAnAppLiveOnlyIfItsServerListens(t *testing.T) {
	api, gone := httptest.NewServer(http.NotFoundHandler()), httptest.NewServer(nil)
	defer api.Close()
	m, app := newTestManager(t), appAt(t.TempDir(), api.URL+"/")
	mustOpen(t, m, app)
	gone.Close()
	for _, server := range []*httptest.Server{gone, api} {
		if err := m.Choose(app, Choice{RefusedBy: server.URL}); err != nil || mustOpen(t, m, app).Live != (server == api) {
			t.Errorf("after %s: %v, %+v", server.URL, err, mustOpen(t, m, app))
		}
	}
}

// endless repeats a byte, and counts what has been read of it.
type endless struct{ read int }

func (e *endless) Read(into []byte) (int, error) {
	e.read += copy(into, strings.Repeat("x", len(into)))
	return len(into), nil
}

func TestAnEndlessPageIsPassedOnAfterItsStart(t *testing.T) {
	for start, limit := range map[string]int{"": 8 << 10, "<!doctype html>\n": 8 << 10, "<!--": 1 << 20, `<html lang="`: 1 << 20} {
		rest := &endless{}
		page, _ := io.ReadAll(io.LimitReader(withPicker(io.MultiReader(strings.NewReader(start), rest), "|"), 100))
		if rest.read > limit || !strings.Contains(string(page), "|") {
			t.Errorf("after %q: read %d bytes for %q", start, rest.read, page)
		}
	}
}

func TestARangeOfAFileIsServedWithoutReadingAllOfIt(t *testing.T) {
	project := newProject(t, map[string]string{"a.html": "<p>", "film.mp4": ""}, nil)
	const size = 2 * workspace.MaxFileBytes // more than can be read at once
	if err := os.Truncate(filepath.Join(project, "film.mp4"), size); err != nil {
		t.Fatal(err)
	}
	status := mustOpen(t, newTestManager(t), appAt(project, filepath.Join(project, "a.html")))
	response, body := get(t, status, status.Root+"film.mp4", "Range", "bytes=-10")
	if want := fmt.Sprintf("bytes %d-%d/%d", size-10, size-1, size); response.Header.Get("Content-Range") != want || len(body) != 10 {
		t.Errorf("got %s, %v", response.Status, response.Header)
	}
}

func TestAMarkedLineIsLeftOutOnceItHasBeenEdited(t *testing.T) {
	const page = "<li>Tea\n<li>Milk"
	project := newProject(t, map[string]string{"same.html": page, "edited.html": "<li>Jam\n" + page}, nil)
	milk := scanTags([]byte(page))[1]
	found := FindSources(t.Context(), project, []SourceHint{
		{File: "same.html", Line: milk.line, Checksum: milk.checksum}, {File: "edited.html", Line: milk.line, Checksum: milk.checksum},
	})
	if found[0].File != "same.html" || found[0].Line != 2 || found[1].File != "" {
		t.Errorf("got %+v", found)
	}
}
