package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/internal/commandline"
	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
)

// Declared is what a notebook's metadata says of its kernel. Either field may be empty.
type Declared struct {
	Language   string `json:"language,omitempty"`
	KernelName string `json:"kernelName,omitempty"`
}

// Choice is a kernel that can be started.
type Choice struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Language string `json:"language"`
	// Program is what runs, such as the path of a Python.
	Program string `json:"program"`
	// KernelName is Jupyter's name for it, if it has one.
	KernelName string `json:"kernelName,omitempty"`

	spec   jupyter.Spec
	prefix string // the environment that is activated for it, if any
}

const python = "python"

// defaultKernel is the one that Jupyter starts for a notebook that names none.
const defaultKernel = "python3"

// findChoices lists the kernels for a notebook, best first: the user's own choice, the project's virtual environment,
// the active environment, the one that the notebook names, conda's base if that is active, the other installed ones,
// and the Python on the PATH. A notebook that declares nothing can have any of them.
func findChoices(at Location, declared Declared, env jupyter.Environment, chosenID string) []Choice {
	var choices []Choice
	add := func(choice Choice) {
		isSame := func(other Choice) bool { return other.ID == choice.ID }
		if choice.Program != "" && !slices.ContainsFunc(choices, isSame) {
			choices = append(choices, choice)
		}
	}
	prefixes := append(localEnvironments(at), env.Get("VIRTUAL_ENV"), env.Get("CONDA_PREFIX"))
	prefixes = slices.DeleteFunc(prefixes, func(prefix string) bool { return !filepath.IsAbs(prefix) })
	base := condaBase(env)
	for _, prefix := range prefixes {
		if prefix != base {
			add(pythonChoice(jupyter.ProgramIn(prefix, python), prefix))
		}
	}
	language := strings.ToLower(declared.Language)
	specs := jupyter.InstalledSpecs(env, prefixes)
	name := cmp.Or(declared.KernelName, defaultKernel)
	if i := slices.IndexFunc(specs, func(spec jupyter.Spec) bool { return strings.EqualFold(spec.Name, name) }); i >= 0 {
		add(specChoice(specs[i]))
		language = cmp.Or(language, specs[i].Language)
	}
	add(pythonChoice(jupyter.ProgramIn(base, python), base))
	for _, spec := range specs {
		add(specChoice(spec))
	}
	add(pythonChoice(env.Python(), ""))

	if declared != (Declared{}) {
		choices = slices.DeleteFunc(choices, func(c Choice) bool { return c.Language != cmp.Or(language, python) })
	}
	choices = moveToFront(choices, func(c Choice) bool { return c.Language == python })
	return moveToFront(choices, func(c Choice) bool { return c.ID == chosenID })
}

// condaBase is the prefix of conda's base environment, if that is the active one. Conda activates it in every shell,
// so Jupyter does not take it for the user's choice either.
func condaBase(env jupyter.Environment) string {
	if prefix := env.Get("CONDA_PREFIX"); env.Get("CONDA_DEFAULT_ENV") == "base" && filepath.IsAbs(prefix) {
		return prefix
	}
	return ""
}

func moveToFront(choices []Choice, wanted func(Choice) bool) []Choice {
	i := slices.IndexFunc(choices, wanted)
	if i < 0 {
		return choices
	}
	return slices.Concat(choices[i:i+1], choices[:i], choices[i+1:])
}

