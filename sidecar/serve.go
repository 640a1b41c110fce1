package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/pi-easel/pi-easel/rpc"
)

func serve(ctx context.Context, opts options) error {
	startLogging(opts, os.Stderr)
	a := newApp(opts)
	defer a.close()
	if err := a.listen(opts.port, ""); err != nil {
		return err
	}
	fmt.Println("Easel:", a.self().Link(""))
	<-ctx.Done()
	return nil
}

func stdio(ctx context.Context, opts options) error {
	console := io.Writer(os.Stderr)
	if opts.byPi {
		console = io.Discard
		if err := opts.applySettings(); err != nil {
			return err
		}
	}
	startLogging(opts, console)
	a := newApp(opts)
	if opts.record != "" {
		script, err := os.OpenFile(opts.record, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		defer script.Close()
		a.recorder = rpc.NewRecorder(script)
	}
	defer a.close()
	if !opts.byPi {
		if err := a.listen(opts.port, ""); err != nil {
			return err
		}
	}
	a.hub.Serve(ctx, pipe{os.Stdin, os.Stdout}, a.recorder)
	return nil
}

type pipe struct {
	io.Reader
	io.Writer
}

func (o *options) logPath() string { return filepath.Join(o.agentDir, "easel", "logs", "easel.log") }

// startLogging logs to the console and to a file, of which two megabytes at most are kept.
func startLogging(opts options, console io.Writer) {
	file := &lumberjack.Logger{Filename: opts.logPath(), MaxSize: 1, MaxBackups: 1}
	handler := slog.NewTextHandler(io.MultiWriter(console, file), &slog.HandlerOptions{Level: opts.logLevel})
	slog.SetDefault(slog.New(handler).With("sidecar", os.Getpid()))
}
