package worker

import (
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"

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

// ownGroup keeps Ctrl+C from reaching a worker before it has been asked to save.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, HideWindow: true}
}

// killGroup uses taskkill, because Windows has no call that ends a process with its children.
func killGroup(leader *os.Process) {
	if exec.Command("taskkill", "/F", "/T", "/PID", strconv.Itoa(leader.Pid)).Run() != nil {
		_ = leader.Kill()
	}
}
