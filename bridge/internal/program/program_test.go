package program

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	storeStub   = "Microsoft.DesktopAppInstaller_8wekyb3d8bbwe\x00" + `C:\Program Files\WindowsApps\Microsoft.DesktopAppInstaller_1.29\AppInstallerPythonRedirector.exe`
	storePython = "PythonSoftwareFoundation.Python.3.13_qbz5n2kfra8p0\x00" + `C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13\python3.13.exe`
)

// files has each program by its path, with the target of an alias or a symlink.
type files map[string]string

func (f files) on(goos string) System {
	return System{
		OS: goos,
		executable: func(path string) string {
			if goos == "windows" {
				path += ".exe"
			}
			if _, found := f[path]; !found {
				return ""
			}
			return path
		},
		resolve:          func(path string) (string, error) { return cmp.Or(f[path], path), nil },
		readAlias:        func(path string) string { return f[path] },
		hasDeveloperTool: func(name string) bool { _, found := f["/tools/"+name]; return found },
	}
}

func TestPythonIsARealOne(t *testing.T) {
	path := []string{"relative", "/apps", "/usr/bin", "/other"}
	for name, c := range map[string]struct {
		goos  string
		files files
		want  string
	}{
		"only the Store's stubs":      {"windows", files{"/apps/python.exe": storeStub, "/apps/python3.exe": storeStub}, ""},
		"behind the stubs":            {"windows", files{"/apps/python.exe": storeStub, "/apps/python3.exe": storeStub, "/other/python.exe": ""}, "/other/python.exe"},
		"only the launcher":           {"windows", files{"/apps/python.exe": storeStub, "/other/py.exe": ""}, "/other/py.exe"},
		"from the Store":              {"windows", files{"/apps/python.exe": storePython, "/other/py.exe": ""}, "/apps/python.exe"},
		"the one that python starts":  {"windows", files{"/apps/python3.exe": storePython, "/other/python.exe": ""}, "/other/python.exe"},
		"without the developer tools": {"darwin", files{"/usr/bin/python3": ""}, ""},
		"with the developer tools":    {"darwin", files{"/usr/bin/python3": "", "/tools/python3": ""}, "/usr/bin/python3"},
		"behind Apple's stub":         {"darwin", files{"/usr/bin/python3": "", "/other/python3": ""}, "/other/python3"},
		"a link to Apple's stub":      {"darwin", files{"/apps/python": "/usr/bin/python3"}, ""},
		"python3 before python":       {"linux", files{"/apps/python": "", "/usr/bin/python3": ""}, "/usr/bin/python3"},
		"in a relative folder":        {"linux", files{"relative/python3": ""}, ""},
	} {
		if got := c.files.on(c.goos).Python(path); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestGitIsARealOne(t *testing.T) {
	env := map[string]string{"PATH": "/usr/bin:/other", "ProgramFiles": "/programs", "LOCALAPPDATA": "/local"}
	for name, c := range map[string]struct {
		goos  string
		files files
		want  string
	}{
		"without the developer tools": {"darwin", files{"/usr/bin/git": ""}, ""},
		"with the developer tools":    {"darwin", files{"/usr/bin/git": "", "/tools/git": "", "/other/git": ""}, "/usr/bin/git"},
		"behind Apple's stub":         {"darwin", files{"/usr/bin/git": "", "/other/git": ""}, "/other/git"},
		"the same path on Linux":      {"linux", files{"/usr/bin/git": ""}, "/usr/bin/git"},
		"the PATH comes first":        {"windows", files{"/other/git.exe": "", "/programs/Git/cmd/git.exe": ""}, "/other/git.exe"},
		"just installed for all":      {"windows", files{"/programs/Git/cmd/git.exe": ""}, "/programs/Git/cmd/git.exe"},
		"just installed for one":      {"windows", files{"/local/Programs/Git/cmd/git.exe": ""}, "/local/Programs/Git/cmd/git.exe"},
	} {
		if got := c.files.on(c.goos).Git(func(name string) string { return env[name] }); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestDeveloperToolsAreNoticedOnceInstalledAndThenCostNoProcess(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		t.Helper()
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	write("xcode-select", "#!/bin/sh\ncd \"${0%/*}\"; echo \"$@\" >>calls; [ -d tools ] || exit 2; echo \"$PWD/tools\"")
	tools := &developerTools{selector: filepath.Join(dir, "xcode-select")}
	expect := func(when string, want bool, wantCalls int) {
		t.Helper()
		got := tools.has("git")
		if calls, _ := os.ReadFile(filepath.Join(dir, "calls")); got != want || string(calls) != strings.Repeat("-p\n", wantCalls) {
			t.Errorf("%s: got %v after the calls %q", when, got, calls)
		}
	}
	expect("missing", false, 1)
	write("tools/usr/share/leftover", "")
	expect("emptied", false, 2)
	write("tools/usr/bin/git", "")
	expect("installed", true, 2)
	expect("asked again", true, 2)
	if err := os.RemoveAll(filepath.Join(dir, "tools")); err != nil {
		t.Fatal(err)
	}
	expect("removed", false, 3)
}
