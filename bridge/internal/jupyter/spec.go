package jupyter

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Spec is a kernel.json: how to start one kind of kernel.
type Spec struct {
	// Name is the name of the folder that holds the file, and Dir is that folder.
	Name string `json:"-"`
	Dir  string `json:"-"`

	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	Argv          []string          `json:"argv"`
	Env           map[string]string `json:"env"`
	InterruptMode string            `json:"interrupt_mode"`
}

// PythonSpec starts ipykernel in an interpreter, which need not have been registered with Jupyter.
func PythonSpec(python string) Spec {
	return Spec{Language: "python", Argv: []string{python, "-m", "ipykernel_launcher", "-f", "{connection_file}"}}
}

// InstalledSpecs lists the kernels that Jupyter would find, if it ran in any of the environments at prefixes. Of
// several with one name, the first counts. It runs no program.
func InstalledSpecs(env Environment, prefixes []string) (specs []Spec) {
	add := func(dataDir, prefix string) {
		folders, _ := os.ReadDir(filepath.Join(dataDir, "kernels")) // most of these do not exist
		for _, folder := range folders {
			spec, ok := readSpec(filepath.Join(dataDir, "kernels", folder.Name()))
			if ok && !slices.ContainsFunc(specs, func(other Spec) bool { return other.Name == spec.Name }) {
				// A bare name such as "python" means the program of the kernel's own environment.
				spec.Argv[0] = cmp.Or(ProgramIn(prefix, spec.Argv[0]), spec.Argv[0])
				specs = append(specs, spec)
			}
		}
	}
	for _, dir := range append(filepath.SplitList(env.Get("JUPYTER_PATH")), userDataDir(env)) {
		if filepath.IsAbs(dir) {
			add(dir, "")
		}
	}
	for _, prefix := range slices.Concat(prefixes, env.prefixes(runtime.GOOS), systemPrefixes) {
		add(filepath.Join(prefix, "share", "jupyter"), prefix)
	}
	return specs
}

func readSpec(dir string) (spec Spec, ok bool) {
	data, err := os.ReadFile(filepath.Join(dir, "kernel.json"))
	ok = err == nil && json.Unmarshal(data, &spec) == nil && len(spec.Argv) > 0
	spec.Name, spec.Dir, spec.Language = strings.ToLower(filepath.Base(dir)), dir, strings.ToLower(spec.Language)
	return spec, ok
}

// userDataDir is where "ipykernel install --user" writes.
func userDataDir(env Environment) string {
	dir := filepath.Join(cmp.Or(env.Get("XDG_DATA_HOME"), filepath.Join(env.Get("HOME"), ".local", "share")), "jupyter")
	switch runtime.GOOS {
	case "darwin":
		dir = filepath.Join(env.Get("HOME"), "Library", "Jupyter")
	case "windows":
		dir = filepath.Join(env.Get("APPDATA"), "jupyter")
	}
	return cmp.Or(env.Get("JUPYTER_DATA_DIR"), dir)
}

// command fills in the arguments that a spec leaves open.
func (s Spec) command(connectionFile string) []string {
	open := strings.NewReplacer("{connection_file}", connectionFile, "{resource_dir}", s.Dir)
	argv := slices.Clone(s.Argv)
	for i := range argv {
		argv[i] = open.Replace(argv[i])
	}
	return argv
}

// environment adds the spec's variables, in which ${NAME} stands for another's value.
func (s Spec) environment(base Environment) Environment {
	env := slices.Clone(base)
	for name, value := range s.Env {
		env = append(env, name+"="+os.Expand(value, func(other string) string { return cmp.Or(base.Get(other), "$"+other) }))
	}
	return env
}
