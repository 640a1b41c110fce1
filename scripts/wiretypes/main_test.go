package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTypeScriptMatchesGo(t *testing.T) {
	t.Chdir("../..")
	for path := range outputs {
		want, err := generate(path)
		if err != nil {
			t.Fatalf("%v\nscripts/generate installs what the generator needs", err)
		}
		got, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(got), string(want)); diff != "" {
			t.Errorf("%s differs from the Go types; run scripts/generate (-file +Go):\n%s", path, diff)
		}
	}
}
