package httpfront

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/attachments"
)

func TestAnAttachedFileCanBeReadButNotChanged(t *testing.T) {
	p := serveProject(t)
	var file attachments.File
	if err := json.NewDecoder(p.request("POST", p.session+"/attachments?name=a+b.csv", "caf\xe9").Body).Decode(&file); err != nil {
		t.Fatal(err)
	}
	link := filepath.Join(filepath.Dir(file.Path), "link")
	if err := os.Symlink(filepath.Join(p.dir, "../secret.txt"), link); err != nil {
		t.Fatal(err)
	}
	path := "?path=" + url.QueryEscape(file.Path)
	for _, scenario := range []struct {
		method, path string
		status       int
		holds        string
	}{
		{"GET", "/facts" + path, 200, `"size":4`},
		{"PUT", "/encoding" + path + "&encoding=latin1", 204, ""},
		{"GET", "/document" + path + "&decode=true", 200, "café"},
		{"PUT", "/document" + path, 403, `"code":"attachment-read-only"`},
		{"GET", "/download" + path, 200, "caf\xe9"},
		{"GET", "/document" + path + "/../../../../encodings.json", 403, "outside the project"},
		{"GET", "/download?path=" + url.QueryEscape(link), 403, "outside the project"},
	} {
		response := p.request(scenario.method, p.session+scenario.path, "")
		body, _ := io.ReadAll(response.Body)
		if response.StatusCode != scenario.status || !strings.Contains(string(body), scenario.holds) {
			t.Errorf("%+v: got %d %s", scenario, response.StatusCode, body)
		}
	}
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	request := httptest.NewRequest("POST", "/", nil)
	request.ContentLength = attachments.MaxBytes + 1
	_, err := attach(nil, request)
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); !isTooLarge {
		t.Errorf("got %v", err)
	}
}
