package attachments

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

const session = "0198c0de-0000-7000-8000-000000000001"

func newStore(t *testing.T) Store { return Open(filepath.Join(t.TempDir(), "attachments")) }

func add(t *testing.T, store Store, name, content string) File {
	t.Helper()
	file, err := store.Add(session, name, strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFilesOfOneNameAreKeptApartAndPrivate(t *testing.T) {
	store := newStore(t)
	contents := []string{"first", ""}
	for i, file := range []File{add(t, store, "a.log", contents[0]), add(t, store, "a.log", contents[1])} {
		data, err := os.ReadFile(file.Path)
		if err != nil || string(data) != contents[i] || file.Size != int64(len(data)) || filepath.Base(file.Path) != "a.log" {
			t.Errorf("%+v holds %q, %v", file, data, err)
		}
	}
	_ = filepath.Walk(store.dir, func(path string, info fs.FileInfo, _ error) error {
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return nil
	})
}

func TestAnOddNameStaysInItsFolderAndOnItsLine(t *testing.T) {
	store := newStore(t)
	for name, want := range map[string]string{
		"报告 #1 (final) 100%.pdf":           "报告 #1 (final) 100%.pdf",
		".env":                             ".env",
		"../../escape":                     ".._.._escape",
		`C:\a\"b".txt`:                     "C__a__b_.txt",
		"two\nlines\x00\xff.txt":           "two lines__.txt",
		"9.41\u202fAM\u202egpj.exe ":       "9.41 AM_gpj.exe",
		"..":                               "file",
		"":                                 "file",
		strings.Repeat("表", 200) + ".xlsx": strings.Repeat("表", 65) + ".xlsx",
	} {
		path := add(t, store, name, "x").Path
		if filepath.Base(path) != want || filepath.Dir(filepath.Dir(path)) != store.Dir(session) {
			t.Errorf("%q is stored as %s, want %q", name, path, want)
		}
	}
}

func TestAnUploadThatBreaksOffLeavesNothing(t *testing.T) {
	store, broken := newStore(t), errors.New("the connection broke")
	_, err := store.Add(session, "a", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(broken)))
	if left, _ := os.ReadDir(store.Dir(session)); !errors.Is(err, broken) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestOnlyWhatLiesInTheStoreIsAttached(t *testing.T) {
	store := newStore(t)
	for path, want := range map[string]bool{
		add(t, store, "a", "").Path: true, store.dir + "/../settings.json": false, store.dir + "-other/a": false, "a": false,
	} {
		if store.Holds(path) != want || (Store{}).Holds(path) {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

func TestANameIsFoundAcrossTwoChunks(t *testing.T) {
	store, other := newStore(t), filepath.Join(t.TempDir(), "other.jsonl")
	add(t, store, "a", "")
	for text, want := range map[string]bool{"attachments/" + session: true, "sessions/" + session: false} {
		if err := os.WriteFile(other, []byte(strings.Repeat(" ", chunkBytes+20)+text), 0o600); err != nil {
			t.Fatal(err)
		}
		if store.IsNamedIn(session, slices.Values([]string{other + ".missing", other})) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestTheModelIsToldWhatEachAttachedFileIs(t *testing.T) {
	store := newStore(t)
	pdf, gone := add(t, store, "spec", "%PDF-1.7\n").Path, filepath.Join(store.Dir(session), "0", "gone")
	var text strings.Builder
	for _, path := range []string{pdf, gone, filepath.Join(t.TempDir(), "elsewhere")} {
		fmt.Fprintf(&text, "\n[Attached file, 9 bytes: %q]", path)
	}
	want := fmt.Sprintf("\n- %s: a PDF document (application/pdf, 9 bytes)\n- %s: no longer there", pdf, gone)
	if got := store.Briefing(text.String()); !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end with %q", got, want)
	}
	if got := store.Briefing("no files"); got != "" {
		t.Errorf("got %q for a message without files", got)
	}
}
