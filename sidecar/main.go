// Command pi-easel serves a browser workspace for the Pi coding agent.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

const usage = `pi-easel serves a browser workspace for the Pi coding agent.

Pi starts it for you: run pi, and type /easel. By hand:

  pi-easel open [flags]         open the page that all terminals share, starting it if need be
  pi-easel stop [--force]       end it, until /easel or pi-easel open
  pi-easel serve [flags]        serve all history on a port of its own, and run prompts in Pi workers
  pi-easel stdio [flags]        the same, speaking the extension's protocol on stdin and stdout
  pi-easel replay FILE [flags]  play Pi's side of a recorded script, and check the traffic
  pi-easel doctor [flags]       explain what is wrong with this set-up
  pi-easel --version

Add --help after a command for its flags.
`

// errUsage is a mistake on the command line that has been explained already.
var errUsage = errors.New("usage")

func main() {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Otherwise a write to a Pi that has just died would end us before the workers have saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := run(ctx, os.Args[1:])
	cancel()
	switch {
	case err == nil || errors.Is(err, flag.ErrHelp):
	case errors.Is(err, errUsage):
		os.Exit(2)
	default:
		fmt.Fprintln(os.Stderr, "pi-easel:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, usage)
		return errUsage
	}
	commands := map[string]func(context.Context, options) error{
		"open": open, "stop": stop, "serve": serve, "stdio": stdio, "replay": replay, "doctor": doctor,
		"host": hostAlone, "take-over": takeOver, // not in the usage: other commands run these
	}
	switch name := args[0]; name {
	case "--help", "-help", "-h", "help":
		fmt.Print(usage)
		return nil
	case "--version", "-version", "-v", "version":
		fmt.Println("pi-easel", version)
		return nil
	default:
		command, known := commands[name]
		if !known {
			fmt.Fprintf(os.Stderr, "pi-easel: no command %q\n\n%s", name, usage)
			return errUsage
		}
		opts, err := parseOptions(name, args[1:])
		if err != nil {
			return err
		}
		return command(ctx, opts)
	}
}
