package session

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/notes"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// Notes opens the notes that the session has sent. It starts no Pi.
func (s *Session) Notes() (notes.Session, error) {
	directory, directoryErr := s.Directory()
	view, viewErr := s.View()
	if err := errors.Join(directoryErr, viewErr); err != nil {
		return notes.Session{}, err
	}
	shows, showsErr := view.transcript.Shows(view.leaf)
	knows, knowsErr := view.modelKnows()
	where := s.surfaceIn(directory)
	conversation := notes.Conversation{
		MessageOf: func(inputID string) string {
			if id := view.transcript.MessageOfInput(inputID); shows(id) {
				return id
			}
			return ""
		},
		IsReverted: func(messageID string) bool { return !knows(messageID) },
		EndOfRun:   view.endOfRun,
		AskPage: func(ctx context.Context, request notes.CheckRequest) (json.RawMessage, error) {
			return s.services.Surfaces.Queue.CheckNotes(ctx, where, request)
		},
		OnUpdate: func() {
			s.services.Feed.Publish(directory, events.NotesUpdated{InSession: events.InSession{SessionID: s.id}})
		},
	}
	return s.services.Notes.Session(where, conversation, s.changesOn(view, directory, shows)), errors.Join(showsErr, knowsErr)
}

// endOfRun finds the model's last word on a prompt. A prompt that comes before that word steers the same run.
func (v View) endOfRun(promptID string) (lastID string, ended bool) {
	messages, err := tailFrom(v.transcript, v.leaf, func(id string) bool { return id == promptID })
	if err != nil {
		return "", false
	}
	lastID, isAnswered := promptID, false
	for _, message := range messages {
		switch info := message.Info; {
		case info.Kind != "":
		case info.Role == chat.RoleUser && isAnswered:
			return lastID, true
		default:
			lastID, isAnswered = info.ID, info.Assistant != nil && info.Finish != "tool-calls"
		}
	}
	return lastID, !v.running
}

// addNotes has an input carry some notes, and keeps them for their receipts.
func (s *Session) addNotes(result rpc.PreStepResult, where surface.Session, inputID string, carried []surface.Note, language string) rpc.PreStepResult {
	if err := s.services.Notes.Add(where, inputID, carried); err != nil {
		slog.Warn("cannot keep the notes of a message", "session", s.id, "error", err)
	}
	return s.services.Surfaces.AddNotes(result, where, carried, language)
}
