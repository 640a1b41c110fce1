package documents

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pkg/xattr"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func read(t *testing.T, dir, path string) (content, revision string) {
	t.Helper()
	data, revision, err := workspace.Read(dir, path)
	must(t, err)
	return string(data), revision
}

func TestSaveKeepsTheModeAndWritesThroughASymlink(t *testing.T) {
	dir := newProject(t, map[string]string{"data/real.csv": "old", "link.csv": "-> $DIR/data/real.csv"})
	must(t, os.Chmod(filepath.Join(dir, "data/real.csv"), 0o766))
	_, base := read(t, dir, "link.csv")

	saved, err := save(t, dir, "link.csv", []byte("new"), base)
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
	_, err := save(t, dir, "new/folder/a.csv", nil, "")
	must(t, err)
	if content, revision := read(t, dir, "new/folder/a.csv"); content != "" || revision == "" {
		t.Errorf("got %q at revision %q", content, revision)
	}
}

func TestSaveNeverGoesOverAChangeThatItsWriterHasNotSeen(t *testing.T) {
	dir := newProject(t, map[string]string{"a": "first"})
	_, first := read(t, dir, "a")
	put(t, filepath.Join(dir, "a"), "theirs")
	for _, c := range []struct{ why, path, base string }{
		{"changed", "a", first}, {"created meanwhile", "a", ""}, {"deleted", "gone", first},
	} {
		if _, err := save(t, dir, c.path, []byte("mine"), c.base); !errors.Is(err, ErrConflict) {
			t.Errorf("%s: got %v, want ErrConflict", c.why, err)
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
		_, err := save(t, dir, "a", []byte("second"), base)
		must(t, err)
	}
}

func TestOfSavesOnOneRevisionExactlyOneSucceeds(t *testing.T) {
	dir := newProject(t, map[string]string{"a": "first"})
	_, base := read(t, dir, "a")
	var group sync.WaitGroup
	var succeeded atomic.Int32
	store := newStore(t)
	for i := range 16 {
		group.Go(func() {
			if _, err := store.Save(Write{Directory: dir, Path: "a", Base: base, Data: fmt.Append(nil, i)}); err == nil {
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
	if _, err := save(t, dir, "a", []byte("second"), base); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want a permission error", err)
	}
}

func TestSaveKeepsExtendedAttributes(t *testing.T) {
	dir := newProject(t, map[string]string{"a": "first"})
	if err := xattr.Set(filepath.Join(dir, "a"), "user.tag", []byte("red")); err != nil {
		t.Skip("this disk has no extended attributes")
	}
	_, base := read(t, dir, "a")
	_, err := save(t, dir, "a", []byte("second"), base)
	must(t, err)
	if tag, err := xattr.Get(filepath.Join(dir, "a"), "user.tag"); string(tag) != "red" {
		t.Errorf("the attribute is %q: %v", tag, err)
	}
}

func TestSaveStaysInTheProject(t *testing.T) {
	dir := newProject(t, map[string]string{"out": "-> $DIR/.."})
	for _, path := range []string{"../a", "out/a"} {
		if _, err := save(t, dir, path, nil, ""); !errors.Is(err, workspace.ErrOutside) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
