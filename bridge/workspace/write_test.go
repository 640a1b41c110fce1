package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

func read(t *testing.T, dir, path string) (content, revision string) {
	t.Helper()
	data, revision, err := Read(dir, path)
	must(t, err)
	return string(data), revision
}

func TestSaveKeepsTheModeAndWritesThroughASymlink(t *testing.T) {
	dir := newProject(t, map[string]string{"data/real.csv": "old", "link.csv": "-> $DIR/data/real.csv"})
	must(t, os.Chmod(filepath.Join(dir, "data/real.csv"), 0o766))
	_, base := read(t, dir, "link.csv")

	saved, err := Save(dir, "link.csv", []byte("new"), base)
	must(t, err)

	if content, revision := read(t, dir, "data/real.csv"); content != "new" || revision != saved {
		t.Errorf("the target holds %q at %s, want \"new\" at %s", content, revision, saved)
	}
	if link, _ := os.Lstat(filepath.Join(dir, "link.csv")); link.Mode().Type() != fs.ModeSymlink {
		t.Error("the symlink was replaced")
	}
	if info, _ := os.Stat(filepath.Join(dir, "data/real.csv")); info.Mode().Perm() != 0o766 {
		t.Errorf("the mode is now %v", info.Mode())
	}
	if files, _ := os.ReadDir(filepath.Join(dir, "data")); len(files) != 1 {
		t.Errorf("a temporary file was left: %v", files)
	}
}

func TestSaveCreatesAFileWithItsFolders(t *testing.T) {
	dir := newProject(t, nil)
	_, err := Save(dir, "new/folder/a.csv", nil, "")
	must(t, err)
	if content, revision := read(t, dir, "new/folder/a.csv"); content != "" || revision == "" {
		t.Errorf("got %q at revision %q", content, revision)
	}
}

func TestSaveNeverGoesOverAChangeThatItsWriterHasNotSeen(t *testing.T) {
	dir := newProject(t, map[string]string{"a": "first"})
	_, first := read(t, dir, "a")
	put(t, filepath.Join(dir, "a"), "theirs")
	for _, save := range []struct{ why, path, base string }{
		{"changed", "a", first}, {"created meanwhile", "a", ""}, {"deleted", "gone", first},
	} {
		if _, err := Save(dir, save.path, []byte("mine"), save.base); !errors.Is(err, ErrConflict) {
			t.Errorf("%s: got %v, want ErrConflict", save.why, err)
		}
	}
	if content, _ := read(t, dir, "a"); content != "theirs" {
		t.Errorf("the file holds %q", content)
	}
}

func TestASaveWhoseAnswerWasLostCanBeRepeated(t *testing.T) {
	dir := newProject(t, map[string]string{"a": "first"})
	_, base := read(t, dir, "a")
	for range 2 {
		_, err := Save(dir, "a", []byte("second"), base)
		must(t, err)
	}
}

func TestOfSavesOnOneRevisionExactlyOneSucceeds(t *testing.T) {
	dir := newProject(t, map[string]string{"a": "first"})
	_, base := read(t, dir, "a")
	var group sync.WaitGroup
	var succeeded atomic.Int32
	for i := range 16 {
		group.Go(func() {
			if _, err := Save(dir, "a", fmt.Append(nil, i), base); err == nil {
				succeeded.Add(1)
			}
		})
	}
	group.Wait()
	if succeeded.Load() != 1 {
		t.Errorf("%d saves succeeded", succeeded.Load())
	}
}

func TestAReadOnlyFileIsNotReplaced(t *testing.T) {
	dir := newProject(t, map[string]string{"a": "first"})
	must(t, os.Chmod(filepath.Join(dir, "a"), 0o444))
	_, base := read(t, dir, "a")
	if _, err := Save(dir, "a", []byte("second"), base); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want a permission error", err)
	}
}

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	dir := newProject(t, map[string]string{"small": "12345", "huge": ""})
	must(t, os.Truncate(filepath.Join(dir, "huge"), MaxFileBytes+1))
	if _, _, err := Read(dir, "huge"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
	if _, _, err := ReadAtMost(dir, "small", 4); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
	_, _, err := ReadAtMost(dir, "small", 5)
	must(t, err)
}
