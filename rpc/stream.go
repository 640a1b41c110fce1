package rpc

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"
)

// MaxFrame is the longest line either side takes. It leaves room for a prompt of many images.
const MaxFrame = 64 << 20

// outboxSize is how many lines may wait for a peer that is not reading, as when Pi is suspended.
const outboxSize = 1024

// ErrLineTooLong is returned by [ReadLine] once it has skipped the line.
var ErrLineTooLong = errors.New("line too long")

var errStalled = errors.New("the other side has stopped reading")

// ReadLine returns the next line, holding no more than limit bytes of it in memory.
func ReadLine(r *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	size := 0
	for {
		chunk, err := r.ReadSlice('\n')
		if size += len(chunk); size <= limit {
			line = append(line, chunk...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && size == 0:
			return nil, err
		case size > limit:
			return nil, ErrLineTooLong
		default:
			return bytes.TrimSpace(line), nil
		}
	}
}

// lineStream frames messages for jsonrpc2, whose own streams have no size bound, end the
// connection at the first bad message, and block a writer for as long as the peer does not read.
type lineStream struct {
	reader   *bufio.Reader
	limit    int
	recorder *Recorder

	outbox chan []byte
	closed chan struct{}
	close  func()
}

func newLineStream(pipe io.Reader, limit int, recorder *Recorder) *lineStream {
	s := &lineStream{
		reader:   bufio.NewReaderSize(pipe, 64<<10),
		limit:    limit,
		recorder: recorder,
		outbox:   make(chan []byte, outboxSize),
		closed:   make(chan struct{}),
	}
	s.close = sync.OnceFunc(func() { close(s.closed) })
	return s
}

// drain writes the outbox to the pipe until the stream is closed and nothing is left.
func (s *lineStream) drain(pipe io.Writer) {
	for {
		select {
		case line := <-s.outbox:
			if _, err := pipe.Write(line); err != nil {
				return
			}
		case <-s.closed:
			if len(s.outbox) == 0 {
				return
			}
		}
	}
}

func (s *lineStream) ReadObject(v any) error {
	for {
		line, err := ReadLine(s.reader, s.limit)
		switch {
		case errors.Is(err, ErrLineTooLong):
			s.refuse(nil, jsonrpc2.CodeInvalidRequest, fmt.Sprintf("a line may have at most %d bytes", s.limit))
		case err != nil:
			return err
		case len(line) > 0 && s.decode(line, v):
			s.recorder.Record(Step{Pi: line})
			return nil
		}
	}
}

// decode reads one message into v. If the line is not a valid message, it sends the peer an error.
func (s *lineStream) decode(line []byte, v any) bool {
	if !json.Valid(line) {
		s.refuse(nil, jsonrpc2.CodeParseError, "the line is not JSON")
		return false
	}
	if line[0] != '{' {
		s.refuse(nil, jsonrpc2.CodeInvalidRequest, "expected one message per line, as an object")
		return false
	}
	id := gjson.GetBytes(line, "id")
	if id.Type == gjson.Null && gjson.GetBytes(line, "error").Exists() {
		return false // the peer reports a bad line from us; answering that could start an endless exchange
	}
	reflect.ValueOf(v).Elem().SetZero() // a refused line may have left half a message there
	if err := json.Unmarshal(line, v); err != nil {
		s.refuse(id.Value(), jsonrpc2.CodeInvalidRequest, err.Error())
		return false
	}
	return true
}

func (s *lineStream) refuse(id any, code int64, message string) {
	_ = s.WriteObject(struct { // if the peer is not reading, there is nobody to tell
		JSONRPC string         `json:"jsonrpc"`
		ID      any            `json:"id"`
		Error   jsonrpc2.Error `json:"error"`
	}{"2.0", id, jsonrpc2.Error{Code: code, Message: message}})
}

func (s *lineStream) WriteObject(v any) error {
	line, err := json.Marshal(v)
	if err != nil {
		return err
	}
	s.recorder.Record(Step{Sidecar: line})
	select {
	case s.outbox <- append(line, '\n'):
		return nil
	default:
		return errStalled
	}
}

func (s *lineStream) Close() error {
	s.close()
	return nil
}
