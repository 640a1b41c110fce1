//go:build unix

package main

import (
	"context"
	"net"
	"os"
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/pi/worker"
)

// listenPrivately opens the host's socket in a folder that only the user can enter, and returns a
// function that closes it. The caller holds the host's lock.
//
// The socket goes in dir, where no cleaner of temporary files removes it. But a socket's path has
// at most 104 bytes on macOS and 108 on Linux, and some file systems hold no sockets, so a
// temporary folder is the second choice.
func listenPrivately(dir string) (net.Listener, func(), error) {
	_ = os.RemoveAll(dir) // a host that was killed has left it
	if err := os.Mkdir(dir, 0o700); err == nil {
		if listener, unlisten, err := listenIn(dir); err == nil {
			return listener, unlisten, nil
		}
	}
	dir, err := worker.SocketDir()
	if err != nil {
		return nil, nil, err
	}
	return listenIn(dir)
}

func listenIn(dir string) (net.Listener, func(), error) {
	listener, err := net.Listen("unix", filepath.Join(dir, "host"))
	if err != nil {
		_ = os.Remove(dir)
		return nil, nil, err
	}
	return listener, func() {
		_ = listener.Close()
		_ = os.Remove(dir)
	}, nil
}

func dialSocket(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}
