package surface

import (
	"github.com/pi-easel/pi-easel/bridge/attachments"
	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/kernel"
)

// Broker is the surface bridge of one sidecar. Each of its parts has its own state and its own lock.
type Broker struct {
	Queue   *Queue
	Modules *Modules
	Tools   *Tools

	withCurrentLines func(directory string, selection Selection) Selection
}

// Config is what the pre-step and the agent's tools work with.
type Config struct {
	Kernels  *kernel.Manager
	Tabs     *browser.Tabs
	Unseen   UnseenPage
	Attempts *documents.Attempts
	// WithCurrentLines renumbers lines of a diff that have moved in their file. It is asked as a selection is sent.
	WithCurrentLines func(directory string, selection Selection) Selection
}

// NewBroker does no I/O.
func NewBroker(config Config) *Broker {
	queue := &Queue{browsers: map[string]*poller{}}
	tools := &Tools{queue: queue, performer: performer{queue, config.Unseen, config.Attempts}, kernels: config.Kernels, tabs: config.Tabs}
	return &Broker{Queue: queue, Modules: &Modules{}, Tools: tools, withCurrentLines: config.WithCurrentLines}
}

// Session is the session that a call is for.
type Session struct {
	ID string
	// Directory is the folder that the session works in. Every file's path is confined to it, or else to Attachments.
	Directory string
	// Attachments has the files that can be read and selected in, but not changed.
	Attachments attachments.Store
}

// RootFor is the folder that confines a path which is to be read.
func (s Session) RootFor(path string) string { return s.Attachments.RootFor(s.Directory, path) }
