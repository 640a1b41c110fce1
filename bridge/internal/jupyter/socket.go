package jupyter

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const dialInterval = 20 * time.Millisecond

// socket is one ZeroMQ connection. The library does the handshake and the sending. The frames are read here,
// because the library holds each in memory, whatever its size.
type socket struct {
	conn    *zmq4.Conn
	sending sync.Mutex
	reader  *bufio.Reader
}

// dialSocket waits for the kernel to listen. The socket closes when ctx ends.
func dialSocket(ctx context.Context, address string, kind zmq4.SocketType, identity string) (*socket, error) {
	for ; ctx.Err() == nil; time.Sleep(dialInterval) {
		raw, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			continue
		}
		context.AfterFunc(ctx, func() { _ = raw.Close() })
		conn, err := zmq4.Open(raw, null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
		return &socket{conn: conn, reader: bufio.NewReader(raw)}, err
	}
	return nil, ctx.Err()
}

func (s *socket) send(frames ...[]byte) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	return s.conn.SendMsg(zmq4.NewMsgFrom(frames...))
}

// The flags of a frame in ZMTP 3.
const (
	moreFlag = 1 // another frame of the same message follows
	longFlag = 2 // the size takes eight bytes, not one
)

// readFrames hands each frame of the next message to take, and skips whatever take leaves unread.
func readFrames(r *bufio.Reader, take func(frame io.Reader, size int64) error) error {
	for flags := byte(moreFlag); flags&moreFlag != 0; {
		var err error
		if flags, err = r.ReadByte(); err != nil {
			return err
		}
		var size [8]byte
		digits := size[7:]
		if flags&longFlag != 0 {
			digits = size[:]
		}
		if _, err := io.ReadFull(r, digits); err != nil {
			return err
		}
		frame := &io.LimitedReader{R: r, N: int64(binary.BigEndian.Uint64(size[:]))}
		if frame.N < 0 {
			return errors.New("a frame has an impossible size")
		}
		if err := take(frame, frame.N); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, frame, frame.N); err != nil {
			return err
		}
	}
	return nil
}
