package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/process"
)

// doctor runs each check, and says for one that fails what to do.
func doctor(ctx context.Context, opts options) error {
	settingsErr := opts.applySettings()
	a := newApp(opts)
	defer a.hub.Close()
	fmt.Printf("pi-easel %v\n\n", ownBuild())
	failed := 0
	for _, check := range []struct {
		name string
		run  func(context.Context) (string, error)
	}{
		{"settings", func(context.Context) (string, error) { return a.settingsPath(), settingsErr }},
		{"folder", a.checkFolder},
		{"page", a.checkPage},
		{"port", a.checkPort},
		{"pi", a.checkPi},
		{"models", a.checkModels},
		{"git", a.checkGit},
		{"browser", a.checkBrowser},
		{"history", a.checkHistory},
		{"host", a.checkHost},
		{"sidecars", a.checkSidecars},
	} {
		limited, cancel := context.WithTimeout(ctx, 30*time.Second)
		finding, err := check.run(limited)
		cancel()
		verdict := "ok"
		if err != nil {
			verdict, finding = "FAIL", err.Error()
			failed++
		}
		fmt.Printf("%-5s %-9s %s\n", verdict, check.name, finding)
	}
	fmt.Printf("\nThe log is %s\n", a.logPath())
	if failed > 0 {
		return fmt.Errorf("%d of the checks failed", failed)
	}
	return nil
}

func (a *app) checkFolder(context.Context) (string, error) {
	dir := a.registry.Path()
	if err := a.registry.SweepLeases(); err != nil {
		return "", fmt.Errorf("cannot write to %s, so Pis cannot agree on who owns a session: %w", dir, err)
	}
	return dir, nil
}

func (a *app) checkPage(context.Context) (string, error) {
	page, err := a.page()
	if err != nil {
		return "", err
	}
	if _, err := fs.Stat(page, "index.html"); err != nil {
		return "", errors.New("this pi-easel was compiled without its page; run scripts/build")
	}
	return cmp.Or(a.UIDir, "built in"), nil
}

func (a *app) checkPort(context.Context) (string, error) {
	if host, running := a.registry.Host(); running && host.URL != "" {
		return "the host has " + strings.TrimPrefix(host.URL, "http://"), nil
	}
	listener, err := listenFrom(a.Port)
	if err != nil {
		return "", fmt.Errorf("%w; set another port in %s", err, a.settingsPath())
	}
	return "the next host gets " + listener.Addr().String(), listener.Close()
}

func (a *app) checkPi(ctx context.Context) (string, error) {
	command := append(piCommand(a.pi), "--version")
	output, err := process.Command(ctx, command[0], command[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s does not run (%w); it needs Node 22.19 or newer. Install @earendil-works/pi-coding-agent, or name it with --pi. %.300s", a.pi, err, output)
	}
	return "version " + strings.TrimSpace(string(output)), nil
}

// checkModels starts Pi as a worker would be, which also shows that the extension loads in it.
func (a *app) checkModels(ctx context.Context) (string, error) {
	catalog, err := a.hub.Catalog.Get(ctx, a.cwd)
	if err == nil && len(catalog.Models) == 0 {
		err = errors.New("no model has a key; run pi and type /login")
	}
	return fmt.Sprintf("%d usable, and the extension loads", len(catalog.Models)), err
}

// checkGit fails only in a repository, since Easel has no use for git elsewhere.
func (a *app) checkGit(ctx context.Context) (string, error) {
	found, err := git.Describe(ctx)
	if err == nil {
		return found, nil
	}
	err = fmt.Errorf("commits and tasks cannot be made: %w", err)
	if _, inRepository := git.Root(a.cwd); inRepository {
		return "", err
	}
	return err.Error(), nil
}

// checkBrowser fails only if the user has named one, since all but the agent's own use of a browser works without.
func (a *app) checkBrowser(ctx context.Context) (string, error) {
	found, err := a.hub.Browser.Try(ctx)
	if errors.Is(err, browser.ErrNoBrowser) && a.Browser == "" {
		return "the agent cannot use an app, or work with the page closed: " + err.Error(), nil
	}
	return found, err
}

func (a *app) checkHistory(ctx context.Context) (string, error) {
	sessions, err := a.hub.Sessions.List(ctx, history.Query{})
	return fmt.Sprintf("%d sessions", len(sessions)), err
}

func (a *app) checkHost(ctx context.Context) (string, error) {
	host, running := a.registry.Host()
	if !running {
		return "none is running; Pi or pi-easel open starts one", nil
	}
	ctx, cancel := context.WithTimeout(ctx, hostTimeout)
	defer cancel()
	reply, err := askHost(ctx, a.registry, a.hello(purposeStatus))
	if err != nil {
		return "", fmt.Errorf("%w; end it, and Pi starts another", err)
	}
	finding := fmt.Sprintf("pid %d; terminals attached: %d", host.PID, reply.Terminals)
	build := host.Build
	build.Version = reply.Version // release 0.1.0 names it only there
	successor, waiting := a.registry.Successor()
	switch {
	case waiting:
		return fmt.Sprintf("%s; it is %v, and the update to %v waits until no session or notebook cell is running", finding, build, successor.Build), nil
	case ownBuild().NewerThan(build):
		return "", fmt.Errorf("pid %d is the older %v; run pi or pi-easel open to update it, and see the log if that fails", host.PID, build)
	case build.NewerThan(ownBuild()):
		return fmt.Sprintf("%s; it is the newer %v", finding, build), nil
	}
	return finding, nil
}

func (a *app) checkSidecars(ctx context.Context) (string, error) {
	var running []string
	for _, instance := range a.registry.Instances() {
		if _, err := call(ctx, instance, http.MethodGet, "/api/easel/instance", nil); err != nil {
			return "", fmt.Errorf("pid %d does not answer (%w); end it, and Pi starts another", instance.PID, err)
		}
		running = append(running, fmt.Sprintf("%s in %s", instance.URL, instance.Cwd))
	}
	return cmp.Or(strings.Join(running, ", "), "none is running"), nil
}
