package workspace

import (
	"path/filepath"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/internal/filename/filenametest"
)

func TestAnySpellingOfAFileOrOfItsProjectLeadsToTheRealName(t *testing.T) {
	dir := filename.Real(newProject(t, map[string]string{"Docs/" + filenametest.Decomposed: "text"}))
	filenametest.IgnoreSpelling(t, filepath.Dir(dir))
	respelled, target := filepath.Join(dir, "../PROJECT"), filepath.Join("Docs", filenametest.Decomposed)
	for _, directory := range []string{dir, respelled} {
		for _, path := range []string{"docs/" + filenametest.Composed, filepath.Join(dir, "DOCS/CAFÉ"), filepath.Join(dir, "../Project/docs/CAFÉ")} {
			if at, err := Locate(directory, path); err != nil || at.Root != dir || at.Target != target {
				t.Errorf("Locate(%q, %q) = %+v, %v", directory, path, at, err)
			}
			if abs, err := ResolveListed(directory, path); err != nil || abs != filepath.Join(directory, target) {
				t.Errorf("ResolveListed(%q, %q) = %q, %v", directory, path, abs, err)
			}
		}
	}
	if got, err := RealFolder(respelled); got != dir {
		t.Errorf("the project's real name is %q, %v", got, err)
	}
}

func TestAFileIsFoundInEitherUnicodeForm(t *testing.T) {
	if rankOf(fold(filenametest.Decomposed+".txt"), fold("CAFÉ")) != 0 {
		t.Error("a name with a separate accent is not found as it is typed")
	}
}
