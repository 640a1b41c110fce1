package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAWindowsShimIsUnwrappedToItsScript(t *testing.T) {
	dir := t.TempDir()
	shim, script := filepath.Join(dir, "pi.CMD"), filepath.Join(dir, "node_modules", "pi", "cli.js")
	for batch, want := range map[string]string{
		`IF EXIST "%dp0%\node.exe" (SET "_prog=node")` + "\r\n" + `"%_prog%"  "%dp0%\node_modules\pi\cli.js" %*`: script,
		`node  "%~dp0\node_modules\pi\cli.js" %*`: script,
		`@echo something else`:                    shim,
	} {
		if err := os.WriteFile(shim, []byte(batch), 0o700); err != nil {
			t.Fatal(err)
		}
		if got := unwrapShim(shim); got != want {
			t.Errorf("%s: got %s, want %s", batch, got, want)
		}
	}
}
