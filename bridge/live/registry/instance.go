package registry

import (
	"net/url"
	"os"
	"strconv"
)

// Instance is a running sidecar.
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
func (r Registry) Announce(i Instance) error { return write(r.instancePath(i.PID), i) }

// Withdraw removes it.
func (r Registry) Withdraw(pid int) error { return os.Remove(r.instancePath(pid)) }

// Instance finds a running sidecar.
func (r Registry) Instance(pid int) (Instance, bool) { return read[Instance](r.instancePath(pid)) }

// Instances lists the running sidecars, and sweeps away the files of the others.
func (r Registry) Instances() []Instance {
	live, stale := readAll[Instance](r.Path("instances"))
	for _, path := range stale {
		_ = os.Remove(path) // another sidecar may have swept it first
	}
	return live
}

func (r Registry) instancePath(pid int) string { return r.Path("instances", strconv.Itoa(pid)+".json") }