// localEnvironments are the places where a virtual environment may be, from the notebook's folder up to the project's.
func localEnvironments(at Location) (prefixes []string) {
	for dir := filepath.Dir(at.Path); contains(at.Directory, dir); dir = filepath.Dir(dir) {
		prefixes = append(prefixes, filepath.Join(dir, ".venv"), filepath.Join(dir, "venv"))
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return prefixes
}

func contains(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func pythonChoice(program, prefix string) Choice {
	name := "Python"
	if prefix != "" {
		name += " (" + filepath.Base(prefix) + ")"
	}
	return Choice{ID: "python:" + program, Name: name, Language: python, Program: program, spec: jupyter.PythonSpec(program), prefix: prefix}
}

func specChoice(spec jupyter.Spec) Choice {
	return Choice{
		ID: "spec:" + spec.Dir, Name: cmp.Or(spec.DisplayName, spec.Name), Language: spec.Language, Program: spec.Argv[0],
		KernelName: spec.Name, spec: spec,
	}
}

// Describe names the kernel for the model, and says so if the notebook names another.
func (c Choice) Describe(declared Declared) string {
	description := c.Name + " at " + c.Program
	if named := strings.ToLower(declared.KernelName); named != "" && named != cmp.Or(c.KernelName, defaultKernel) {
		description += fmt.Sprintf(", although the notebook names %.100q", declared.KernelName)
	}
	return description
}

// comesWith reports whether starting the kernel runs something that came with the project.
func (c Choice) comesWith(directory string) bool {
	return contains(directory, c.Program) || contains(directory, c.spec.Dir)
}

func (c Choice) launch(at Location, env jupyter.Environment) jupyter.Launch {
	if c.prefix != "" {
		env = env.Activate(c.prefix)
	}
	return jupyter.Launch{Spec: c.spec, Dir: filepath.Dir(at.Path), Env: env}
}

// Problem is why there is no kernel.
type Problem struct {
	// Code is for a client that words the problem itself.
	Code    string `json:"code"`
	Message string `json:"message"`
	// Command fixes it, if one is known.
	Command string `json:"command,omitempty"`
}

func (p Problem) Error() string {
	if p.Command == "" {
		return p.Message
	}
	return p.Message + " " + p.Command
}

func noKernel(goos string, at Location, declared Declared) *Problem {
	if language := strings.ToLower(declared.Language); language != "" && language != python {
		return &Problem{Code: "no-kernel", Message: "No Jupyter kernel for " + declared.Language + " is installed. Install one, so that jupyter kernelspec list shows it."}
	}
	program := "python3"
	if goos == "windows" { // where python3 stays the Store's stub after an installation from python.org
		program = "py"
	}
	return &Problem{
		Code:    "no-python",
		Message: "No Python was found in the project's .venv or venv, in an active environment, among Jupyter's kernels or on the PATH. Install Python, and then run:",
		Command: newEnvironmentCommand(goos, program, at.Directory),
	}
}

// startProblem explains a kernel that did not start.
func (c Choice) startProblem(goos string, at Location, err error) *Problem {
	if errors.Is(err, jupyter.ErrNoIPC) {
		return &Problem{Code: "no-ipc", Message: "The kernel " + c.Name + " (" + c.Program + ") does not support the ipc transport. " +
			"Easel needs it, because over TCP other users of this machine could read the outputs. Choose another kernel."}
	}
	if !strings.Contains(err.Error(), "No module named ipykernel") {
		return &Problem{Code: "kernel-failed", Message: "The kernel " + c.Name + " (" + c.Program + ") did not start: " + err.Error()}
	}
	problem := &Problem{Code: "no-ipykernel", Message: "The Python at " + c.Program + " has no ipykernel. Choose another kernel, or run:"}
	settings, _ := os.ReadFile(filepath.Join(c.prefix, "pyvenv.cfg")) // only a virtual environment has one
	switch {
	case c.prefix == "" && c.KernelName == "": // a system's own Python often refuses pip
		problem.Command = newEnvironmentCommand(goos, c.Program, at.Directory)
	case madeByUV.Match(settings): // such an environment has no pip
		problem.Command = commandline.For(goos).Command("uv", "pip", "install", "ipykernel", "--python", c.Program)
	default:
		problem.Command = pipCommand(goos, c.Program)
	}
	return problem
}

var madeByUV = regexp.MustCompile(`(?m)^uv *=`)

func pipCommand(goos, program string) string {
	return commandline.For(goos).Command(program, "-m", "pip", "install", "ipykernel")
}

func newEnvironmentCommand(goos, program, directory string) string {
	shell, venv := commandline.For(goos), filepath.Join(directory, ".venv")
	return shell.And(shell.Command(program, "-m", "venv", venv), pipCommand(goos, filepath.Join(jupyter.ScriptsDir(goos, venv), python)))
}
