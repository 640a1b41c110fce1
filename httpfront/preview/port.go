package preview

import (
	"errors"
	"log/slog"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"

	"github.com/pi-easel/pi-easel/bridge/browser"
)

// listen takes the port that the app had before, since what it has stored in the browser belongs to that. If the port is
// taken, as by another sidecar, it takes another for now.
func (m *Manager) listen(app browser.App) (net.Listener, error) {
	remembered := m.config.Apps.Get(app).Port
	listener, err := listenAwayFrom(m.config.SidecarPorts(), remembered)
	if err != nil || remembered != 0 {
		return listener, err
	}
	if err := m.config.Apps.Update(app, func(p *browser.Preferences) { p.Port = portOf(listener) }); err != nil {
		slog.Warn("cannot remember a preview's port", "error", err)
	}
	return listener, nil
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

// listenAwayFrom takes the preferred port or a random one, on which no sidecar would ever listen. An app can leave a
// service worker at its origin, which must not come to control Easel's page.
func listenAwayFrom(sidecarPorts []int, preferred int) (listener net.Listener, err error) {
	const lowest, highest, fallbackRange, attempts = 20_000, 32_000, 200, 50
	for attempt := range attempts {
		port := preferred
		if attempt > 0 || port == 0 {
			port = lowest + rand.IntN(highest-lowest)
		}
		if slices.ContainsFunc(sidecarPorts, func(taken int) bool { return max(taken-port, port-taken) <= fallbackRange }) {
			continue
		}
		if listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			return listener, nil
		}
	}
	return nil, errors.Join(errors.New("found no free port for the preview"), err)
}
