package jupyter

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/internal/program"
)

// Environment is a list of NAME=value. Of two with one name, the later counts.
type Environment []string

// Get is a variable's value, or empty.
func (e Environment) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// LookPath finds a program on this environment's PATH, which is not the sidecar's own. It is empty if there is none.
// As in Jupyter, python and python3 may stand for a Python of another name.
func (e Environment) LookPath(name string) string {
	if filepath.IsAbs(name) {
		if program.Host.IsStub(name) {
			return ""
		}
		return name
	}
	found := program.Host.Find(e.path(), name)
	if found == "" && (name == "python" || name == "python3") {
		return e.Python()
	}
	return found
}

// Python is the one on this environment's PATH, or empty.
func (e Environment) Python() string { return program.Host.Python(e.path()) }

// withoutInstalling returns a copy in which the launchers of Windows, if they find no Python, neither open the Store nor
// download one.
func (e Environment) withoutInstalling(goos string) Environment {
	e = slices.Clone(e)
	if goos != "windows" {
		return e
	}
	e = slices.DeleteFunc(e, func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return name == "PYLAUNCHER_ALLOW_INSTALL" || name == "PYLAUNCHER_ALWAYS_INSTALL"
	})
	return append(e, "PYTHON_MANAGER_AUTOMATIC_INSTALL=false")
}

// Activate puts the programs of the Python or conda environment at prefix first, as its activation script does.
func (e Environment) Activate(prefix string) Environment {
	path := strings.Join(append(programDirs(runtime.GOOS, prefix), e.path()...), string(filepath.ListSeparator))
	activated := append(slices.Clone(e), "PATH="+path)
	if _, err := os.Stat(filepath.Join(prefix, "pyvenv.cfg")); err == nil {
		activated = append(activated, "VIRTUAL_ENV="+prefix)
	}
	return activated
}

// path leaves out relative folders, since what they mean depends on the notebook's folder.
func (e Environment) path() []string {
	return slices.DeleteFunc(filepath.SplitList(e.Get("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// prefixes are the environments whose programs are on the PATH.
func (e Environment) prefixes(goos string) (prefixes []string) {
	for _, dir := range e.path() {
		// On Windows the PATH has the prefix itself too. Its parent may be the top of a drive, where any user can write.
		if name := strings.ToLower(filepath.Base(dir)); goos != "windows" || name == "scripts" || name == "condabin" {
			dir = filepath.Dir(dir)
		}
		prefixes = append(prefixes, dir)
	}
	return prefixes
}

// ProgramIn finds a program in the environment at prefix. It is empty if there is none.
func ProgramIn(prefix, name string) string {
	if prefix == "" || filepath.Base(name) != name {
		return ""
	}
	return program.Host.Find(programDirs(runtime.GOOS, prefix), name)
}

// programDirs are the folders of an environment's programs. On Windows, a virtual environment has its python in
// Scripts, and conda has it at the top.
func programDirs(goos, prefix string) []string {
	if goos == "windows" {
		return []string{filepath.Join(prefix, "Scripts"), prefix, filepath.Join(prefix, "Library", "bin")}
	}
	return []string{filepath.Join(prefix, "bin")}
}

// ScriptsDir is the folder of programs in the virtual environment at prefix.
func ScriptsDir(goos, prefix string) string { return programDirs(goos, prefix)[0] }
