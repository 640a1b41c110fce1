package live

import (
	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
)

// Changes opens what a session's turns did to its project's files. It starts no Pi.
func (h *Hub) Changes(id string) (changes.Session, error) {
	directory, err := h.Directory(id)
	if err != nil {
		return changes.Session{}, err
	}
	view, err := h.View(id)
	if err != nil {
		return changes.Session{}, err
	}
	shows, err := view.Shows()
	return h.Checkpoints.Session(id, directory, shows), err
}

func (h *Hub) announceChanges(sessionID, directory string) {
	event.Publisher{Feed: h.Feed, SessionID: sessionID, Directory: directory}.Publish("easel.changes", event.Properties{})
}
