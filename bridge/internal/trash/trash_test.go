package trash

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func newBin(t *testing.T) (bin *Bin, home string) {
	home = t.TempDir()
	parts := func(id string) map[string]string {
		return map[string]string{"records": filepath.Join(home, "records", id)}
	}
	return &Bin{Dir: filepath.Join(home, "trash"), Parts: parts}, home
}

func put(t *testing.T, path, content string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRestoringWritesOverNothing(t *testing.T) {
	bin, home := newBin(t)
	put(t, filepath.Join(home, "records/s/a"), "trashed")
	put(t, filepath.Join(home, "records/s/b"), "trashed")
	must(t, bin.Put("s", ""))
	put(t, filepath.Join(home, "records/s/b"), "newer")
	must(t, bin.Restore("s"))
	for name, want := range map[string]string{"records/s/a": "trashed", "records/s/b": "newer", "trash/state/s/records/b": "trashed"} {
		if got, _ := os.ReadFile(filepath.Join(home, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestSweepRemovesOnlyOldStateThatNoSessionCanReturnTo(t *testing.T) {
	bin, home := newBin(t)
	stays := map[string]bool{"in-the-trash": true, "restored": true, "recent": true, "gone": false}
	for id := range stays {
		put(t, filepath.Join(home, "records", id, "a"), "")
		must(t, bin.Put(id, put(t, filepath.Join(home, "sessions/project", id), "")))
		if id != "in-the-trash" {
			must(t, os.Remove(filepath.Join(bin.Dir, "project", id)))
		}
		if old := time.Now().Add(-2 * maxAge); id != "recent" {
			must(t, os.Chtimes(filepath.Join(bin.stateDir(id), labelName), old, old))
		}
	}
	bin.Sweep(func(id string) bool { return id == "restored" })
	for id, want := range stays {
		if bin.Has(id) != want {
			t.Errorf("%s: kept is %v", id, !want)
		}
	}
}
