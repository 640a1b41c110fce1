package process

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// A linter would see only the files of the system that it runs on.
func TestNoOtherCodeStartsAProcess(t *testing.T) {
	starts := map[string][]string{
		".go": {"exec.Command", "exec.Cmd{", "new(exec.Cmd)", "SysProcAttr", ".StartProcess", ".ForkExec", ".CreateProcess", ".ShellExecute"},
		".ts": {"node:child_process", "pi.exec("},
	}
	allowed := []string{
		"sidecar/extension/sidecar.ts",               // starts the sidecar itself
		"sidecar/extension/processes.ts",             // only watches the processes of others
		"sidecar/extension/internals/footer-data.ts", // runs only in a worker, whose console has no window
	}
	root := os.DirFS("../..")
	for _, folder := range []string{"bridge", "httpfront", "rpc", "sidecar"} {
		err := fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error {
			if name == "bridge/process" || entry != nil && entry.IsDir() && entry.Name() == "node_modules" {
				return fs.SkipDir
			}
			calls := starts[path.Ext(name)]
			if err != nil || calls == nil || strings.HasSuffix(name, "_test.go") || slices.Contains(allowed, name) {
				return err
			}
			source, err := fs.ReadFile(root, name)
			for _, call := range calls {
				if strings.Contains(string(source), call) {
					t.Errorf("%s has %s; use bridge/process, so that Windows opens no window", name, call)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestNoUncheckedLibraryCanStartAProcessOnWindows(t *testing.T) {
	// Of gopsutil, Easel uses the packages net and process, which call Windows directly.
	checked := []string{"github.com/shirou/gopsutil/v4/internal/common"}
	list := Command(t.Context(), "go", "list", "-deps", "-f", `{{if and .Module (not .Module.Main)}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "../../sidecar")
	list.Env = append(list.Environ(), "GOOS=windows")
	listing, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		if paths := strings.Fields(line); slices.Contains(paths, "os/exec") && !slices.Contains(checked, paths[0]) {
			t.Errorf("%s imports os/exec; check that it opens no window", paths[0])
		}
	}
}
