package jupyter

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-zeromq/zmq4"
)

// connection is the file that tells a kernel where to listen.
type connection struct {
	Transport       string `json:"transport"`
	IP              string `json:"ip"` // with the ipc transport, the start of each socket's path
	Shell           int    `json:"shell_port"`
	IOPub           int    `json:"iopub_port"`
	Stdin           int    `json:"stdin_port"`
	Control         int    `json:"control_port"`
	Heartbeat       int    `json:"hb_port"`
	Key             string `json:"key"`
	SignatureScheme string `json:"signature_scheme"`

	dir string // holds the file and the sockets, and only the user can enter it
}

// newConnection writes the file. The caller removes its folder.
func newConnection() (c connection, err error) {
	if c.dir, err = os.MkdirTemp(socketParent(), "easel-kernel-"); err != nil {
		return c, err
	}
	c.Key, c.SignatureScheme = rand.Text(), "hmac-sha256"
	if err = c.chooseAddresses(); err == nil {
		data, _ := json.Marshal(c) // strings and numbers always encode
		err = os.WriteFile(c.file(), data, 0o600)
	}
	if err != nil {
		_ = os.RemoveAll(c.dir)
	}
	return c, err
}

func (c *connection) file() string { return filepath.Join(c.dir, "connection.json") }

func (c *connection) ports() []*int {
	return []*int{&c.Shell, &c.IOPub, &c.Stdin, &c.Control, &c.Heartbeat}
}

// aboutIPC matches a line that names the transport as such, and not a module or a file that is called ipc.
var aboutIPC = regexp.MustCompile(`(?i)\bipc\b.*\b(transport|protocol)\b|\b(transport|protocol)\b.*\bipc\b`)

// wasRefusedIn reports whether a kernel's last words reject the ipc transport, or show that it took the sockets' path
// for a host. A kernelspec does not say which transports it has, so nothing else tells.
func (c *connection) wasRefusedIn(output string) bool {
	return c.Transport == "ipc" && (aboutIPC.MatchString(output) || strings.Contains(output, "tcp://"+c.IP))
}

type sockets struct {
	shell, iopub, stdin, control *socket
}

// dial waits for the kernel to listen. The sockets close when ctx ends.
func (c *connection) dial(ctx context.Context) (s sockets, err error) {
	identity := rand.Text() // a kernel asks for input under the identity that the shell has
	dial := func(port int, kind zmq4.SocketType) (dialed *socket) {
		if err == nil {
			dialed, err = dialSocket(ctx, c.address(port), kind, identity)
		}
		return dialed
	}
	s = sockets{dial(c.Shell, zmq4.Dealer), dial(c.IOPub, zmq4.Sub), dial(c.Stdin, zmq4.Dealer), dial(c.Control, zmq4.Dealer)}
	if err != nil {
		return s, err
	}
	return s, s.iopub.send([]byte{1}) // this subscribes to every topic
}
