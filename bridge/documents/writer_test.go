//go:build unix

package documents

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

var replaceFirst = Edit{Path: "a", Base: workspace.Revision([]byte("first")), Data: []byte("mine")}

func glob(t *testing.T, parts ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(parts...))
	must(t, err)
	return paths
}

func TestAChangeMadeDuringAWriteIsKept(t *testing.T) {
	changes := map[string]func(t *testing.T, path string){
		"rewritten": func(t *testing.T, path string) { put(t, path, "other") },
		"same size and time": func(t *testing.T, path string) {
			info, err := os.Stat(path)
			must(t, err)
			put(t, path, "other")
			must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
		},
		"renamed over": func(t *testing.T, path string) { must(t, workspace.WriteAtomic(path, []byte("other"), 0o644)) },
	}
	for name, change := range changes {
		for _, linked := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " linked=", linked), func(t *testing.T) {
				dir, writer := newProject(t, map[string]string{"a": "first"}), NewWriter(t.TempDir())
				if linked {
					must(t, os.Link(filepath.Join(dir, "a"), filepath.Join(dir, "b")))
				}
				writer.beforeCommit = func() { change(t, filepath.Join(dir, "a")) }
				if _, err := writer.Write(dir, replaceFirst); !errors.Is(err, ErrConflict) {
					t.Errorf("got %v, want ErrConflict", err)
				}
				if content, _ := read(t, dir, "a"); content != "other" {
					t.Errorf("the file holds %q", content)
				}
				if left := slices.Concat(glob(t, dir, ".easel-*"), glob(t, writer.journal.dir, "recovery-*"), writer.journal.records()); len(left) > 0 {
					t.Errorf("left behind: %v", left)
				}
			})
		}
	}
}

func TestAFileCreatedOrDeletedDuringAWriteIsAConflict(t *testing.T) {
	dir, writer := newProject(t, map[string]string{"a": "first"}), NewWriter(t.TempDir())
	writer.beforeCommit = func() { must(t, os.Remove(filepath.Join(dir, "a"))) }
	if _, err := writer.Write(dir, replaceFirst); !errors.Is(err, ErrConflict) {
		t.Errorf("deleted: got %v", err)
	}
	writer.beforeCommit = func() { put(t, filepath.Join(dir, "a"), "other") }
	if _, err := writer.Write(dir, Edit{Path: "a", Data: []byte("mine")}); !errors.Is(err, ErrConflict) {
		t.Errorf("created: got %v", err)
	}
}

func TestWritersWithOneAgentFolderTakeTurns(t *testing.T) {
	dir, agentDir := newProject(t, map[string]string{"a": "first"}), t.TempDir()
	var group sync.WaitGroup
	var reachedCommit, succeeded atomic.Int32
	for i := range 16 {
		group.Go(func() {
			writer := NewWriter(agentDir)
			writer.beforeCommit = func() { reachedCommit.Add(1) }
			if _, err := writer.Write(dir, Edit{Path: "a", Base: replaceFirst.Base, Data: fmt.Append(nil, i)}); err == nil {
				succeeded.Add(1)
			}
		})
	}
	group.Wait()
	if reachedCommit.Load() != 1 || succeeded.Load() != 1 {
		t.Errorf("%d writes began and %d succeeded", reachedCommit.Load(), succeeded.Load())
	}
}

func TestHardLinksAreKept(t *testing.T) {
	dir, writer := newProject(t, map[string]string{"a": "first"}), NewWriter(t.TempDir())
	must(t, os.Link(filepath.Join(dir, "a"), filepath.Join(dir, "b")))
	_, err := writer.Write(dir, replaceFirst)
	must(t, err)
	if content, _ := read(t, dir, "b"); content != "mine" {
		t.Errorf("the other name holds %q", content)
	}
	if copies := glob(t, writer.journal.dir, "recovery-*"); copies != nil {
		t.Errorf("left behind: %v", copies)
	}
}

func TestTheOwnerIsKept(t *testing.T) {
	const other = 4242
	dir := newProject(t, map[string]string{"a": "first"})
	if err := os.Chown(filepath.Join(dir, "a"), other, other); err != nil {
		t.Skip("only root can give a file away")
	}
	_, err := NewWriter(t.TempDir()).Write(dir, replaceFirst)
	must(t, err)
	info, err := os.Stat(filepath.Join(dir, "a"))
	must(t, err)
	content, _ := read(t, dir, "a")
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != other || stat.Gid != other || content != "mine" {
		t.Errorf("the file belongs to %d:%d and holds %q", stat.Uid, stat.Gid, content)
	}
}

func TestAnEditCanSetExactPermissions(t *testing.T) {
	dir, writer := newProject(t, nil), NewWriter(t.TempDir())
	base := ""
	for _, step := range []struct {
		data string
		perm fs.FileMode
	}{{"new\xff", 0o777}, {"new\xff", 0o444}, {"over a read-only file", 0o640}} {
		written, err := writer.Write(dir, Edit{Path: "a", Base: base, Data: []byte(step.data), Perm: step.perm})
		must(t, err)
		info, err := os.Stat(filepath.Join(dir, "a"))
		must(t, err)
		content, revision := read(t, dir, "a")
		if content != step.data || info.Mode() != step.perm || written != revision {
			t.Errorf("got %q with mode %v and %+v, want %+v", content, info.Mode(), written, step)
		}
		base = revision
	}
}

// crashDuringWrite runs a write in a process that ends just before committing it.
func crashDuringWrite(t *testing.T, dir, agentDir string) {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestACrashLeavesNoTemporaryFileForGood$")
	child.Env = append(os.Environ(), "CRASH_PROJECT="+dir, "CRASH_AGENT_DIR="+agentDir)
	if err := child.Run(); child.ProcessState.ExitCode() != 3 {
		t.Fatalf("the writer did not crash: %v", err)
	}
}

func TestACrashLeavesNoTemporaryFileForGood(t *testing.T) {
	if dir := os.Getenv("CRASH_PROJECT"); dir != "" {
		writer := NewWriter(os.Getenv("CRASH_AGENT_DIR"))
		writer.beforeCommit = func() { os.Exit(3) }
		_, err := writer.Write(dir, replaceFirst)
		t.Fatal(err)
	}
	dir, agentDir := newProject(t, map[string]string{"a": "first"}), t.TempDir()
	crashDuringWrite(t, dir, agentDir)
	if left := glob(t, dir, ".easel-*"); len(left) != 1 {
		t.Fatalf("the crash left %v, want one temporary file", left)
	}
	writer := NewWriter(agentDir)
	writer.RemoveLeftovers()
	if left := append(glob(t, dir, ".easel-*"), writer.journal.records()...); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

func TestACrashDuringAWriteInPlaceLeavesARecoveryCopy(t *testing.T) {
	dir, agentDir := newProject(t, map[string]string{"a": "first"}), t.TempDir()
	must(t, os.Link(filepath.Join(dir, "a"), filepath.Join(dir, "b")))
	crashDuringWrite(t, dir, agentDir)
	_, err := NewWriter(agentDir).Write(dir, replaceFirst)
	must(t, err)
	copies := glob(t, agentDir, "easel/writes/recovery-*/a")
	if len(copies) != 1 {
		t.Fatalf("got the copies %v, want one", copies)
	}
	if content, _ := read(t, agentDir, copies[0]); content != "first" {
		t.Errorf("the copy holds %q", content)
	}
}
