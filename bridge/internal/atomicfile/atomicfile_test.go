package atomicfile

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestConcurrentWritersNeverShowAMixture(t *testing.T) {
	const size = 64 << 10
	path := filepath.Join(t.TempDir(), "file")
	var writers sync.WaitGroup
	for letter := range byte(4) {
		writers.Go(func() {
			for range 25 {
				if err := Write(path, bytes.Repeat([]byte{'a' + letter}, size), Options{Perm: 0o600}); err != nil {
					t.Error(err)
				}
				if data, err := os.ReadFile(path); err != nil || len(data) != size || bytes.Count(data, data[:1]) != size {
					t.Errorf("read %d bytes that are not one writer's; error %v", len(data), err)
				}
			}
		})
	}
	writers.Wait()
}

func TestFailedWriteLeavesNoTemporaryFile(t *testing.T) {
	dir := t.TempDir()
	folder := filepath.Join(dir, "folder")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := Write(folder, []byte("text"), Options{Perm: 0o600}); err == nil {
		t.Error("a folder was replaced by a file")
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 {
		t.Errorf("got %v, %v; want only the folder", entries, err)
	}
}
