//go:build unix

package worker

import (
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// listen opens a socket in a folder that only the user can enter.
func listen() (net.Listener, func(), error) {
	dir, err := os.MkdirTemp("", "easel-")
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

// ownGroup keeps Ctrl+C from reaching a worker before it has been asked to save.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
