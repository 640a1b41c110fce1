package jupyter

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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
func (e Environment) LookPath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return findProgram(e.path(), name)
}

// Activate puts the programs of the Python or conda environment at prefix first, as its activation script does.
func (e Environment) Activate(prefix string) Environment {
	path := strings.Join(append(programDirs(prefix), e.path()...), string(filepath.ListSeparator))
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
func (e Environment) prefixes() (prefixes []string) {
	for _, dir := range e.path() {
		prefixes = append(prefixes, filepath.Dir(dir))
	}
	return prefixes
}

// ProgramIn finds a program in the environment at prefix. It is empty if there is none.
func ProgramIn(prefix, name string) string {
	if prefix == "" || filepath.Base(name) != name {
		return ""
	}
	return findProgram(programDirs(prefix), name)
}

// findProgram follows no symlink: a virtual environment's python is one, and works only under its own name.
func findProgram(dirs []string, name string) string {
	for _, dir := range dirs {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return program
		}
	}
	return ""
}

// ScriptsDir is the folder of programs in the virtual environment at prefix.
func ScriptsDir(prefix string) string { return programDirs(prefix)[0] }
