package jupyter

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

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

type sockets struct {
	shell, iopub, stdin, control zmq4.Socket
}

const dialInterval = 20 * time.Millisecond

// dial waits for the kernel to listen. The sockets close when ctx ends.
func (c *connection) dial(ctx context.Context) (sockets, error) {
	options := []zmq4.Option{
		zmq4.WithID(zmq4.SocketIdentity(rand.Text())), // a kernel asks for input under the identity that the shell has
		zmq4.WithDialerRetry(dialInterval), zmq4.WithDialerMaxRetries(-1), zmq4.WithLogger(log.New(io.Discard, "", 0)),
	}
	dealer := func() zmq4.Socket { return zmq4.NewDealer(ctx, options...) }
	s := sockets{shell: dealer(), iopub: zmq4.NewSub(ctx, options...), stdin: dealer(), control: dealer()}
	for port, socket := range map[int]zmq4.Socket{c.Shell: s.shell, c.IOPub: s.iopub, c.Stdin: s.stdin, c.Control: s.control} {
		if err := socket.Dial(c.address(port)); err != nil {
			return s, err
		}
		context.AfterFunc(ctx, func() { _ = socket.Close() })
	}
	return s, s.iopub.SetOption(zmq4.OptionSubscribe, "")
}
