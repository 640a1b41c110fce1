package session

import (
	"cmp"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
)

// snapshot is what a session's loop has published for other goroutines to read. It is never written to.
type snapshot struct {
	blank     *chat.Session
	reusable  bool
	questions []dialogs.Open
	slept     int64

	// The rest is set while a Pi here holds the session.
	holder *Binding
	state  events.State
	lease  registry.Lease
	file   sessionFile
	used   bool // a client has made a request of that Pi
}

// summary describes a session about which the disk does not tell all: one that is held here, or is blank.
func (s *snapshot) summary(disk listing.Disk) (summary history.Summary, ok bool) {
	switch {
	case s.holder != nil:
		info := s.file.describe()
		info.ID, info.Directory = s.lease.SessionID, s.lease.Directory
		if s.blank != nil {
			info.Title = cmp.Or(info.Title, s.blank.Title)
		}
		info = disk.Complete(info, s.lease)
		if s.hasNoMessages() {
			info = disk.WithDraft(info)
		}
		return history.Summary{Session: info, Path: s.file.path}, true
	case s.blank != nil:
		return history.Summary{Session: disk.WithDraft(disk.Complete(*s.blank, registry.Lease{}))}, true
	}
	return summary, false
}

// hasNoMessages is for a session that is held here. What extensions say as an unused worker starts does not count.
func (s *snapshot) hasNoMessages() bool {
	if s.file.onDisk() || s.file.lost {
		return false
	}
	if s.lease.Kind == registry.Worker && !s.used {
		return true
	}
	last, _, err := s.file.memory.LeanPage(s.file.memory.Last(), "", 1)
	return err == nil && len(last) == 0
}

// idleState is the state of a session in which nothing runs. unsentErr is why its unsent text is only in memory, if it is.
func idleState(id string, slept int64, unsentErr error) events.State {
	state := events.State{SessionID: id, Status: events.Idle, ThinkingLevels: []string{}, Queue: []events.QueuedPrompt{}, Background: []events.Background{}, Slept: slept}
	if unsentErr != nil {
		state.UnsavedCode, state.Unsaved = events.DraftNotWritten, events.DraftNotWritten.English(unsentErr)
		state.UnsavedDetail = unsentErr.Error()
	}
	return state
}
