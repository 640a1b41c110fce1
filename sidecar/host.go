package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// host is the sidecar that serves every terminal of one agent folder. See "One host" in docs/reference/architecture.md.
type host struct {
	*app
	lock        io.Closer
	socket      net.Listener
	unlisten    func()
	own         *credential // the token in the host file
	registerOwn func()
	// defaultPi runs the workers of projects that have no terminal, unless it is nil.
	defaultPi atomic.Pointer[[]string]
	adoptPi   sync.Once

	ctx     context.Context // ends when the host is to end
	end     context.CancelFunc
	clients sync.WaitGroup

	terminalsMu sync.Mutex
	terminals   map[*terminal]bool
}

// newHost opens the socket and announces it. It closes the lock if it fails, and run does otherwise.
// Its port is opened later, since the first terminal says which one it had before.
func newHost(opts options, lock io.Closer) (*host, error) {
	r := registry.Open(opts.agentDir)
	socket, unlisten, err := listenPrivately(r.Path("socket"))
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	file := &tokenFile{remove: r.WithdrawHost, write: func(i registry.Instance) error {
		return r.AnnounceHost(registry.Host{Instance: i, Build: ownBuild(), Socket: socket.Addr().String()})
	}}
	self := registry.Instance{Process: registry.FindProcess(os.Getpid()), Cwd: opts.cwd}
	if err := file.write(self); err != nil {
		unlisten()
		return nil, errors.Join(err, lock.Close())
	}
	h := &host{app: newApp(opts), lock: lock, socket: socket, unlisten: unlisten, terminals: map[*terminal]bool{}}
	h.keyFile, h.isHost = hostKeyFile(r), true
	h.own = &credential{app: h.app, id: "host", instance: self, file: file}
	h.registerOwn = sync.OnceFunc(func() { h.own.register(rand.Text()) })
	h.ctx, h.end = context.WithCancel(context.Background())
	return h, nil
}

func hostKeyFile(r registry.Registry) string { return r.Path("keys.json") }

// run serves until nothing is left to serve, or the host is told to end.
func (h *host) run() {
	// The host outlives its terminal, and must not keep that one's folder from being deleted or unmounted.
	_ = os.Chdir(filepath.VolumeName(h.agentDir) + string(filepath.Separator))
	h.clients.Go(h.accept)
	h.clients.Go(h.watchInstallation)
	h.lifetime.wait(h.ctx, func() bool { return h.hub.Busy() || h.hub.Attention.Busy() })

	h.unlisten()
	h.end()
	h.clients.Wait()
	h.stopServing()
	h.own.unpublish()
	_ = h.lock.Close() // a successor may start while the workers save
	h.hub.Close()
	h.files.remove()
}

func (h *host) listen(port int, _ string) error {
	err := h.app.listen(port)
	if err == nil {
		h.registerOwn()
	}
	return err
}

func (h *host) accept() {
	for {
		conn, err := h.socket.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors, most likely
			slog.Warn("cannot accept a relay", "error", err)
			time.Sleep(time.Second)
		default:
			h.clients.Go(func() { h.serveClient(conn) })
		}
	}
}

// serveClient answers one hello. A host that is ending hangs up instead, and the client tries again.
func (h *host) serveClient(conn net.Conn) {
	defer conn.Close()
	defer h.lifetime.release()
	if !h.lifetime.hold() {
		return
	}
	waiting, cancel := context.WithTimeout(h.ctx, hostTimeout)
	defer cancel()
	keepOpen := context.AfterFunc(waiting, func() { _ = conn.Close() })
	var from hello
	if err := readLine(conn, &from); err != nil || !keepOpen() {
		return
	}

	var reply helloReply
	var then func()
	var err error
	switch from.Purpose {
	case purposeRelay: // of any build, since it only copies bytes; initialize checks the extension
		then = func() { h.serveTerminal(h.newTerminal(from, h.listen), conn) }
	case purposeStatus:
		reply.Terminals, reply.Flags = len(h.attached()), h.hostFlags
	case purposeOpen:
		reply, err = h.open(from)
	case purposeStop:
		if err = h.prepareToStop(from.Force); err == nil {
			then = h.end
		}
	case purposeTakeOver:
		if reply.Handover, err = h.handOver(from.Build); reply.Handover != nil {
			then = h.endForSuccessor
		}
	default:
		err = fmt.Errorf("the host is pi-easel %s, and takes no %s from %s", version, from.Purpose, from.Version)
	}
	if reply.Version = version; err != nil {
		reply.Refusal = err.Error()
	}
	_ = writeLine(conn, reply) // if the client has gone, so has its terminal
	if then != nil {
		then()
	}
}

func (h *host) serveTerminal(t *terminal, pipe io.ReadWriteCloser) {
	t.onCommand = h.adoptFirstPi
	h.terminalsMu.Lock()
	h.terminals[t] = true
	h.terminalsMu.Unlock()
	t.serve(h.ctx, pipe)
	h.terminalsMu.Lock()
	delete(h.terminals, t)
	h.terminalsMu.Unlock()
}

// adoptFirstPi makes the first terminal's Pi that of the projects without a terminal, unless --pi has named one.
func (h *host) adoptFirstPi(command []string, extension string) {
	if !h.given["pi"] {
		h.adoptPi.Do(func() { h.setDefaultPi(command, extension) })
	}
}

func (h *host) setDefaultPi(command []string, extension string) {
	h.defaultPi.Store(&command)
	h.hub.Pis.Pool.SetDefaultCommand(command, extension)
}

func (h *host) attached() []*terminal {
	h.terminalsMu.Lock()
	defer h.terminalsMu.Unlock()
	return slices.Collect(maps.Keys(h.terminals))
}

// open serves pi-easel open, with a new token whose default folder is the command's.
func (h *host) open(from hello) (helloReply, error) {
	if err := h.listen(h.Port, ""); err != nil {
		return helloReply{}, err
	}
	h.lifetime.holdFor(pageGrace)
	c := &credential{app: h.app, id: "open-" + rand.Text(), instance: registry.Instance{Cwd: from.Cwd}}
	c.admit(rand.Text())
	link := c.current().Link("")
	return helloReply{Link: link, Opened: h.openBrowser(link, from.Env)}, nil
}

// prepareToStop tells the extensions not to start another host.
func (h *host) prepareToStop(force bool) error {
	if !force && h.hub.Busy() {
		return errors.New("a session or a notebook is still running in Easel; wait for it, or end it with pi-easel stop --force")
	}
	h.tellTerminals(rpc.SidecarStop)
	return nil
}

// tellTerminals sends a message to all terminals at once, so that one suspended Pi delays no other.
func (h *host) tellTerminals(method string) {
	var calls sync.WaitGroup
	for _, t := range h.attached() {
		calls.Go(func() { t.tell(h.ctx, method, struct{}{}) })
	}
	calls.Wait()
}
