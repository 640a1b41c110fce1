package main

import (
	"context"
	"crypto/rand"
	"net"
	"os/user"

	"github.com/Microsoft/go-winio"
)

// listenPrivately opens a named pipe that only the user can open, and returns a function that closes it.
func listenPrivately(string) (net.Listener, func(), error) {
	me, err := user.Current()
	if err != nil {
		return nil, nil, err
	}
	// Only a pipe in message mode has CloseWrite. It is still read as a stream of bytes.
	config := &winio.PipeConfig{SecurityDescriptor: "D:P(A;;GA;;;" + me.Uid + ")", MessageMode: true}
	listener, err := winio.ListenPipe(`\\.\pipe\easel-host-`+rand.Text(), config)
	if err != nil {
		return nil, nil, err
	}
	return listener, func() { _ = listener.Close() }, nil
}

func dialSocket(ctx context.Context, address string) (net.Conn, error) {
	return winio.DialPipeContext(ctx, address)
}
