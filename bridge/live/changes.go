package live

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/session"
)

// Destination is a place in a session's tree.
type Destination = session.Destination

// Moved is a session that has gone to another place in its tree.
type Moved struct {
	chat.Session
	// Files is what became of the project's files, if they moved too.
	Files *changes.Followed `json:"files,omitempty"`
}

// MarshalJSON adds Files to the session's own encoding, which would otherwise stand for the whole.
func (m Moved) MarshalJSON() ([]byte, error) {
	encoded, err := json.Marshal(m.Session)
	if err != nil || m.Files == nil {
		return encoded, err
	}
	files, err := json.Marshal(m.Files)
	return fmt.Appendf(bytes.TrimSuffix(encoded, []byte("}")), `,"files":%s}`, files), err
}

// Changes opens what a session's turns did to its project's files. It starts no Pi.
func (h *Hub) Changes(id string) (changes.Session, error) {
	return query(h, id, (*session.Session).Changes)
}

// PreviewMove lists the files that would follow a move.
func (h *Hub) PreviewMove(ctx context.Context, id string, to Destination) (changes.Review, error) {
	return query(h, id, func(s *session.Session) (changes.Review, error) { return s.PreviewMove(ctx, to) })
}

// Move takes the conversation to a destination and, if asked, the files too.
func (h *Hub) Move(ctx context.Context, id string, to Destination, withFiles bool) (Moved, error) {
	return h.moveAndDescribe(id, func(s *session.Session) (*changes.Followed, error) { return s.Move(ctx, to, withFiles) })
}

// Unrevert brings back what was reverted, with the files if they went too.
func (h *Hub) Unrevert(ctx context.Context, id string) (Moved, error) {
	return h.moveAndDescribe(id, func(s *session.Session) (*changes.Followed, error) { return s.Unrevert(ctx) })
}

// TieToRevert has [Hub.Unrevert] reverse some undos, if the session is reverted.
func (h *Hub) TieToRevert(id string, undoIDs []string) error {
	return h.command(id, func(s *session.Session) error { return s.TieToRevert(undoIDs) })
}

func (h *Hub) moveAndDescribe(id string, move func(*session.Session) (*changes.Followed, error)) (moved Moved, err error) {
	if moved.Files, err = query(h, id, move); err != nil {
		return Moved{}, err
	}
	moved.Session, err = h.Session(id)
	return moved, err
}

func (h *Hub) titleOf(sessionID string) string {
	info, _ := h.Session(sessionID) // one that has been deleted has no title
	return info.Title
}

func (h *Hub) announceChanges(sessionID, directory string) {
	event.Publisher{Feed: h.Feed, SessionID: sessionID, Directory: directory}.Publish("easel.changes", event.Properties{})
}
