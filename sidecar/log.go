package main

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"gopkg.in/natefinch/lumberjack.v2"
)

func (o *options) logPath() string { return filepath.Join(o.agentDir, "easel", "logs", "easel.log") }

// startLogging logs to the console and to a file, of which two megabytes at most are kept.
func startLogging(opts options, console io.Writer) {
	file := &lumberjack.Logger{Filename: opts.logPath(), MaxSize: 1, MaxBackups: 1}
	handler := slog.NewTextHandler(io.MultiWriter(console, file), &slog.HandlerOptions{Level: opts.logLevel})
	slog.SetDefault(slog.New(handler).With("sidecar", os.Getpid()))
}
