package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

func serve(ctx context.Context, opts options) error {
	startLogging(opts, os.Stderr)
	a := newApp(opts)
	defer a.close()
	printLink := func(_ context.Context, i registry.Instance) { fmt.Println("Easel:", i.Link("")) }
	c := &credential{
		app: a, onRenew: printLink, file: a.instanceFile(os.Getpid()),
		instance: registry.Instance{Process: registry.FindProcess(os.Getpid()), Cwd: a.cwd},
	}
	if err := a.listenByHand(c); err != nil {
		return err
	}
	printLink(ctx, c.current())
	<-ctx.Done()
	return nil
}

// stdioAlone serves one Pi on a port of its own, and ends with it.
func stdioAlone(ctx context.Context, opts options) error {
	a := newApp(opts)
	if opts.Record != "" {
		script, err := os.OpenFile(opts.Record, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		defer script.Close()
		a.recorder = rpc.NewRecorder(script)
	}
	defer a.close()
	t := a.newTerminal(a.hello(purposeRelay), a.listenAlone)
	if !opts.byPi {
		if err := a.listenByHand(t.credential); err != nil {
			return err
		}
	}
	t.serve(ctx, stdioPipe{})
	return nil
}

// listenAlone serves with a key file that is named for the token. So an open page outlasts a
// restart with the same token, and no sidecar that stands alone shares the host's keys.
func (a *app) listenAlone(port int, token string) error {
	digest := sha256.Sum256([]byte("keys of " + token))
	a.keyFile = a.registry.Path("keys", fmt.Sprintf("%x.json", digest[:8]))
	return a.listen(port)
}

// listenByHand serves at once, with the token that the flags name or else a new one.
func (a *app) listenByHand(c *credential) (err error) {
	token := a.token
	if token == "" {
		if token, err = keptToken(a.tokenFile); err != nil {
			return err
		}
	}
	a.keepKeys.Store(a.token != "" || a.tokenFile != "")
	if err := a.listenAlone(a.Port, token); err != nil {
		return err
	}
	c.keptIn = a.tokenFile
	c.admit(token)
	return nil
}

// keptToken reads the secret from a file, writing a new one there first if need be.
func keptToken(path string) (string, error) {
	if path == "" {
		return rand.Text(), nil
	}
	data, err := os.ReadFile(path)
	if token := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text()
	return token, keepToken(path, token)
}

func keepToken(path, token string) error {
	return workspace.WriteAtomic(path, []byte(token+"\n"), 0o600)
}
