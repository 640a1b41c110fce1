package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

// version is also package.json's; a test holds them together.
const version = "0.2.0"

// scripts/build sets these through the linker, to what it writes in bin/build.json.
var buildID, buildTime string

func ownBuild() registry.Build {
	time, _ := strconv.ParseInt(buildTime, 10, 64) // a plain "go build" has none
	return registry.Build{Version: version, ID: buildID, Time: time}
}

// program is the path of this program. It is found at the start, because an update may move the file away.
var program = func() string {
	path, _ := os.Executable() // without it, starting another sidecar fails and says so
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}()

// packageDir is a folder with Easel's files, as in a checkout or a packed release.
type packageDir string

// installed is the package whose bin folder holds this program.
func installed() packageDir { return packageDir(filepath.Join(program, "..", "..")) }

// packageOf is the package that an extension's entry point belongs to.
func packageOf(extension string) packageDir {
	return packageDir(filepath.Join(extension, "..", "..", ".."))
}

func (d packageDir) path(name string) string {
	return filepath.Join(string(d), filepath.FromSlash(name))
}

// extension is the path of the package's entry point, or empty if that is missing.
func (d packageDir) extension() string {
	path := d.path("sidecar/Easel/index.ts")
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// build is what the package holds now. It has no ID while the package is missing or not built.
func (d packageDir) build() (build registry.Build) {
	data, _ := os.ReadFile(d.path("bin/build.json"))
	_ = json.Unmarshal(data, &build)
	return build
}

// isOwnBuild reports whether the package's files belong with this program. A program without a build id cannot
// tell, and takes any.
func (d packageDir) isOwnBuild() bool { return buildID == "" || d.build().ID == buildID }
