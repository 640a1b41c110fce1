package main

import (
	"context"
	"errors"
	"io"
	"net"
	"time"
)

// drainTimeout is how long a relay whose Pi has gone waits for the host's last lines.
const drainTimeout = 2 * time.Second

// errHostStopped becomes the notice in Pi's terminal.
var errHostStopped = errors.New("the host stopped")

// relay copies between Pi and the host until either has gone. It reads none of what it copies.
func relay(ctx context.Context, pi io.ReadWriter, host net.Conn) error {
	defer host.Close()
	piGone, hostGone := copyInBackground(host, pi), copyInBackground(pi, host)
	select {
	case <-ctx.Done():
		return nil
	case <-hostGone:
		return errHostStopped
	case <-piGone:
	}
	if conn, ok := host.(interface{ CloseWrite() error }); ok && conn.CloseWrite() == nil {
		select {
		case <-hostGone:
		case <-time.After(drainTimeout):
		}
	}
	return nil
}

// copyInBackground returns a channel that is closed when from has ended. If to fails first, the rest
// is discarded, so that the channel tells of from alone.
func copyInBackground(to io.Writer, from io.Reader) <-chan struct{} {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = io.Copy(to, from)
		_, _ = io.Copy(io.Discard, from)
	}()
	return ended
}
