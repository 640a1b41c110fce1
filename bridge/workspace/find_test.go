package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var sampleProject = map[string]string{
	".git/config":             "",
	".git/info/exclude":       "private.txt\n",
	".gitignore":              "\uFEFFbuild/\r\n# a comment\r\n*.log\r\n!keep.log\r\n",
	"Main.excalidraw":         "12345",
	"build/main.js":           "",
	"debug.log":               "",
	"docs/.gitignore":         "/draft.md\n",
	"docs/domain.md":          "",
	"docs/draft.md":           "",
	"docs/main-ideas.md":      "",
	"docs/my animation.md":    "",
	"escape":                  "-> ../outside",
	"escape.txt":              "-> ../outside/secret.txt",
	"keep.log":                "",
	"loop":                    "-> .",
	"main/图表.csv":             "",
	"node_modules/x/main.js":  "",
	"private.txt":             "",
	"src/deep/draft.md":       "-> ../../docs/domain.md",
	"src/deep/nested/main.go": "",
}

func TestFindRanksNamesAboveFoldersAndSkipsWhatIsIgnored(t *testing.T) {
	dir := newProject(t, sampleProject)
	for query, want := range map[Query][]string{
		{"main", File, 10}: {
			"Main.excalidraw", "src/deep/nested/main.go", "docs/main-ideas.md", "docs/domain.md", "main/图表.csv",
			"docs/my animation.md",
		},
		{"main", File, 1}:           {"Main.excalidraw"},
		{"main", Directory, 10}:     {"main/"},
		{"MY ANIM", File, 10}:       {"docs/my animation.md"},
		{"sdn.go", File, 10}:        {"src/deep/nested/main.go"},
		{"图", "", 10}:               {"main/图表.csv"},
		{".log", File, 10}:          {"keep.log"},
		{"draft", File, 10}:         {"src/deep/draft.md"},
		{"private", File, 10}:       {},
		{"secret", File, 10}:        {},
		{"escape.txt", File, 10}:    {},
		{"build/main.js", File, 10}: {"build/main.js"},
		{"keep.log", File, 10}:      {"keep.log"},
		{"", File, 3}:               {".gitignore", "Main.excalidraw", "keep.log"},
	} {
		got, err := Find(t.Context(), dir, query)
		must(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", query, diff)
		}
	}
}

func TestListPutsFoldersFirstAndMarksWhatIsIgnored(t *testing.T) {
	dir := newProject(t, sampleProject)
	for folder, want := range map[string][]string{
		"": {
			"directory build true", "directory docs false", "directory escape false", "directory loop false", "directory main false",
			"directory node_modules true", "directory src false", "file .gitignore false", "file debug.log true",
			"file escape.txt false", "file keep.log false", "file Main.excalidraw false", "file private.txt true",
		},
		"build":    {"file build/main.js true"},
		"src/deep": {"directory src/deep/nested false", "file src/deep/draft.md false"},
	} {
		entries, err := List(dir, folder)
		must(t, err)
		var got []string
		for _, entry := range entries {
			got = append(got, fmt.Sprintf("%s %s %v", entry.Type, entry.Path, entry.Ignored))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", folder, diff)
		}
	}
}

func TestListSaysWhyALinkCannotBeOpened(t *testing.T) {
	dir := newProject(t, map[string]string{
		"data/a": "", "inside": "-> data", "outside": "-> ../outside", "secret": "-> ../outside/secret.txt",
		"dangling": "-> gone", "dangling-outside": "-> ../gone", "circle": "-> circle",
	})
	entries, err := List(dir, "")
	must(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		got[entry.Name] = fmt.Sprintf("%s %d %s", entry.Type, entry.Size, entry.LinkProblem)
	}
	want := map[string]string{
		"data": "directory 0 ", "inside": "directory 0 ", "outside": "directory 0 outside", "secret": "file 0 outside",
		"dangling": "file 0 broken", "dangling-outside": "file 0 broken", "circle": "file 0 broken",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAFinderSeesNewFilesAndNewRules(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string, age time.Duration) {
		t.Helper()
		path, at := filepath.Join(dir, name), time.Now().Add(-age)
		if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, at, at), os.Chtimes(dir, at, at)); err != nil {
			t.Fatal(err)
		}
	}
	var finder Finder
	expect := func(want ...string) {
		t.Helper()
		if got, err := finder.Find(t.Context(), dir, Query{Text: "log", Limit: 9}); err != nil || !slices.Equal(got, want) {
			t.Errorf("found %v, %v; want %v", got, err, want)
		}
	}
	write("a.log", "", time.Hour)
	write(".gitignore", "", time.Hour)
	expect("a.log")
	write("b.log", "", time.Minute)
	expect("a.log", "b.log")
	write(".gitignore", "*.l[a-z]g\n!b.*\n", time.Minute)
	expect("b.log")
}
