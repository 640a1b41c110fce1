//go:build unix

package jupyter

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"

	"github.com/pi-easel/pi-easel/bridge/process"
)

var systemPrefixes = []string{"/usr/local", "/usr"}

// socketParent leaves room for our folder and a socket's name within the 104 bytes that macOS allows.
func socketParent() string {
	if dir := os.TempDir(); len(dir) <= 64 {
		return dir
	}
	return "/tmp"
}

// chooseAddresses takes Unix sockets, because any user of the machine can read the output of a kernel on TCP.
func (c *connection) chooseAddresses() error {
	c.Transport, c.IP = "ipc", filepath.Join(c.dir, "socket")
	for i, port := range c.ports() {
		*port = i + 1
	}
	return nil
}

const network = "unix"

func (c *connection) address(port int) string { return fmt.Sprintf("%s-%d", c.IP, port) }

// watchdogScript waits for the end of its input, which comes when we close the pipe or die. It then kills the
// kernel's process group and removes its folder. Unlike a parent-death signal, this works on macOS too.
const watchdogScript = `read -r line; kill -s KILL -- "-$1"; rm -rf -- "$2"`

// kernelProcess is a kernel's process group.
type kernelProcess struct {
	watchdog *exec.Cmd
	pipe     io.Closer

	mu    sync.Mutex
	group int // zero once released, since the id may then be another's
}

func startProcess(cmd *exec.Cmd, dir string) (p *kernelProcess, err error) {
	// With this, ipykernel prints no advice on how to end it.
	cmd.Env = append(cmd.Env, "JPY_PARENT_PID="+strconv.Itoa(os.Getpid()))
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p = &kernelProcess{group: cmd.Process.Pid}
	p.watchdog = process.Command(context.Background(), "/bin/sh", "-c", watchdogScript, "easel-watchdog", strconv.Itoa(p.group), dir)
	p.watchdog.Dir = "/"
	process.Detach(p.watchdog)
	if p.pipe, err = p.watchdog.StdinPipe(); err == nil {
		err = p.watchdog.Start()
	}
	if err != nil {
		p.kill()
		_ = cmd.Wait()
		return nil, err
	}
	return p, nil
}

func (p *kernelProcess) interrupt() { p.signal(syscall.SIGINT) }

func (p *kernelProcess) kill() { p.signal(syscall.SIGKILL) }

func (p *kernelProcess) signal(signal syscall.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.group != 0 {
		_ = syscall.Kill(-p.group, signal) // it fails only if all have ended
	}
}

// release ends what the kernel has left running.
func (p *kernelProcess) release() {
	p.mu.Lock()
	p.group = 0
	p.mu.Unlock()
	_ = p.pipe.Close()
	_ = p.watchdog.Wait()
}
