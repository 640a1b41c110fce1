package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/peer"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/rpc"
)

// tellTimeout is how long a terminal has to confirm a message. A suspended Pi finds the message in
// its pipe when it continues, so there is no need to wait longer.
const tellTimeout = time.Second

// terminal is one Pi that the user started, whether it speaks on this process's stdio or through a relay.
type terminal struct {
	app        *app
	pi         *peer.Terminal
	credential *credential
	env        []string
	// listen opens the app's port for a terminal that has no token yet.
	listen func(port int, token string) error
	// onCommand, if any, is told the command that starts another Pi like this one, and where that has Easel from.
	onCommand func(command []string, extension string)
}

func (a *app) newTerminal(from hello, listen func(port int, token string) error) *terminal {
	t := &terminal{app: a, env: from.Env, listen: listen}
	t.credential = &credential{
		app: a, onRenew: t.sendToken, file: a.instanceFile(from.PID),
		instance: registry.Instance{Process: registry.FindProcess(from.PID), Cwd: from.Cwd},
	}
	config := peer.TerminalConfig{
		SessionDir: from.SessionDir, Recorder: a.recorder,
		Initialize: t.initialize, OpenPage: t.openPage, OnSession: t.credential.setSession,
	}
	if from.PID != os.Getpid() { // without Env, the hub takes this Pi's command for projects that have no terminal
		config.Env = from.Env
	}
	t.pi = a.hub.Pis.NewTerminal(config)
	t.credential.id = t.pi.ID()
	return t
}

// serve speaks to the terminal until it leaves or ctx ends.
func (t *terminal) serve(ctx context.Context, pipe io.ReadWriteCloser) {
	t.pi.Serve(ctx, pipe)
	t.credential.unpublish()
	t.credential.setSession("")
	_ = pipe.Close()
}

func (t *terminal) initialize(params rpc.InitializeParams) (rpc.InitializeResult, error) {
	if t.onCommand != nil && len(params.Command) > 0 && params.Extension != "" {
		t.onCommand(params.Command, params.Extension)
	}
	if t.credential.current().Token == "" {
		if err := t.admit(params); err != nil {
			return rpc.InitializeResult{}, err
		}
	}
	return rpc.InitializeResult{Version: rpc.Version, URL: t.app.url(), Recording: t.app.recorder != nil}, nil
}

// admit accepts the token that the extension brings, unless another program may know it by now.
func (t *terminal) admit(params rpc.InitializeParams) error {
	a, token := t.app, cmp.Or(params.Token, t.app.token, rand.Text())
	if err := t.listen(cmp.Or(params.Port, a.Port), token); err != nil {
		return err
	}
	// Only a terminal that had a sidecar before names a port. Clients go on sending its token there, whoever listens now.
	if params.Port == 0 || params.Port == a.address.Port && !a.isOutdated(token, time.UnixMilli(params.TokenSince)) {
		t.credential.admit(token)
		return nil
	}
	a.renewed.Store(true)
	t.credential.admit(rand.Text())
	go t.sendToken(context.Background(), t.credential.current()) // no answer is read until initialize has returned
	return nil
}

func (t *terminal) sendToken(ctx context.Context, instance registry.Instance) {
	t.tell(ctx, rpc.TokenSet, rpc.TokenParams{Token: instance.Token})
}

// tell sends a message about the link, and waits a moment for the extension to confirm it.
func (t *terminal) tell(ctx context.Context, method string, params any) {
	ctx, cancel := context.WithTimeout(ctx, tellTimeout)
	defer cancel()
	_ = t.pi.Call(ctx, method, params, nil) // a terminal that is slow, or has just left, is no failure
}

func (t *terminal) openPage(_ context.Context, params rpc.OpenParams) (rpc.Opened, error) {
	instance := t.credential.current()
	result := rpc.Opened{SessionID: instance.SessionID}
	var err error
	switch {
	case params.QR:
		result.QR, err = t.app.phoneCode(instance, t.app.settings.Running().AllowOrigin)
	case !params.LinkOnly && t.app.script == "" && t.app.openBrowser(instance.Link(instance.SessionID), t.env):
		result.Opened = true
	}
	return result, err
}
