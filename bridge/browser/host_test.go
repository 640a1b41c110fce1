package browser

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

// testServer has one page, which passes on the cookies of each request for it. It needs no picker.
type testServer struct {
	url     string
	cookies chan string
	revoked chan struct{}
}

func (s testServer) Picker() (string, error)      { return "", nil }
func (s testServer) Site(app App) (Site, error)   { return Site{URL: app.Path}, nil }
func (s testServer) SidecarPorts() []int          { return nil }
func (s testServer) UnseenLink() (string, func()) { return s.url, func() { s.revoked <- struct{}{} } }

func newTestHost(t *testing.T) (*Host, testServer) {
	if _, err := devtools.FindProgram(""); errors.Is(err, ErrNoBrowser) {
		t.Skip(err) // the full test command installs one
	}
	s := testServer{cookies: make(chan string, 10), revoked: make(chan struct{}, 10)}
	app := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			s.cookies <- fmt.Sprint(r.URL.Path, r.Cookies())
		}
	}))
	t.Cleanup(app.Close)
	s.url = app.URL + "/"
	h := New(Config{AgentDir: t.TempDir(), IdleTimeout: 50 * time.Millisecond, ProjectOf: func(directory string) string { return directory }})
	h.SetServer(s)
	t.Cleanup(h.Close)
	return h, s
}

func TestTheUnseenPageEndsWhenIdleAndStartsAgain(t *testing.T) {
	h, server := newTestHost(t)
	for range 2 {
		life, release, err := h.Unseen.Use(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		<-server.cookies
		release()
		<-life.Done()
		<-server.revoked
	}
}

// ask returns once the viewer's request has been answered.
func ask(t *testing.T, v *Viewer, r Request) {
	t.Helper()
	v.Handle(t.Context(), r)
	for {
		u, err := v.Next(t.Context())
		if err != nil || u.Reply != nil && u.Reply.Error != "" {
			t.Fatal(err, u.Reply)
		}
		if u.Reply != nil {
			return
		}
	}
}

func TestATabThatNobodyWatchesClosesAndReturnsWithItsAddressAndStoredCookies(t *testing.T) {
	h, server := newTestHost(t)
	viewer, err := h.Tabs.View("s", App{"/project", server.url})
	if err != nil {
		t.Fatal(err)
	}
	defer viewer.Close()
	viewer.Handle(t.Context(), Request{Size: &Size{Width: 400, Height: 300}})
	ask(t, viewer, Request{Open: &Opening{Address: "/cart"}})
	page, _ := viewer.tab.pages.front()
	for page.State().Document == "" {
		if _, err := viewer.Next(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	viewer.Handle(t.Context(), Request{Size: &Size{}})
	<-page.Life().Done()

	// Once the browser has exited, its file is replaced by one of the first format.
	profiles, _ := filepath.Glob(filepath.Join(h.setup.AgentDir, "easel", "browser", "projects", "*"))
	lock := flock.New(filepath.Join(profiles[0], "1.lock"))
	if err := errors.Join(lock.Lock(), lock.Close()); err != nil {
		t.Fatal(err)
	}
	copyFixture(t, "cookies-1.json", filepath.Join(profiles[0], "1", "easel-cookies.json"))
	viewer.Handle(t.Context(), Request{Size: &Size{Width: 400, Height: 300}})
	ask(t, viewer, Request{Open: &Opening{}})
	if first, second := <-server.cookies, <-server.cookies; first != "/cart[]" || second != "/cart[user=ada]" {
		t.Errorf("the server got %s and %s", first, second)
	}
}

func copyFixture(t *testing.T, name, to string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, data, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestPreferencesOfTheFirstFormatHoldForEveryPageOfTheirServer(t *testing.T) {
	apps := &Apps{dir: t.TempDir()}
	copyFixture(t, "app-1.json", filepath.Join(apps.dir, "6a8a6536b9c2a9dd99da9dcb27835c9d.json"))
	want := Preferences{Version: 1, Port: 20417, Live: true, DataFiles: []string{"data/sales.csv"}}
	if diff := cmp.Diff(want, apps.Get(App{"/project", "http://localhost:5173/cart"})); diff != "" {
		t.Error(diff)
	}
}
