//go:build pageondisk

package web

import (
	"io/fs"
	"os"
	"path/filepath"
)

// App is the page of a packed release, which has it once, beside the binaries of all platforms.
// A file may be stored only as NAME.gz.
func App() fs.FS {
	program, _ := os.Executable() // without it the page is not found, and the server says so
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	return os.DirFS(filepath.Join(filepath.Dir(program), "page"))
}
