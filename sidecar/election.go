package main

import (
	"context"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

func stdio(ctx context.Context, opts options) error {
	if !opts.byPi {
		startLogging(opts, os.Stderr)
		return stdioAlone(ctx, opts)
	}
	if err := opts.applySettings(); err != nil {
		return err
	}
	startLogging(opts, io.Discard)
	if opts.Record != "" { // a script covers one Pi
		return stdioAlone(ctx, opts)
	}
	return hostOrRelay(ctx, opts)
}

// hostOrRelay is the life of a sidecar that Pi starts. If it can be neither, it stands alone.
func hostOrRelay(ctx context.Context, opts options) error {
	r := registry.Open(opts.agentDir)
	var asHost *host
	var toHost net.Conn
	var update takeover
	err := retry(ctx, func(ctx context.Context) error {
		lock, locked, err := lockHost(r)
		switch {
		case err != nil:
		case locked:
			asHost, err = newHost(opts, lock)
		default:
			if err := update.check(&opts); err != nil {
				return err
			}
			toHost, _, err = dialHost(ctx, r, opts.hello(purposeRelay))
			return err
		}
		if err != nil {
			return finalError("cannot be the host: " + err.Error())
		}
		return nil
	})
	switch {
	case asHost != nil:
		asHost.runForParent(ctx)
		return nil
	case toHost != nil:
		defer r.Withdraw(os.Getpid()) //nolint:errcheck // the host has removed the file, unless it was killed
		return relay(ctx, stdioPipe{}, toHost)
	case ctx.Err() != nil:
		return nil
	}
	slog.Info("standing alone", "reason", err)
	return stdioAlone(ctx, opts)
}

// lockHost makes this process the host, unless there is one or a successor is about to become it.
func lockHost(r registry.Registry) (lock io.Closer, locked bool, err error) {
	lock, locked, err = r.LockHost()
	if !locked {
		return nil, false, err
	}
	if _, expected := r.Successor(); expected {
		return nil, false, lock.Close()
	}
	return lock, true, nil
}

// runForParent runs a host whose first terminal is the Pi on its stdio.
func (h *host) runForParent(ctx context.Context) {
	parent := h.newTerminal(h.hello(purposeRelay), h.listen)
	h.lifetime.hold()
	h.clients.Go(func() {
		defer h.lifetime.release()
		h.serveTerminal(parent, stdioPipe{})
	})
	h.endOnSignal(ctx)
	h.run()
}

// endOnSignal ends the host at SIGINT or SIGTERM. SIGHUP is no reason to end, since a closed window
// concerns only its own terminal. ctx tells of a signal that came earlier.
func (h *host) endOnSignal(ctx context.Context) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if ctx.Err() != nil {
		h.end()
	}
	go func() {
		<-signals
		h.end()
	}()
}

// hostAlone is the command that pi-easel open starts in the background: a host with no Pi of its own.
func hostAlone(ctx context.Context, opts options) error {
	if err := opts.applySettings(); err != nil {
		return err
	}
	startLogging(opts, io.Discard)
	lock, locked, err := lockHost(registry.Open(opts.agentDir))
	if !locked {
		return err
	}
	h, err := newHost(opts, lock)
	if err != nil {
		return err
	}
	if err = h.listen(opts.Port, ""); err == nil {
		h.lifetime.holdFor(hostTimeout) // until the command connects
	}
	h.endOnSignal(ctx)
	h.run() // without a hold, it only cleans up
	return err
}

// stdioPipe is this process's connection to its Pi.
type stdioPipe struct{}

func (stdioPipe) Read(data []byte) (int, error)  { return os.Stdin.Read(data) }
func (stdioPipe) Write(data []byte) (int, error) { return os.Stdout.Write(data) }

// Close tells Pi that the connection has ended, which a host that runs on does not do by exiting.
func (stdioPipe) Close() error { return os.Stdout.Close() }
