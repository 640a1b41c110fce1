package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "settings.json"), content)
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q, want %q; error %v", got, want, err)
	}
}

func save(path string, change Change) error {
	_, err := update(path, change.applyTo)
	return err
}

func TestBadSettingsNameTheirCauseAndAreNeverOverwritten(t *testing.T) {
	for content, want := range map[string]string{
		"\n\n{\"port\": 1,}":           "line 3: ",
		"{ // mine\n}":                 "without comments",
		"\xff\xfe{\x00}\x00":           "UTF-8",
		`{"port": "4747"}`:             ": port must be a whole number",
		`{"remember": "true"}`:         ": remember must be true or false",
		`{"browser": 1}`:               ": browser must be text",
		`{"port": 70000}`:              "0 to 65535",
		`{"allowOrigin": "a.example"}`: "is not an origin",
		`[]`:                           "one object",
	} {
		path := fileWith(t, content)
		if _, err := Read(path); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v, want %s", content, err, want)
		}
		if err := save(path, Change{Port: new(1)}); refusal.CodeOf(err) != "settings-unreadable" {
			t.Errorf("saving over %q: %v", content, err)
		}
		wantContent(t, path, content)
	}
}

func TestReadingFillsInDefaultsAndResolvesPaths(t *testing.T) {
	path := fileWith(t, "\ufeff{\"port\": 0, \"maxWorkers\": 0, \"uiDir\": \"ui\", \"allowOrigin\": \"HTTPS://A.example:443/,http://b:81\"}\r\n")
	want := Values{MaxWorkers: 8, Checkpoints: true, UIDir: filepath.Join(filepath.Dir(path), "ui"), AllowOrigin: []string{"https://a.example", "http://b:81"}}
	if got, err := Read(path); err != nil || !cmp.Equal(got, want) {
		t.Error(err, cmp.Diff(want, got))
	}
}

func TestSavingChangesOnlyTheValueThatItNames(t *testing.T) {
	for before, after := range map[string]string{
		"":     "{\n  \"maxWorkers\": 3\n}\n",
		"null": "{\n  \"maxWorkers\": 3\n}\n",
		"{ }":  "{\n  \"maxWorkers\": 3\n}",
		`{"z": 12345678901234567890, "maxWorkers" : 9, "a": {"maxWorkers": 1}}`: `{"z": 12345678901234567890, "maxWorkers" : 3, "a": {"maxWorkers": 1}}`,
		`{"a": {"maxWorkers": 1}}`:                      `{"a": {"maxWorkers": 1},"maxWorkers": 3}`,
		` {"maxWorkers": 1, "MAXWORKERS": 2}`:           ` {"maxWorkers": 1, "MAXWORKERS": 3}`,
		`{"maxWorkers": null}`:                          `{"maxWorkers": 3}`,
		"\ufeff{\"é\": \"}\", \"maxWorkers\": 1}":       "\ufeff{\"é\": \"}\", \"maxWorkers\": 3}",
		"{\r\n\t\"allowOrigin\": \"HTTP://a\"\r\n}\r\n": "{\r\n\t\"allowOrigin\": \"HTTP://a\",\r\n\t\"maxWorkers\": 3\r\n}\r\n",
	} {
		path := fileWith(t, before)
		if err := save(path, Change{MaxWorkers: new(3)}); err != nil {
			t.Errorf("%q: %v", before, err)
		}
		wantContent(t, path, after)
		if got, err := Read(path); err != nil || got.MaxWorkers != 3 {
			t.Errorf("%q reads as %+v, %v", after, got, err)
		}
	}
}

func TestTheFirstSaveMakesTheFileAndItsFolder(t *testing.T) {
	path := Path(t.TempDir())
	if err := save(path, Change{Remember: new(true), Browser: new(` "C:\a b.exe" `)}); err != nil {
		t.Fatal(err)
	}
	wantContent(t, path, "{\n  \"browser\": \"C:\\\\a b.exe\",\n  \"remember\": true\n}\n")
}

func TestAHandEditDuringASaveIsKept(t *testing.T) {
	path, edits := fileWith(t, `{"port": 1}`), 0
	_, err := update(path, func(v Values) (Values, error) {
		if edits++; edits == 1 {
			write(t, path, `{"port": 2, "allowOrigin": "https://hand"}`)
		}
		return Change{AddOrigin: "https://page"}.applyTo(v)
	})
	if err != nil {
		t.Fatal(err)
	}
	wantContent(t, path, `{"port": 2, "allowOrigin": ["https://hand","https://page"]}`)
}

func TestSavingGoesThroughALinkAndKeepsTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and modes differ there")
	}
	target, link := filepath.Join(t.TempDir(), "dotfile"), filepath.Join(t.TempDir(), "settings.json")
	// The first save is through a link to nothing.
	err := errors.Join(os.Symlink(target, link), save(link, Change{Port: new(1)}), os.Chmod(target, 0o644), save(link, Change{Port: new(2)}))
	leadsTo, _ := os.Readlink(link)
	if info, _ := os.Stat(target); err != nil || leadsTo != target || info.Mode().Perm() != 0o644 {
		t.Fatal(err, leadsTo, info)
	}
	_ = os.Chmod(target, 0o444)
	if err := save(link, Change{Port: new(3)}); refusal.CodeOf(err) != "settings-unwritable" {
		t.Errorf("a read-only file: %v", err)
	}
	wantContent(t, target, "{\n  \"port\": 2\n}\n")
}

func TestABadValueIsRefusedAndNothingIsSaved(t *testing.T) {
	for _, change := range []Change{
		{Port: new(-1)}, {Port: new(65536)}, {MaxWorkers: new(0)}, {AddOrigin: "a.example"}, {AddOrigin: "https://a,b"}, {AddOrigin: "https://*.a"},
	} {
		path := fileWith(t, "{}")
		change.Remember = new(true)
		if err := save(path, change); !errors.Is(err, refusal.ErrInvalid) {
			t.Errorf("%+v: %v", change, err)
		}
		wantContent(t, path, "{}")
	}
}
