//go:build pageondisk

package web

import (
	"io/fs"
	"os"
)

// App is the page of a packed release, which has it once, in a folder beside the binaries of all platforms.
// A file may be stored only as NAME.gz.
func App(folder string) fs.FS { return os.DirFS(folder) }
