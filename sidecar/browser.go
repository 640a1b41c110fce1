package main

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"log/slog"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/process"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// launchTimeout is how long a launcher has to fail. One that is still running is the browser itself.
const launchTimeout = time.Second

// openBrowser starts the user's browser, and reports whether it did. env is the environment of the
// terminal that asked, which may be on another display than the host's, or on none.
//
// The browser never gets the link itself, because any local user could read the secret in its arguments.
func (a *app) openBrowser(link string, env []string) bool {
	launcher := browserLauncher(env)
	if launcher == nil {
		return false
	}
	address, err := a.redirectTo(link)
	if err == nil {
		cmd := process.Command(context.Background(), launcher[0], append(launcher[1:], address)...)
		cmd.Env = env
		ended := make(chan error, 1)
		go func() { ended <- cmd.Run() }()
		select {
		case err = <-ended:
		case <-time.After(launchTimeout):
		}
	}
	if err != nil {
		slog.Info("cannot start a browser", "error", err)
	}
	return err == nil
}

// redirectTo returns what leads a browser to the link. That is a private file, except on Linux, where the browser may
// be a snap, a Flatpak or Windows's own, and could not read one.
func (a *app) redirectTo(link string) (string, error) {
	if runtime.GOOS == "linux" {
		return a.url() + a.front.OneTimePath(link), nil
	}
	page := fmt.Sprintf(`<!doctype html><meta http-equiv="refresh" content="0;url=%[1]s"><a href="%[1]s">Easel</a>`, html.EscapeString(link))
	return a.redirectPath(), workspace.WriteAtomic(a.redirectPath(), []byte(page), 0o600)
}

func (a *app) redirectPath() string {
	return a.registry.Path("open-" + strconv.Itoa(os.Getpid()) + ".html")
}

// browserLauncher is nil where the user would not see a browser.
func browserLauncher(env []string) []string {
	getenv := func(name string) string {
		for _, entry := range env {
			if value, found := strings.CutPrefix(entry, name+"="); found {
				return value
			}
		}
		return ""
	}
	switch {
	case getenv("SSH_CONNECTION") != "":
		return nil
	case getenv("BROWSER") != "":
		return []string{getenv("BROWSER")}
	case runtime.GOOS == "darwin":
		return []string{"open"}
	case runtime.GOOS == "windows" || getenv("WSL_DISTRO_NAME") != "":
		return []string{"rundll32.exe", "url.dll,FileProtocolHandler"}
	case cmp.Or(getenv("DISPLAY"), getenv("WAYLAND_DISPLAY")) != "":
		return []string{"xdg-open"}
	}
	return nil
}
