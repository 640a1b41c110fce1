package filename_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/internal/filename/filenametest"
)

const composed, decomposed = filenametest.Composed, filenametest.Decomposed

func folderWith(t *testing.T, files ...string) string {
	t.Helper()
	dir := filename.Real(t.TempDir())
	for _, name := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantReal(t *testing.T, dir string, names map[string]string) {
	t.Helper()
	for name, want := range names {
		if got, err := filename.Resolve(filepath.Join(dir, name)); err != nil || got != filepath.Join(dir, want) {
			t.Errorf("Resolve(%+q) = %+q, %v; want %+q", name, got, err, want)
		}
	}
}

func TestTheRealNameIsTheOneThatTheFolderLists(t *testing.T) {
	dir := folderWith(t, "Src/Readme.md", decomposed+"/"+composed, "Привет", "한")
	filenametest.IgnoreSpelling(t, dir)
	must(t, os.Link(filepath.Join(dir, "Src/Readme.md"), filepath.Join(dir, "Src/hard link")))
	wantReal(t, dir, map[string]string{
		"Src/Readme.md":             "Src/Readme.md",
		"src/README.MD":             "Src/Readme.md",
		"src/HARD LINK":             "Src/hard link",
		"SRC/New/File":              "Src/New/File",
		composed + "/" + decomposed: decomposed + "/" + composed,
		"CAFÉ":                      decomposed,
		"привет":                    "Привет",
		"\u1112\u1161\u11ab":        "한",
	})
	if got := filename.MatchingIn(dir); !got.IgnoresCase {
		t.Errorf("the matching is %+v", got)
	}
}

func TestADiskThatTellsSpellingsApartHasTwoFiles(t *testing.T) {
	filenametest.NeedExactDisk(t)
	dir := folderWith(t, "a", "A", "b", composed, decomposed)
	must(t, os.Link(filepath.Join(dir, "b"), filepath.Join(dir, "B")))
	wantReal(t, dir, map[string]string{"a": "a", "A": "A", "B": "B", composed: composed, decomposed: decomposed, "CAFÉ": "CAFÉ"})
	if got := filename.MatchingIn(dir); !got.IsExact() {
		t.Errorf("the matching is %+v", got)
	}
}

func TestLinksAreFollowedToWhatIsMissing(t *testing.T) {
	dir := folderWith(t, "a/b/c")
	for name, target := range map[string]string{"deep": "a/b", "up": "deep/../new", "dangling": "a/new/file", "detour": "missing/../deep", "loop": "loop"} {
		must(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	wantReal(t, dir, map[string]string{"deep/c": "a/b/c", "deep/x/y": "a/b/x/y", "up": "a/new", "dangling": "a/new/file", "detour/c": "a/b/c"})
	if got, err := filename.Resolve(filepath.Join(dir, "loop")); err == nil {
		t.Errorf("a loop resolves to %q", got)
	}
}

func TestEachKindOfDiskHasItsOwnKeys(t *testing.T) {
	for _, test := range []struct {
		disk               filename.Matching
		sameCase, sameForm bool
	}{
		{filename.Matching{}, false, false},
		{filename.Matching{IgnoresCase: true}, true, false},
		{filename.Matching{IgnoresForm: true}, false, true},
		{filename.Matching{IgnoresCase: true, IgnoresForm: true}, true, true},
	} {
		key := test.disk.Key
		if sameCase, sameForm := key("CAFÉ") == key(composed), key(decomposed) == key(composed); sameCase != test.sameCase || sameForm != test.sameForm {
			t.Errorf("%+v takes two cases for one: %v, and two forms: %v", test.disk, sameCase, sameForm)
		}
		if key("cafe") == key(composed) || key("\xfe") == key("\xff") {
			t.Errorf("%+v takes different names for one", test.disk)
		}
	}
}
