package main

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/skip2/go-qrcode"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

// phoneCode draws a terminal's link as a QR code, at the first allowed origin that a phone can reach.
func (o *options) phoneCode(terminal registry.Instance) ([]string, error) {
	if o.record != "" {
		return nil, errors.New("no QR code is made while recording, because the recording would hold the secret")
	}
	i := slices.IndexFunc(o.allowOrigins, isRemote)
	if i < 0 {
		return nil, fmt.Errorf(`a phone cannot reach %s. Put an HTTPS proxy in front of it, such as tailscale serve, `+
			`add "allowOrigin": "https://PROXY" to %s, and restart Easel with pi-easel stop and /easel`, terminal.URL, o.settingsPath())
	}
	terminal.URL = o.allowOrigins[i].String()
	lines, err := drawQR(terminal.Link(terminal.SessionID))
	return append(lines, "Scan this to open "+terminal.URL+". Whoever scans it can run commands as you."), err
}

func isRemote(origin *url.URL) bool {
	name := origin.Hostname()
	return strings.HasPrefix(origin.Scheme, "http") && name != "localhost" && !net.ParseIP(name).IsLoopback()
}

func drawQR(text string) ([]string, error) {
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil {
		return nil, err
	}
	// The library draws the light modules. Fixed colours keep them light in any theme.
	const whiteOnBlack, reset = "\x1b[38;5;231;48;5;16m", "\x1b[39;49m"
	var lines []string
	for line := range strings.Lines(code.ToSmallString(false)) {
		lines = append(lines, whiteOnBlack+strings.TrimSuffix(line, "\n")+reset)
	}
	return lines, nil
}
