package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// connect serves the methods, and returns Pi's end of the pipe.
func connect(t *testing.T, methods map[string]Handler) (*Conn, io.WriteCloser, func() gjson.Result) {
	t.Helper()
	ours, theirs := net.Pipe()
	t.Cleanup(func() { _ = theirs.Close() })
	conn := NewConn(methods)
	go conn.Serve(t.Context(), ours, nil)
	lines := bufio.NewReader(theirs)
	return conn, theirs, func() gjson.Result {
		line, err := lines.ReadString('\n')
		if err != nil {
			t.Error(err)
		}
		return gjson.Parse(line)
	}
}

func TestABadLineGetsAnErrorAndTheConnectionLivesOn(t *testing.T) {
	_, pi, next := connect(t, map[string]Handler{
		"echo":  Request(func(_ context.Context, p Target) (string, error) { return p.SessionID, nil }),
		"panic": Notification(func(Target) error { panic("bug") }),
	})
	for line, code := range map[string]int64{
		`not json`:                    -32700,
		`{"id":1,"method":"echo"`:     -32700,
		strings.Repeat("[", 20_000):   -32700,
		`{}`:                          -32600,
		`null`:                        -32600,
		`[{"id":1,"method":"echo"}]`:  -32600,
		`{"id":true,"method":"echo"}`: -32600,
		strings.Repeat("x", MaxFrame): -32600,
		`{"id":1,"method":"nothing"}`: -32601,
		`{"id":1,"method":"echo","params":{"sessionId":7}}`: -32602,
		`{"id":1,"method":"panic"}`:                         codeFailed,
	} {
		fmt.Fprintln(pi, line)
		if got := next(); got.Get("error.code").Int() != code || !got.Get("id").Exists() {
			t.Errorf("%.40s: got %s, want code %d", line, got, code)
		}
		fmt.Fprint(pi, "\r\n"+`{"id":"ok","method":"echo","params":{"sessionId":"a`+"\u2028"+`b"}}`+"\r\n")
		if got := next(); got.Get("result").Str != "a\u2028b" {
			t.Fatalf("after %.40s: got %s", line, got)
		}
	}
}

func TestNotificationsKeepTheirOrderAndPrecedeALaterRequest(t *testing.T) {
	seen := 0
	_, pi, next := connect(t, map[string]Handler{
		"count": Notification(func(p struct{ N int }) error {
			if p.N == seen {
				seen++
			}
			return nil
		}),
		"total": Request(func(context.Context, struct{}) (int, error) { return seen, nil }),
	})
	for n := range 5000 {
		fmt.Fprintf(pi, `{"method":"count","params":{"n":%d}}`+"\n", n)
	}
	fmt.Fprintln(pi, `{"id":1,"method":"total"}`)
	if got := next().Get("result").Int(); got != 5000 {
		t.Errorf("%d arrived in order, want 5000", got)
	}
}

func TestACallEndsWithPisErrorOrWithPi(t *testing.T) {
	conn, pi, next := connect(t, nil)
	go func() {
		id := next().Get("id")
		fmt.Fprintln(pi, `{"id":null,"error":{"code":-32700,"message":"about no call"}}`)
		fmt.Fprintf(pi, `{"id":%s,"error":{"code":1,"message":"no key"}}`+"\n", id)
		next()
		_ = pi.Close()
	}()
	if err := conn.Call(t.Context(), "first", nil, nil); err == nil || err.Error() != "no key" {
		t.Errorf("got %v, want Pi's own message", err)
	}
	if err := conn.Call(t.Context(), "second", nil, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}

func TestAPeerThatStopsReadingBlocksNoWriter(t *testing.T) {
	stream := newLineStream(strings.NewReader(""), MaxFrame, nil)
	var err error
	for range outboxSize + 1 {
		err = stream.WriteObject(1)
	}
	if !errors.Is(err, errStalled) {
		t.Errorf("got %v", err)
	}
}

func FuzzFrameReader(f *testing.F) {
	for _, seed := range []string{"", "\n\n", "{}", "[", `{"id":1,"result":null}`, `{"id":1.5,"method":"m"}`, "\xff\x00", strings.Repeat("a", 300)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, noise []byte) {
		const last = `{"id":7,"method":"last"}`
		stream := newLineStream(bytes.NewReader(append(noise, "\n"+last+"\n"...)), 256, nil)
		var got json.RawMessage
		for {
			var message json.RawMessage
			if stream.ReadObject(&message) != nil {
				break
			}
			got = message
		}
		if string(got) != last {
			t.Errorf("the message after the noise was lost; last read %q", got)
		}
		for len(stream.outbox) > 0 {
			if line := <-stream.outbox; !gjson.GetBytes(line, "error.code").Exists() {
				t.Errorf("wrote %q", line)
			}
		}
	})
}
