package git

import (
	"context"
	"os"

	"github.com/pi-easel/pi-easel/bridge/internal/program"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// find returns git's path, or tells the user how to get it.
func find() (string, error) {
	if path := program.Host.Git(os.Getenv); path != "" {
		return path, nil
	}
	return "", errNotInstalled(program.Host.OS)
}

func errNotInstalled(goos string) error {
	if goos == "darwin" {
		return refusal.Coded(refusal.ErrConflict, "git-missing-macos", "git is missing; to install it, run xcode-select --install in a terminal")
	}
	return refusal.Coded(refusal.ErrConflict, "git-missing", "git is missing; install it from git-scm.com, or put it on the PATH")
}

// Describe names the git that Easel runs, with its version.
func Describe(ctx context.Context) (string, error) {
	path, err := find()
	if err != nil {
		return "", err
	}
	version, err := readOnly("").line(ctx, "", "version")
	return path + ", " + version, err
}
