package registry

import (
	"net/url"
	"os"
	"strconv"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// Instance is a way into a running Easel. Each terminal has one, with its own sidecar's process
// and the address of the sidecar that serves it. So has a sidecar that was started by hand.
type Instance struct {
	Process
	URL       string `json:"url"`
	Token     string `json:"token"`
	Cwd       string `json:"cwd"`
	SessionID string `json:"sessionId"`
}

// Link opens the instance's page on a session.
func (i Instance) Link(sessionID string) string {
	link := i.URL + "/#token=" + url.QueryEscape(i.Token)
	if sessionID != "" {
		link += "&session=" + sessionID
	}
	return link
}

// Announce writes an instance's file.
func (r Registry) Announce(i Instance) error { return jsonfile.Write(r.instancePath(i.PID), i) }

// Withdraw removes it.
func (r Registry) Withdraw(pid int) error { return os.Remove(r.instancePath(pid)) }

// Instance finds a running sidecar. A host that has no terminal of its own is found by the host file.
func (r Registry) Instance(pid int) (Instance, bool) {
	if instance, running := read[Instance](r.instancePath(pid)); running {
		return instance, true
	}
	if host, running := r.Host(); running && host.PID == pid && host.URL != "" {
		return host.Instance, true
	}
	return Instance{}, false
}

// Instances lists the running sidecars, and sweeps away the files of the others.
func (r Registry) Instances() []Instance {
	live, stale := readAll[Instance](r.Path("instances"))
	for _, path := range stale {
		_ = os.Remove(path) // another sidecar may have swept it first
	}
	return live
}

func (r Registry) instancePath(pid int) string { return r.Path("instances", strconv.Itoa(pid)+".json") }
