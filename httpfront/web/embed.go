//go:build !pageondisk

package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// App is the output of scripts/build, and empty until that has run. The argument is for a packed release.
// A file may be stored only as NAME.gz.
func App(string) fs.FS {
	app, _ := fs.Sub(dist, "dist/app") // Sub fails only on a malformed name
	return app
}
