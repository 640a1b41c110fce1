package main

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/skip2/go-qrcode"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/settings"
)

// phoneCode draws a terminal's link as a QR code, at the first allowed origin that a phone can reach.
func (o *options) phoneCode(terminal registry.Instance, origins []string) ([]string, error) {
	if o.Record != "" {
		return nil, errors.New("no QR code is made while recording, because the recording would hold the secret")
	}
	i := slices.IndexFunc(origins, isRemote)
	if i < 0 {
		return nil, fmt.Errorf(`a phone cannot reach %s. Type /easel, and in the page choose Settings, Devices, Add a phone`, terminal.URL)
	}
	terminal.URL = origins[i]
	lines, err := drawQR(terminal.Link(terminal.SessionID))
	return append(lines, "Scan this to open "+terminal.URL+". Whoever scans it can run commands as you."), err
}

func isRemote(origin string) bool {
	name := settings.Hostname(origin)
	return strings.HasPrefix(origin, "http") && name != "localhost" && !net.ParseIP(name).IsLoopback()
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
