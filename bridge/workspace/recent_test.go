package workspace_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func TestRecentFilesAreTheLatestThatAreNeitherIgnoredNorHidden(t *testing.T) {
	directory := t.TempDir()
	touch := func(name string, hour int) {
		path, at := filepath.Join(directory, name), time.Date(2025, 1, 1, hour, 0, 0, 0, time.UTC)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, []byte("dist\n"), 0o600)
		if err := os.Chtimes(path, at, at); err != nil {
			t.Fatal(err)
		}
	}
	for hour, name := range []string{"old.go", "README.md", "src/new.go", ".gitignore", "dist/app.js", "src/.cache/state"} {
		touch(name, hour)
	}
	var finder workspace.Finder
	expect := func(want ...string) {
		t.Helper()
		if got, err := finder.Recent(t.Context(), directory, 2); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	expect("src/new.go", "README.md")
	touch("old.go", 9)
	expect("old.go", "src/new.go")
}
