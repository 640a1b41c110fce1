package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/settings"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// options are the flags of every command, and for a sidecar that Pi starts, the settings.
type options struct {
	// Values are those that the sidecar starts with. An app's settings store has the present ones.
	settings.Values
	token      string
	tokenFile  string
	agentDir   string
	sessionDir string
	cwd        string
	pi         string
	extension  string
	logLevel   slog.Level
	workerIdle time.Duration

	byPi bool // stdio

	script    string // replay
	keepServe bool

	force bool // stop

	given map[string]bool // the names of the flags that were typed
	// hostFlags are those of them that a host takes, in a form that is right in any working folder.
	hostFlags []string
	// settingFlags are those of them that stand for a setting.
	settingFlags settings.Flags
}

func (o *options) flags(command string) *flag.FlagSet {
	f := flag.NewFlagSet(command, flag.ContinueOnError)
	f.StringVar(&o.agentDir, "agent-dir", "", "Pi's agent `folder` (default: $PI_CODING_AGENT_DIR, else ~/.pi/agent)")
	if command == "stop" {
		f.BoolVar(&o.force, "force", false, "stop even while sessions are running in Easel; their replies so far are saved")
		return f
	}
	f.IntVar(&o.Port, "port", o.Port, "loopback `port`; 0 for any, and a busy one means the next")
	if command != "open" && command != "host" && command != "take-over" { // a host's tokens are its terminals'
		f.StringVar(&o.token, "token", "", "the `secret`, for tests: other users can see arguments (default: a random one)")
		f.StringVar(&o.tokenFile, "token-file", "", "keep the secret in this `file`, so that links stay valid")
	}
	f.StringVar(&o.sessionDir, "session-dir", "", "Pi's session `folder`, if overridden")
	f.StringVar(&o.cwd, "cwd", ".", "the project `folder` for new sessions")
	f.StringVar(&o.pi, "pi", "pi", "the Pi `program` that workers run")
	f.StringVar(&o.extension, "extension", "", "Easel's extension `file`, for workers (default: the one beside this program)")
	f.StringVar(&o.UIDir, "ui-dir", "", "serve another front end's build from this `folder`")
	f.StringVar(&o.Browser, "browser", "", "the Chrome, Edge or Chromium `program` that the agent uses (default: the one that is installed)")
	f.Func("allow-origin", "also admit this `origin`, a proxy's or another client's; may repeat", o.allowOrigin)
	f.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "the `level` debug, info, warn or error")
	f.IntVar(&o.MaxWorkers, "max-workers", o.MaxWorkers, "the `number` of sessions that may run at once, besides the terminals'")
	f.DurationVar(&o.workerIdle, "worker-idle", o.workerIdle, "end a worker after this `time` idle")
	switch command {
	case "stdio":
		f.StringVar(&o.Record, "record", "", "write the traffic to this `file`, as a replay script")
		f.BoolVar(&o.byPi, "by-pi", false, "for the extension: read easel/settings.json, and take secret and port from initialize")
	case "replay":
		f.BoolVar(&o.keepServe, "serve", false, "keep the page up afterwards")
	}
	return f
}

func (o *options) allowOrigin(list string) error {
	origins, err := settings.ParseOrigins(list)
	o.AllowOrigin = append(o.AllowOrigin, origins...)
	return err
}

func parseOptions(command string, args []string) (o options, err error) {
	o = options{Values: settings.Defaults(), workerIdle: 5 * time.Minute, given: map[string]bool{}}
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
	for _, origin := range o.AllowOrigin {
		o.hostFlags = append(o.hostFlags, "--allow-origin", origin)
	}
	o.settingFlags = settings.Flags{
		Port: onlyIf(o.given["port"], o.Port), MaxWorkers: onlyIf(o.given["max-workers"], o.MaxWorkers),
		UIDir: onlyIf(o.given["ui-dir"], o.UIDir), Browser: onlyIf(o.given["browser"], o.Browser), Origins: o.AllowOrigin,
	}
	return o, err
}

func onlyIf[T any](given bool, value T) *T {
	if !given {
		return nil
	}
	return &value
}

func (o *options) check(extra []string) error {
	switch {
	case len(extra) > 0:
		return fmt.Errorf("unexpected argument %q", extra[0])
	case o.Port < 0 || o.Port > settings.MaxPort:
		return fmt.Errorf("the port must be 0 to %d", settings.MaxPort)
	case o.MaxWorkers < 1 || o.workerIdle < time.Millisecond:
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
	paths := []*string{&o.agentDir, &o.cwd, &o.extension, &o.UIDir}
	if filepath.Base(o.pi) != o.pi {
		paths = append(paths, &o.pi)
	}
	for _, path := range paths {
		if *path, err = settings.Absolute(*path, "."); err != nil {
			return err
		}
	}
	o.cwd, err = workspace.RealFolder(o.cwd) // Pi knows a project by its real name
	return err
}
