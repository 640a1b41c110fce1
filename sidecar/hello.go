package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// What a connection to the host's socket is for.
const (
	purposeRelay    = "relay"
	purposeOpen     = "open"
	purposeStop     = "stop"
	purposeStatus   = "status"
	purposeTakeOver = "take-over"
)

// hello is the first line on a connection to the host's socket. It holds the sender's
// environment, so it is never logged or recorded.
//
// Other versions of pi-easel send it too: a field may be added, but none may be renamed or given another meaning.
type hello struct {
	Purpose    string         `json:"purpose"`
	Version    string         `json:"version"`
	Build      registry.Build `json:"build"`
	PID        int            `json:"pid"`
	Cwd        string         `json:"cwd"`
	Env        []string       `json:"env"`
	SessionDir string         `json:"sessionDir,omitempty"`
	Force      bool           `json:"force,omitempty"` // stop
}

// helloReply is the host's one line in answer. After it, a relay's connection carries the
// extension's protocol, and any other ends.
type helloReply struct {
	Version   string    `json:"version"`
	Refusal   string    `json:"refusal,omitempty"`
	Terminals int       `json:"terminals,omitempty"` // status
	Flags     []string  `json:"flags,omitempty"`     // status: what a successor is to run with
	Handover  *handover `json:"handover,omitempty"`  // take-over: absent while the host is busy
	Link      string    `json:"link,omitempty"`      // open
	Opened    bool      `json:"opened,omitempty"`    // open: a browser was started
}

// finalError is a failure that trying again does not help, such as the host's refusal.
type finalError string

func (e finalError) Error() string { return string(e) }

var errNoHost = errors.New("no host is running")

const (
	// hostTimeout is how long a host has to start, to answer or to end. It is long, because a
	// restored desktop starts many terminals on a busy machine.
	hostTimeout = 10 * time.Second
	// hostRetry is the pause between two looks at a host that is starting or ending.
	hostRetry = 10 * time.Millisecond
)

// hello introduces this process.
func (o *options) hello(purpose string) hello {
	return hello{
		Purpose: purpose, Version: version, Build: ownBuild(), PID: os.Getpid(),
		Cwd: o.cwd, Env: os.Environ(), SessionDir: o.sessionDir, Force: o.force,
	}
}

// dialHost sends a hello to the running host, and returns the connection if the host accepts.
func dialHost(ctx context.Context, r registry.Registry, request hello) (conn net.Conn, reply helloReply, err error) {
	host, running := r.Host()
	if !running {
		return nil, reply, errNoHost
	}
	if isRelease1(host) {
		request.Version = release1Version // it takes no other relay, although its protocol is the same
	}
	if conn, err = dialSocket(ctx, host.Socket); err != nil {
		return nil, reply, fmt.Errorf("cannot reach the host (pid %d): %w", host.PID, err)
	}
	keepOpen := context.AfterFunc(ctx, func() { _ = conn.Close() })
	if err = writeLine(conn, request); err == nil {
		err = readLine(conn, &reply)
	}
	switch {
	case !keepOpen() || err != nil:
		err = fmt.Errorf("the host (pid %d) does not answer: %w", host.PID, cmp.Or(ctx.Err(), err))
	case reply.Refusal != "":
		err = finalError(reply.Refusal)
	default:
		return conn, reply, nil
	}
	_ = conn.Close()
	return nil, reply, err
}

// retry repeats an attempt to reach a host until it succeeds, fails with a [finalError], or hostTimeout has passed.
func retry(ctx context.Context, attempt func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, hostTimeout)
	defer cancel()
	for {
		err := attempt(ctx)
		if _, final := errors.AsType[finalError](err); err == nil || final {
			return err
		}
		if time.Sleep(hostRetry); ctx.Err() != nil {
			return err
		}
	}
}

func writeLine(w io.Writer, value any) error { return json.NewEncoder(w).Encode(value) }

// readLine may drop its buffer, because neither side sends more until the other has spoken.
func readLine(r io.Reader, value any) error {
	line, err := rpc.ReadLine(bufio.NewReader(r), rpc.MaxFrame)
	if err != nil {
		return err
	}
	return json.Unmarshal(line, value)
}
