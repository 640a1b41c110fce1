package documents

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFileIsNotReadBetweenItsTruncationAndItsWrite(t *testing.T) {
	for _, written := range []string{"new", ""} {
		synctest.Test(t, func(t *testing.T) {
			dir, store := newProject(t, map[string]string{"a.txt": "old"}), newStore(t)
			old, err := store.Read(Query{Directory: dir, Path: "a.txt"})
			must(t, err)
			put(t, filepath.Join(dir, "a.txt"), "")
			time.AfterFunc(50*time.Millisecond, func() { put(t, filepath.Join(dir, "a.txt"), written) })
			if got, err := store.Read(Query{Directory: dir, Path: "a.txt", Known: old.Revision}); err != nil || string(got.Data) != written {
				t.Errorf("read %q, %v; want %q", got.Data, err, written)
			}
		})
	}
}
