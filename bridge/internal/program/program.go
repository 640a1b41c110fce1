// Package program finds installed programs. It passes over the stubs that Windows and macOS put on the PATH in place of
// a missing one, which would open the Store or an installer.
package program

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// System is all that a search asks of the machine, so that a test can play another.
type System struct {
	// OS is named as in [runtime.GOOS].
	OS string
	// executable returns the program at a path, with the extension that Windows adds, or else an empty string.
	executable func(path string) string
	// resolve follows symlinks.
	resolve func(path string) (string, error)
	// readAlias returns the text in an App Execution Alias of Windows, which names its target. Any other file has none.
	readAlias func(path string) string
	// hasDeveloperTool reports whether Apple's developer tools are installed, and include a program.
	hasDeveloperTool func(name string) bool
}

// Host is this machine.
var Host = System{
	OS: runtime.GOOS, executable: executable, resolve: filepath.EvalSymlinks, readAlias: readAlias,
	hasDeveloperTool: (&developerTools{selector: "/usr/bin/xcode-select"}).has,
}

func executable(path string) string {
	if program, err := exec.LookPath(path); err == nil {
		return program
	}
	return ""
}

// Find returns the first program of a name in some folders, or an empty string. It leaves out relative folders, whose
// meaning depends on where it runs. It returns a symlink as it is: a virtual environment's python works only by that path.
func (s System) Find(dirs []string, name string) string {
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			continue
		}
		if program := s.executable(filepath.Join(dir, name)); program != "" && !s.IsStub(program) {
			return program
		}
	}
	return ""
}

// IsStub reports whether a program only offers to install the real one. It does not run it.
func (s System) IsStub(program string) bool {
	switch s.OS {
	case "windows": // a Python from the Store is an alias in the same folder, with another target
		return strings.Contains(s.readAlias(program), `\AppInstallerPythonRedirector.exe`)
	case "darwin":
		target, _ := s.resolve(program) // a missing file is no stub
		return (target == "/usr/bin/git" || target == "/usr/bin/python3") && !s.hasDeveloperTool(filepath.Base(target))
	}
	return false
}

// Python finds the Python that is not part of any environment. On Windows, only the Store's has a python3, and the
// installer from python.org puts only its launcher, py, on the PATH.
func (s System) Python(path []string) string {
	names := []string{"python3", "python"}
	if s.OS == "windows" {
		names = []string{"python", "py", "python3"}
	}
	for _, name := range names {
		if program := s.Find(path, name); program != "" {
			return program
		}
	}
	return ""
}

// Git finds git. On Windows it also looks where the installer puts it, since a running process never sees the new PATH.
func (s System) Git(getenv func(name string) string) string {
	dirs := filepath.SplitList(getenv("PATH"))
	if s.OS == "windows" {
		dirs = append(dirs, filepath.Join(getenv("ProgramFiles"), "Git", "cmd"), filepath.Join(getenv("LOCALAPPDATA"), "Programs", "Git", "cmd"))
	}
	return s.Find(dirs, "git")
}
