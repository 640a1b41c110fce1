package jupyter

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/pi-easel/pi-easel/bridge/process"
)

// systemPrefixes is empty, because other users can write to ProgramData. Jupyter ignores it too.
var systemPrefixes []string

func socketParent() string { return os.TempDir() }

// chooseAddresses takes free loopback ports, since kernels on Windows have no ipc transport.
func (c *connection) chooseAddresses() error {
	c.Transport, c.IP = "tcp", "127.0.0.1"
	for _, port := range c.ports() {
		listener, err := net.Listen("tcp", c.IP+":0")
		if err != nil {
			return err
		}
		defer listener.Close() // only at the end, so that the ports differ
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return nil
}

const network = "tcp"

func (c *connection) address(port int) string { return fmt.Sprintf("%s:%d", c.IP, port) }

// kernelProcess is a kernel in a job object, which Windows ends when our handle closes, also in a crash.
type kernelProcess struct {
	mu  sync.Mutex
	job windows.Handle // zero once released
	// event takes the place of SIGINT: the kernel inherits it, and waits for it on a thread.
	event windows.Handle
}

func startProcess(cmd *exec.Cmd, _ string) (*kernelProcess, error) {
	p := &kernelProcess{}
	err := p.createHandles()
	if err == nil {
		cmd.Env = append(cmd.Env, fmt.Sprintf("JPY_INTERRUPT_EVENT=%d", p.event))
		process.Inherit(cmd, uintptr(p.event))
		err = cmd.Start()
	}
	if err == nil {
		if err = p.adopt(cmd.Process); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (p *kernelProcess) createHandles() (err error) {
	inherited := windows.SecurityAttributes{InheritHandle: 1}
	inherited.Length = uint32(unsafe.Sizeof(inherited))
	if p.event, err = windows.CreateEvent(&inherited, 0, 0, nil); err != nil {
		return err
	}
	if p.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(p.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

func (p *kernelProcess) adopt(kernel *os.Process) (err error) {
	handleErr := kernel.WithHandle(func(handle uintptr) { err = windows.AssignProcessToJobObject(p.job, windows.Handle(handle)) })
	return errors.Join(handleErr, err)
}

func (p *kernelProcess) interrupt() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = windows.SetEvent(p.event) // it fails only once released
}

func (p *kernelProcess) kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = windows.TerminateJobObject(p.job, 1) // it fails only once released
}

// release ends what the kernel has left running.
func (p *kernelProcess) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, _ = windows.CloseHandle(p.job), windows.CloseHandle(p.event)
	p.job, p.event = 0, 0
}
