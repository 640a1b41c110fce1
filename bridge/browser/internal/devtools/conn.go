// Package devtools starts a Chromium browser, and speaks its DevTools protocol over a pipe.
//
// The commands and events are cdproto's. The connection is not chromedp's, which attaches to a tab only once that is
// running: a tab that an app opens has to wait until its script and its guards are in place.
//
// Commands reach the browser in the order of their sending. Handlers run one at a time, in the order of the events, and
// before any later answer is delivered. A handler may therefore use [Send], but not [Call].
package devtools

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
)

// maxUnsent is how many commands may wait for the pipe. A browser that leaves so many unread is stuck.
const maxUnsent = 4096

// ErrEnded means that the browser has crashed or was closed.
var ErrEnded = errors.New("the browser has ended")

// A page's text may hold half a surrogate pair.
var lenient = jsonv2.AllowInvalidUTF8(true)

type command struct {
	ID        int64            `json:"id"`
	SessionID target.SessionID `json:"sessionId,omitzero"`
	Method    string           `json:"method"`
	Params    any              `json:"params"`
}

// message is an answer if it has an ID, and otherwise an event.
type message struct {
	ID        int64            `json:"id"`
	SessionID target.SessionID `json:"sessionId"`
	Method    string           `json:"method"`
	Params    jsonv2.Value     `json:"params"`
	Result    jsonv2.Value     `json:"result"`
	Error     *Error           `json:"error"`
}

// Error is the browser's refusal of a command.
type Error struct {
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

type conn struct {
	unsent chan []byte
	ended  context.Context
	end    context.CancelFunc

	mu       sync.Mutex
	lastID   int64
	awaited  map[int64]chan message
	handlers map[target.SessionID]Handlers
}

func newConn(commands io.WriteCloser, messages io.ReadCloser) *conn {
	c := &conn{unsent: make(chan []byte, maxUnsent), awaited: map[int64]chan message{}, handlers: map[target.SessionID]Handlers{}}
	c.ended, c.end = context.WithCancel(context.Background())
	context.AfterFunc(c.ended, func() { _, _ = commands.Close(), messages.Close() })
	go c.write(commands)
	go c.read(messages)
	return c
}

func (c *conn) write(commands io.Writer) {
	defer c.end()
	for {
		select {
		case <-c.ended.Done():
			return
		case data := <-c.unsent:
			if _, err := commands.Write(append(data, 0)); err != nil {
				return
			}
		}
	}
}

func (c *conn) read(messages io.Reader) {
	defer c.end()
	for reader := bufio.NewReader(messages); ; {
		data, err := reader.ReadBytes(0)
		if err != nil {
			return
		}
		var m message
		if err := jsonv2.Unmarshal(data[:len(data)-1], &m, lenient); err != nil {
			slog.Warn("cannot read a message of the browser's", "error", err)
			continue
		}
		c.mu.Lock()
		answer, handle := c.awaited[m.ID], c.handlers[m.SessionID][m.Method]
		c.mu.Unlock()
		if answer != nil {
			answer <- m
		} else if handle != nil {
			handle(m.Params)
		}
	}
}

// send queues a command. Its answer goes to the channel, if there is one.
func (c *conn) send(cmd command, answer chan message) (id int64, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	cmd.ID = c.lastID
	data, err := jsonv2.Marshal(cmd, lenient)
	if err != nil {
		return 0, err
	}
	if answer != nil {
		c.awaited[cmd.ID] = answer
	}
	select {
	case c.unsent <- data:
	default:
		c.end()
	}
	return cmd.ID, nil
}

func (c *conn) forget(id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.awaited, id)
}

// Session reaches the browser itself, or one of its tabs or frames.
type Session struct {
	conn *conn
	id   target.SessionID
}

// Attached is the session that an event of this one has announced.
func (s Session) Attached(id target.SessionID) Session { return Session{s.conn, id} }

// Listen replaces the session's handlers. Call it with nil once the session has been detached.
func (s Session) Listen(handlers Handlers) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if handlers == nil {
		delete(s.conn.handlers, s.id)
	} else {
		s.conn.handlers[s.id] = handlers
	}
}

// Call runs a command, and waits for its result.
func Call[P, R any](ctx context.Context, s Session, cmd cdp.Command[P, R], params P) (result R, err error) {
	answer := make(chan message, 1)
	id, err := s.conn.send(command{SessionID: s.id, Method: cmd.Method, Params: params}, answer)
	if err != nil {
		return result, err
	}
	defer s.conn.forget(id)
	select {
	case <-ctx.Done():
		return result, context.Cause(ctx)
	case <-s.conn.ended.Done():
		return result, ErrEnded
	case m := <-answer:
		if m.Error != nil {
			return result, m.Error
		}
		err = Decode(m.Result, &result)
		return result, err
	}
}

// Send runs a command whose result does not matter. It never blocks.
func Send[P, R any](s Session, cmd cdp.Command[P, R], params P) {
	if _, err := s.conn.send(command{SessionID: s.id, Method: cmd.Method, Params: params}, nil); err != nil {
		slog.Warn("cannot send a command to the browser", "method", cmd.Method, "error", err)
	}
}

// Decode reads JSON that has come from the browser.
func Decode(data []byte, value any) error { return jsonv2.Unmarshal(data, value, lenient) }

// Handlers has a function for each kind of event. Fill it with [On].
type Handlers map[string]func(params jsonv2.Value)

// On adds the handler of one kind of event.
func On[E any](handlers Handlers, event cdp.Event[E], handle func(E)) {
	handlers[event.Method] = func(params jsonv2.Value) {
		var decoded E
		if err := Decode(params, &decoded); err != nil {
			slog.Warn("cannot read an event of the browser's", "method", event.Method, "error", err)
			return
		}
		handle(decoded)
	}
}
