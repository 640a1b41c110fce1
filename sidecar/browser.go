package main

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

// launchPatience is how long a launcher has to fail. One that is still running is the browser itself.
const launchPatience = time.Second

// openPage starts the user's browser on a file that redirects to the link, because any local user
// could read the secret in the browser's arguments.
func (a *app) openPage(_ context.Context, params rpc.OpenParams) (rpc.Opened, error) {
	self := a.self()
	result := rpc.Opened{SessionID: self.SessionID}
	launcher := browserLauncher()
	if params.LinkOnly || launcher == nil || a.script != "" {
		return result, nil
	}
	page := fmt.Sprintf(`<!doctype html><meta http-equiv="refresh" content="0;url=%[1]s"><a href="%[1]s">Easel</a>`,
		html.EscapeString(self.Link(self.SessionID)))
	err := workspace.WriteAtomic(a.redirectPath(), []byte(page), 0o600)
	if err == nil {
		ended := make(chan error, 1)
		go func() { ended <- exec.Command(launcher[0], append(launcher[1:], a.redirectPath())...).Run() }()
		select {
		case err = <-ended:
		case <-time.After(launchPatience):
		}
	}
	if result.Opened = err == nil; err != nil {
		slog.Info("cannot start a browser", "error", err)
	}
	return result, nil
}

func (a *app) redirectPath() string {
	return a.registry.Path("open-" + strconv.Itoa(os.Getpid()) + ".html")
}

// browserLauncher is nil where the user would not see a browser.
func browserLauncher() []string {
	switch {
	case os.Getenv("SSH_CONNECTION") != "":
		return nil
	case os.Getenv("BROWSER") != "":
		return []string{os.Getenv("BROWSER")}
	case runtime.GOOS == "darwin":
		return []string{"open"}
	case runtime.GOOS == "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}
	case cmp.Or(os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")) != "":
		return []string{"xdg-open"}
	}
	return nil
}
