package documents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newProject makes a folder of files. A content of "-> X" makes a symlink, in which $DIR is the folder.
func newProject(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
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

// save writes as the user.
func save(t *testing.T, dir, path string, data []byte, base string) (revision string, err error) {
	return newStore(t).Save(Write{Directory: dir, Path: path, Data: data, Base: base})
}

func newStore(t *testing.T) *Store {
	return Open(Config{AgentDir: t.TempDir(), Track: func(_ Write, commit func() error) error { return commit() }})
}
