package devtools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNoBrowser means that no browser could be found.
var ErrNoBrowser = errors.New("no Chrome, Edge or Chromium was found")

// FindProgram returns the path of the browser that the user has named, or else of the first that is installed.
func FindProgram(named string) (string, error) {
	candidates := usualPrograms()
	if named != "" {
		candidates = []string{named}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	if named != "" {
		return "", fmt.Errorf("%w at %s, which the setting \"browser\" in easel/settings.json names", ErrNoBrowser, named)
	}
	return "", fmt.Errorf("%w; install one, or name it as \"browser\" in easel/settings.json in Pi's agent folder", ErrNoBrowser)
}

// usualPrograms has Chromium after the others, since on Ubuntu it is a snap, which cannot write to the agent folder.
func usualPrograms() []string {
	switch runtime.GOOS {
	case "darwin":
		home, _ := os.UserHomeDir() // without one, the system's folder is still searched
		return under([]string{"/Applications", filepath.Join(home, "Applications")},
			"Google Chrome.app/Contents/MacOS/Google Chrome", "Microsoft Edge.app/Contents/MacOS/Microsoft Edge", "Chromium.app/Contents/MacOS/Chromium")
	case "windows":
		return under([]string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")},
			`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`, `Chromium\Application\chrome.exe`)
	}
	return []string{"google-chrome", "google-chrome-stable", "microsoft-edge", "microsoft-edge-stable", "chromium-headless-shell", "chromium", "chromium-browser"}
}

func under(folders []string, names ...string) (paths []string) {
	for _, name := range names {
		for _, folder := range folders {
			if filepath.IsAbs(folder) {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
	}
	return paths
}
