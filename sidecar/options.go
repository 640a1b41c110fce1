package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/httpfront"
)

const defaultPort = 4747

// options are the flags of every command, and for a sidecar that Pi starts, the settings.
type options struct {
	port          int
	token         string
	tokenFile     string
	agentDir      string
	sessionDir    string
	cwd           string
	pi            string
	extension     string
	uiDir         string
	allowOrigins  []*url.URL
	logLevel      slog.Level
	maxWorkers    int
	workerIdle    time.Duration
	remember      bool // the browsers' keys outlast the host's orderly exit
	noCheckpoints bool
	browser       string // the program that is the host's own browser

	record string // stdio
	byPi   bool

	script    string // replay
	keepServe bool

	force bool // stop

	given map[string]bool // the names of the flags that were typed
	// hostFlags are those of them that a host takes, in a form that is right in any working folder.
	hostFlags []string
}

func (o *options) flags(command string) *flag.FlagSet {
	f := flag.NewFlagSet(command, flag.ContinueOnError)
	f.StringVar(&o.agentDir, "agent-dir", "", "Pi's agent `folder` (default: $PI_CODING_AGENT_DIR, else ~/.pi/agent)")
	if command == "stop" {
		f.BoolVar(&o.force, "force", false, "stop even while sessions are running in Easel; their replies so far are saved")
		return f
	}
	f.IntVar(&o.port, "port", defaultPort, "loopback `port`; 0 for any, and a busy one means the next")
	if command != "open" && command != "host" && command != "take-over" { // a host's tokens are its terminals'
		f.StringVar(&o.token, "token", "", "the `secret`, for tests: other users can see arguments (default: a random one)")
		f.StringVar(&o.tokenFile, "token-file", "", "keep the secret in this `file`, so that links stay valid")
	}
	f.StringVar(&o.sessionDir, "session-dir", "", "Pi's session `folder`, if overridden")
	f.StringVar(&o.cwd, "cwd", ".", "the project `folder` for new sessions")
	f.StringVar(&o.pi, "pi", "pi", "the Pi `program` that workers run")
	f.StringVar(&o.extension, "extension", "", "Easel's extension `file`, for workers (default: the one beside this program)")
	f.StringVar(&o.uiDir, "ui-dir", "", "serve another front end's build from this `folder`")
	f.StringVar(&o.browser, "browser", "", "the Chrome, Edge or Chromium `program` that the agent uses (default: the one that is installed)")
	f.Func("allow-origin", "also admit this `origin`, a proxy's or another client's; may repeat", o.allowOrigin)
	f.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "the `level` debug, info, warn or error")
	f.IntVar(&o.maxWorkers, "max-workers", o.maxWorkers, "the `number` of sessions that may run at once, besides the terminals'")
	f.DurationVar(&o.workerIdle, "worker-idle", o.workerIdle, "end a worker after this `time` idle")
	switch command {
	case "stdio":
		f.StringVar(&o.record, "record", "", "write the traffic to this `file`, as a replay script")
		f.BoolVar(&o.byPi, "by-pi", false, "for the extension: read easel/settings.json, and take secret and port from initialize")
	case "replay":
		f.BoolVar(&o.keepServe, "serve", false, "keep the page up afterwards")
	}
	return f
}

func (o *options) allowOrigin(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		origin, err := httpfront.ParseOrigin(text)
		if err != nil {
			return err
		}
		o.allowOrigins = append(o.allowOrigins, origin)
	}
	return nil
}

func parseOptions(command string, args []string) (o options, err error) {
	o = options{maxWorkers: 8, workerIdle: 5 * time.Minute, given: map[string]bool{}}
	f := o.flags(command)
	f.SetOutput(io.Discard)
	err = f.Parse(args)
	if err == nil && command == "replay" { // flags may follow the file
		if o.script = f.Arg(0); o.script == "" {
			err = errors.New("replay needs a script")
		} else {
			err = f.Parse(f.Args()[1:])
		}
	}
	if err == nil {
		err = o.check(f.Args())
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		printFlags(f)
		return o, err
	case err != nil:
		fmt.Fprintf(os.Stderr, "pi-easel: %v; see pi-easel %s --help\n", err, command)
		return o, errUsage
	}
	err = o.resolvePaths()
	o.hostFlags = []string{"--agent-dir", o.agentDir}
	f.Visit(func(option *flag.Flag) {
		o.given[option.Name] = true
		switch option.Name {
		case "port", "session-dir", "pi", "extension", "ui-dir", "browser", "log-level", "max-workers", "worker-idle":
			o.hostFlags = append(o.hostFlags, "--"+option.Name, option.Value.String())
		}
	})
	for _, origin := range o.allowOrigins {
		o.hostFlags = append(o.hostFlags, "--allow-origin", origin.String())
	}
	return o, err
}

// applySettingsUnderFlags reads the settings, but keeps what the command line gave.
func (o *options) applySettingsUnderFlags() error {
	flags := *o
	err := o.applySettings()
	if o.given["port"] {
		o.port = flags.port
	}
	if o.given["max-workers"] {
		o.maxWorkers = flags.maxWorkers
	}
	if o.given["ui-dir"] {
		o.uiDir = flags.uiDir
	}
	if o.given["browser"] {
		o.browser = flags.browser
	}
	return err
}

func (o *options) check(extra []string) error {
	switch {
	case len(extra) > 0:
		return fmt.Errorf("unexpected argument %q", extra[0])
	case o.port < 0 || o.port > maxPort:
		return fmt.Errorf("the port must be 0 to %d", maxPort)
	case o.maxWorkers < 1 || o.workerIdle < time.Millisecond:
		return errors.New("--max-workers and --worker-idle must be positive")
	}
	return nil
}

func printFlags(f *flag.FlagSet) {
	fmt.Printf("Flags of pi-easel %s:\n\n", f.Name())
	f.VisitAll(func(option *flag.Flag) {
		argument, help := flag.UnquoteUsage(option)
		if option.DefValue != "" && option.DefValue != "false" {
			help += " (default: " + option.DefValue + ")"
		}
		fmt.Printf("  %-24s %s\n", "--"+option.Name+" "+strings.ToUpper(argument), help)
	})
}

// resolvePaths makes every path absolute, since workers run in other folders.
// A relative session folder stays so, because it belongs to each session's own project.
func (o *options) resolvePaths() (err error) {
	o.agentDir = cmp.Or(o.agentDir, os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent")
	o.extension = cmp.Or(o.extension, installed().extension())
	paths := []*string{&o.agentDir, &o.cwd, &o.extension, &o.uiDir}
	if filepath.Base(o.pi) != o.pi {
		paths = append(paths, &o.pi)
	}
	for _, path := range paths {
		if *path, err = absolute(*path, "."); err != nil {
			return err
		}
	}
	o.cwd, err = filepath.EvalSymlinks(o.cwd) // Pi knows a project by its real name
	return err
}

// absolute resolves a path that may be empty, start with ~, or be relative to base.
func absolute(path, base string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	if path == "" || filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Abs(filepath.Join(base, path))
}
