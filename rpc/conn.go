package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// ErrClosed means that Pi went away before it answered.
var ErrClosed = jsonrpc2.ErrClosed

// Error is a failure that the other side reported.
type Error struct {
	Message string
	// Reason is one of the surface bridge's error codes, [ExtensionOutdated], or empty.
	Reason string
}

func (e *Error) Error() string { return e.Message }

// A Handler serves one method. Its context ends once the answer has been sent.
type Handler func(ctx context.Context, params json.RawMessage) (any, error)

// Request adapts a typed function to a [Handler].
func Request[P, R any](serve func(context.Context, P) (R, error)) Handler {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		return serve(ctx, params)
	}
}

// Notification adapts a typed function with no result to a [Handler].
func Notification[P any](serve func(P) error) Handler {
	return Request(func(_ context.Context, params P) (any, error) { return nil, serve(params) })
}

// Conn is a connection to one Pi.
//
// Notifications, and initialize, are handled one at a time in the order sent, and so must not
// call back. Other requests run concurrently, each after every notification that preceded it.
type Conn struct {
	methods  map[string]Handler
	conn     *jsonrpc2.Conn
	ready    chan struct{} // closed once conn is set
	requests sync.WaitGroup
}

// NewConn returns a connection on which nothing happens until Serve.
func NewConn(methods map[string]Handler) *Conn {
	return &Conn{methods: methods, ready: make(chan struct{})}
}

// flushTimeout bounds the wait for the last answers to be written, once the input has ended.
const flushTimeout = time.Second

// answerTimeout bounds the wait for requests that are still being served when the input ends.
const answerTimeout = 100 * time.Millisecond

// Serve runs the connection until its input ends or ctx does. The recorder may be nil.
func (c *Conn) Serve(ctx context.Context, pipe io.ReadWriter, recorder *Recorder) {
	stream := newLineStream(pipe, MaxFrame, recorder)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		stream.drain(pipe)
	}()
	logger := slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug)
	c.conn = jsonrpc2.NewConn(ctx, delayedEOF{stream, &c.requests}, (*dispatcher)(c), jsonrpc2.SetLogger(logger))
	close(c.ready)
	<-c.conn.DisconnectNotify()
	select {
	case <-drained:
	case <-time.After(flushTimeout):
	}
}

// delayedEOF reports the end of the input only after running requests have been answered, because
// jsonrpc2 closes the connection at that point.
// That lets `echo REQUEST | pi-easel stdio` print its answer.
type delayedEOF struct {
	*lineStream
	requests *sync.WaitGroup
}

func (s delayedEOF) ReadObject(v any) error {
	err := s.lineStream.ReadObject(v)
	if err != nil {
		ctx, answered := context.WithTimeout(context.Background(), answerTimeout)
		go func() {
			s.requests.Wait()
			answered()
		}()
		<-ctx.Done()
	}
	return err
}

// Caller makes requests of a Pi, as a [Conn] does.
type Caller interface {
	Call(ctx context.Context, method string, params, result any) error
}

// Call asks Pi and waits for its answer. The result may be nil.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	<-c.ready
	err := c.conn.Call(ctx, method, params, result)
	if remote, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return &Error{Message: remote.Message}
	}
	return err
}

type dispatcher Conn

func (d *dispatcher) Handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	answer := func() {
		ctx, answered := context.WithCancel(ctx)
		defer answered()
		result, err := d.serve(ctx, req)
		switch {
		case req.Notif:
		case err != nil:
			err = conn.ReplyWithError(ctx, req.ID, wireError(err))
		default:
			err = conn.Reply(ctx, req.ID, result)
		}
		if err != nil && !errors.Is(err, ErrClosed) {
			slog.Warn("cannot handle a message from Pi", "method", req.Method, "error", err)
		}
	}
	if req.Notif || req.Method == Initialize {
		answer()
	} else {
		d.requests.Go(answer)
	}
}

func (d *dispatcher) serve(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	handler, ok := d.methods[req.Method]
	if !ok {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "no method " + req.Method}
	}
	defer func() { // as in net/http, one bad message must not end every session
		if cause := recover(); cause != nil {
			slog.Error("panic", "method", req.Method, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error in %s", req.Method)
		}
	}()
	params := json.RawMessage("{}")
	if req.Params != nil {
		params = *req.Params
	}
	return handler(ctx, params)
}

// codeFailed is the first of the codes that JSON-RPC leaves to applications.
const codeFailed = -32000

func wireError(err error) *jsonrpc2.Error {
	if wire, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return wire
	}
	wire := &jsonrpc2.Error{Code: codeFailed, Message: err.Error()}
	if failure, ok := errors.AsType[*Error](err); ok && failure.Reason != "" {
		wire.SetError(struct {
			Code string `json:"code"`
		}{failure.Reason})
	}
	return wire
}
