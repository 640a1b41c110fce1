package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/pi-easel/pi-easel/"
	layers := []string{"scripts", "sidecar", "httpfront", "bridge", "rpc"}
	layerOf := func(path string) int {
		folder, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(layers, folder)
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := layerOf(paths[0])
		if from < 0 {
			t.Errorf("%s is in none of %v", paths[0], layers)
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && layerOf(imported) < from {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
			if from >= layerOf("bridge") && (strings.HasPrefix(imported, "net/http") || strings.Contains(imported, "gorilla")) {
				t.Errorf("%s imports %s, and should know no HTTP", paths[0], imported)
			}
		}
	}
}
