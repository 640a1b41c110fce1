package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/peer"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

const testTimeout = 10 * time.Second

// fakePi is a parent Pi in RPC mode. It sends even notifications as requests, so that each has
// been handled when tell returns.
type fakePi struct {
	*testing.T
	hub     *Hub
	conn    *rpc.Conn
	events  *events.Reader
	unread  []events.Encoded
	asked   chan gjson.Result // the params of each request from the hub, with its method
	project string
	state   rpc.State
}

func newFakePi(t *testing.T) *fakePi {
	pi := &fakePi{T: t, project: t.TempDir(), asked: make(chan gjson.Result, 100)}
	pi.hub = New(Config{AgentDir: t.TempDir(), Cwd: pi.project})
	t.Cleanup(pi.hub.Close)
	pi.events = pi.hub.Feed.Follow("")
	methods := map[string]rpc.Handler{}
	for _, method := range []string{rpc.SendUserMessage, rpc.SessionSync, rpc.SessionReopen, rpc.SessionWarn, rpc.SessionAbort, rpc.SessionLeave} {
		methods[method] = func(_ context.Context, params json.RawMessage) (any, error) {
			pi.asked <- gjson.Parse(fmt.Sprintf(`{"method":%q,"params":%s}`, method, params))
			return rpc.Sent{Disposition: rpc.SentStarted}, nil
		}
	}
	pi.conn = rpc.NewConn(methods)
	ours, theirs := net.Pipe()
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	t.Cleanup(func() { _ = ours.Close() })
	serving.Go(func() { pi.hub.Pis.NewTerminal(peer.TerminalConfig{}).Serve(t.Context(), theirs) })
	go pi.conn.Serve(t.Context(), ours, nil)
	pi.tell(rpc.Initialize, rpc.InitializeParams{Version: rpc.Version, PID: os.Getppid(), Mode: "rpc"})
	pi.state.SessionID = uuid.NewString()
	return pi
}

func (pi *fakePi) session(id string) *session.Session { return find(pi.T, pi.hub, id) }

func (pi *fakePi) must(err error) {
	pi.Helper()
	if err != nil {
		pi.Fatal(err)
	}
}

func (pi *fakePi) tell(method string, params any) {
	pi.Helper()
	pi.must(pi.conn.Call(pi.Context(), method, params, nil))
}

func (pi *fakePi) start() { pi.tell(rpc.SessionStarted, rpc.Started{State: pi.state, Cwd: pi.project}) }

func (pi *fakePi) setBusy(busy bool) {
	pi.state.Busy = busy
	pi.tell(rpc.SessionChanged, pi.state)
}

func entry(id, parent string) string {
	return fmt.Sprintf(`{"type":"message","id":%q,"parentId":%q,"message":{"role":"user","content":%[1]q,"timestamp":1}}`, id, parent)
}

// write appends to the session's file, as any Pi might.
func (pi *fakePi) write(id, parent string) {
	line := entry(id, parent) + "\n"
	if pi.state.File == "" {
		pi.state.File = filepath.Join(pi.project, "session.jsonl")
		line = fmt.Sprintf(`{"type":"session","version":3,"id":%q,"cwd":%q}`, pi.state.SessionID, pi.project) + "\n" + line
	}
	file, err := os.OpenFile(pi.state.File, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	pi.must(err)
	defer file.Close()
	_, err = file.WriteString(line)
	pi.must(err)
}

// say writes and reports an entry of this Pi's own.
func (pi *fakePi) say(id string) {
	pi.write(id, pi.state.LeafID)
	pi.state.LeafID, pi.state.LastID = id, id
	pi.tell(rpc.SessionChanged, pi.state)
}

func (pi *fakePi) send(text string) {
	pi.Helper()
	_, err := pi.session(pi.state.SessionID).Composer().Send(pi.Context(), session.Prompt{Content: prompts.Content{Text: text}})
	pi.must(err)
}

func (pi *fakePi) lease(id string, pid int, kind string) {
	pi.must(pi.hub.disk.Registry.Claim(registry.Lease{Process: registry.FindProcess(pid), SessionID: id, Kind: kind}))
}

// expect takes the hub's next request, and returns its params.
func (pi *fakePi) expect(method string) gjson.Result {
	pi.Helper()
	select {
	case request := <-pi.asked:
		if request.Get("method").Str != method {
			pi.Fatalf("asked %s, want %s", request, method)
		}
		return request.Get("params")
	case <-time.After(testTimeout):
		pi.Fatalf("never asked %s", method)
		return gjson.Result{}
	}
}

// event skips to the next event of a type, and returns its properties.
func (pi *fakePi) event(eventType string) gjson.Result {
	pi.Helper()
	for late := time.After(testTimeout); ; {
		for i, event := range pi.unread {
			if event.Type == eventType {
				pi.unread = pi.unread[i+1:]
				return gjson.ParseBytes(event.Properties)
			}
		}
		select {
		case <-pi.events.Ready():
			pi.unread, _ = pi.events.Next(nil)
		case <-late:
			pi.Fatalf("no %s event", eventType)
		}
	}
}
