package jupyter

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAKernelThatNamesPythonGetsOneOfAnotherName(t *testing.T) {
	dir := t.TempDir()
	python3 := filepath.Join(dir, "python3")
	if err := os.WriteFile(python3, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"python": python3, "python3": python3, "R": "", "/opt/R": "/opt/R"} {
		if got := (Environment{"PATH=" + dir}).LookPath(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestOnWindowsKernelsAreNotReadFromTheTopOfTheDrive(t *testing.T) {
	env := Environment{"PATH=/Windows:/Python313:/work/.venv/Scripts:/conda/condabin"}
	if got, want := env.prefixes("windows"), []string{"/Windows", "/Python313", "/work/.venv", "/conda"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnWindowsTheLauncherMayInstallNothing(t *testing.T) {
	env := Environment{"A=1", "PyLauncher_Allow_Install=1"}
	if got, want := env.withoutInstalling("windows"), (Environment{"A=1", "PYTHON_MANAGER_AUTOMATIC_INSTALL=false"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := env.withoutInstalling("linux"); !slices.Equal(got, env) {
		t.Errorf("on Linux, got %q", got)
	}
}
