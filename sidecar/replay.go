package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

const replayTimeout = 3 * time.Second

func replay(ctx context.Context, opts options) error {
	slog.SetLogLoggerLevel(opts.logLevel)
	scratch, err := os.MkdirTemp("", "easel-replay-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	steps, err := loadScript(opts.script, scratch)
	if err != nil {
		return fmt.Errorf("%s: %w", opts.script, err)
	}

	// The replayed session must not meet the real one, in history or in the leases.
	instances := registry.Open(opts.agentDir)
	opts.agentDir, opts.sessionDir, opts.cwd = filepath.Join(scratch, "agent"), "", scratch
	opts.Checkpoints = false // no tool runs
	a := newApp(opts)
	a.registry = instances
	if !opts.keepServe {
		a.registry, a.Port = registry.Open(opts.agentDir), 0
	}
	defer a.close()
	t := a.newTerminal(a.hello(purposeRelay), a.listenAlone)
	if err := a.listenByHand(t.credential); err != nil {
		return err
	}

	ours, theirs := net.Pipe()
	defer ours.Close()
	go t.serve(ctx, theirs)
	playing, cancel := context.WithCancel(ctx)
	browser := &scriptedBrowser{sidecar: t.credential.current(), operations: make(chan string, len(steps)), polling: map[string]bool{}}
	player := &rpc.Player{Pipe: ours, Client: browser.perform, Timeout: replayTimeout}
	err = player.Play(playing, steps)
	cancel()
	if err != nil {
		return fmt.Errorf("%s: %w", opts.script, err)
	}
	fmt.Printf("%s: %d steps, as expected\n", opts.script, len(steps))
	if opts.keepServe {
		// The pipe has no buffer, so this empty line is taken only once the last step has had its effect.
		if _, err := fmt.Fprintln(ours); err != nil {
			return err
		}
		fmt.Println("Easel:", t.credential.current().Link(t.pi.SessionID()))
		player.Linger(ctx)
	}
	return nil
}

// loadScript reads a script and moves its project and its session files into an empty folder.
func loadScript(path, scratch string) ([]rpc.Step, error) {
	script, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	steps, err := rpc.ParseScript(script)
	if err != nil {
		return nil, err
	}
	var sessionDirs, projects []string
	for _, step := range steps {
		params := gjson.GetBytes(step.Pi, "params")
		if file := params.Get("file").Str; file != "" {
			sessionDirs = append(sessionDirs, inJSON(filepath.Dir(file)), inJSON(filepath.Join(scratch, "unwritten")))
		}
		if cwd := params.Get("cwd").Str; len(cwd) > 1 {
			projects = append(projects, inJSON(cwd), inJSON(scratch))
		}
	}
	return rpc.ParseScript([]byte(strings.NewReplacer(append(sessionDirs, projects...)...).Replace(string(script))))
}

// inJSON spells the start of a JSON string.
func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[:len(quoted)-1])
}

// scriptedBrowser makes a script's requests.
type scriptedBrowser struct {
	sidecar    registry.Instance
	polling    map[string]bool
	operations chan string // the ids handed over, which are random and so not the script's
}

func (b *scriptedBrowser) perform(ctx context.Context, request rpc.ClientRequest) error {
	target, err := url.ParseRequestURI(request.Path)
	switch {
	case err != nil || !strings.HasPrefix(request.Path, "/"):
		return fmt.Errorf("%q is not a path", request.Path)
	case target.Path == surface.PollPath:
		return b.startPolling(ctx, target.Query())
	case target.Path == surface.SettlePath:
		return b.settle(ctx, request.Body)
	}
	go func() { // its answer waits on Pi's, which is a later step
		_, err := call(ctx, b.sidecar, request.Method, request.Path, request.Body)
		slog.Debug("replayed a request", "path", request.Path, "error", err)
	}()
	return nil
}

func (b *scriptedBrowser) startPolling(ctx context.Context, query url.Values) error {
	query.Del("hold")
	query.Del("clientId")
	path := surface.PollPath + "?" + query.Encode()
	if b.polling[path] {
		return nil
	}
	b.polling[path] = true
	poll := func(path string) error {
		answer, err := call(ctx, b.sidecar, http.MethodGet, path, nil)
		for _, id := range gjson.GetBytes(answer, "operations.#.id").Array() {
			b.operations <- id.Str
		}
		return err
	}
	err := poll(path + "&hold=0") // from here on the sidecar knows that a page is there
	go func() {
		for err := err; err == nil; {
			err = poll(path)
		}
	}()
	return err
}

func (b *scriptedBrowser) settle(ctx context.Context, body []byte) error {
	for _, recorded := range gjson.GetBytes(body, "results.#.id").Array() {
		select {
		case id := <-b.operations:
			body = bytes.Replace(body, []byte(recorded.Raw), []byte(`"`+id+`"`), 1)
		case <-time.After(replayTimeout):
			return fmt.Errorf("the sidecar handed the page no operation to settle")
		}
	}
	_, err := call(ctx, b.sidecar, http.MethodPost, surface.SettlePath, body)
	return err
}
