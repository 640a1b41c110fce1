//go:build unix

package worker

import (
	"net"
	"os"
	"path/filepath"
)

// SocketDir makes a private temporary folder whose path leaves room for a socket's name. A socket's whole path has at
// most 104 bytes on macOS, and TMPDIR can be longer than that.
func SocketDir() (string, error) {
	const longestParent = 104 - len("/easel-0123456789/worker\x00")
	parent := os.TempDir()
	if len(parent) > longestParent {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "easel-")
}

// listen opens a socket in a folder that only the user can enter.
func listen() (net.Listener, func(), error) {
	dir, err := SocketDir()
	if err != nil {
		return nil, nil, err
	}
	listener, err := net.Listen("unix", filepath.Join(dir, "worker"))
	if err != nil {
		_ = os.Remove(dir)
		return nil, nil, err
	}
	return listener, func() {
		_ = listener.Close()
		_ = os.RemoveAll(dir)
	}, nil
}
