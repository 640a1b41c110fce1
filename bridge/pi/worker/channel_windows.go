package worker

import (
	"crypto/rand"
	"net"
	"os/user"

	"github.com/Microsoft/go-winio"
)

// listen opens a named pipe that only the user can open; Node has no Unix sockets on Windows.
func listen() (net.Listener, func(), error) {
	me, err := user.Current()
	if err != nil {
		return nil, nil, err
	}
	config := &winio.PipeConfig{SecurityDescriptor: "D:P(A;;GA;;;" + me.Uid + ")"}
	listener, err := winio.ListenPipe(`\\.\pipe\easel-`+rand.Text(), config)
	if err != nil {
		return nil, nil, err
	}
	return listener, func() { _ = listener.Close() }, nil
}
