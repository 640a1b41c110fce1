package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newProject makes a folder of files. A content of "-> X" makes a symlink, in which $DIR is the folder.
// Beside the folder lies outside/secret.txt.
func newProject(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	put(t, filepath.Join(dir, "../outside/secret.txt"), "secret")
	must(t, os.Mkdir(dir, 0o755))
	for name, content := range files {
		put(t, filepath.Join(dir, name), strings.ReplaceAll(content, "$DIR", dir))
	}
	return dir
}

func put(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	if target, isLink := strings.CutPrefix(content, "-> "); isLink {
		must(t, os.Symlink(target, path))
	} else {
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPathsInsideTheProjectResolveAsSpelled(t *testing.T) {
	dir := newProject(t, map[string]string{
		"a/b.txt": "b", "relative": "-> a/b.txt", "absolute": "-> $DIR/a", "dangling": "-> a/new.txt",
	})
	spelled := filepath.Join(dir, "../alias")
	put(t, spelled, "-> "+dir)
	for path, want := range map[string]string{
		"":                             ".",
		"a/../a/./b.txt":               "a/b.txt",
		"not/there/yet":                "not/there/yet",
		"..dots":                       "..dots",
		"relative":                     "relative",
		"absolute/b.txt":               "absolute/b.txt",
		"dangling":                     "dangling",
		filepath.Join(spelled, "a"):    "a",
		filepath.Join(dir, "relative"): "relative",
	} {
		if got, err := Resolve(spelled, path); err != nil || got != filepath.Join(spelled, want) {
			t.Errorf("Resolve(%q) = %q, %v; want %q", path, got, err, want)
		}
	}
}

func TestNothingOutsideTheProjectIsReadOrListed(t *testing.T) {
	dir := newProject(t, map[string]string{
		"file":     "-> ../outside/secret.txt",
		"folder":   "-> $DIR/../outside",
		"chain":    "-> file",
		"dangling": "-> ../outside/new.txt",
	})
	for _, path := range []string{
		"..", "../outside/secret.txt", "a/../../outside", dir + "-sibling/x", filepath.Join(dir, "../outside/secret.txt"),
		"file", "folder", "folder/secret.txt", "folder/new/deep.txt", "chain", "dangling",
	} {
		_, _, readErr := Read(dir, path)
		_, listErr := List(dir, path)
		_, locateErr := Locate(dir, path)
		if !errors.Is(readErr, ErrOutside) || !errors.Is(listErr, ErrOutside) || !errors.Is(locateErr, ErrOutside) {
			t.Errorf("%s: read %v, list %v, locate %v; want ErrOutside", path, readErr, listErr, locateErr)
		}
	}
	if outside, _ := os.ReadDir(filepath.Join(dir, "../outside")); len(outside) != 1 {
		t.Errorf("something was made outside: %v", outside)
	}
}

func TestAPathThatNamesNoFileSaysSo(t *testing.T) {
	dir := newProject(t, map[string]string{"a/b.txt": "b", "loop": "-> loop"})
	for _, path := range []string{"a", "a/b.txt/c", "loop", "nul\x00", strings.Repeat("a/", 3000), strings.Repeat("a", 300)} {
		if _, _, err := Read(dir, path); !errors.Is(err, ErrBadPath) {
			t.Errorf("Read(%.20q) = %v, want ErrBadPath", path, err)
		}
	}
}
