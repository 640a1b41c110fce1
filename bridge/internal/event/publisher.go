// Package event is what clients are told about a session, and the order in which they need it.
package event

import (
	"reflect"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/live/feed"
)

// Properties holds the fields of most events. Each sets the few that its type has.
type Properties struct {
	SessionID string      `json:"sessionID"`
	Info      any         `json:"info,omitempty"`
	Status    Status      `json:"status,omitzero"`
	Error     *chat.Error `json:"error,omitempty"`
	MessageID string      `json:"messageID,omitempty"`
	PartID    string      `json:"partID,omitempty"`
	Field     string      `json:"field,omitempty"`
	Delta     string      `json:"delta,omitempty"`
	RequestID string      `json:"requestID,omitempty"`
	Answers   [][]string  `json:"answers,omitempty"`
	Level     string      `json:"level,omitempty" ts:"NoticeLevel"`
	Message   string      `json:"message,omitempty"`
	Code      string      `json:"code,omitempty"`
	Previous  string      `json:"previous,omitempty"`
	ID        string      `json:"id,omitempty"`
	Text      string      `json:"text,omitempty"`
	Revision  *int64      `json:"revision,omitempty"`
}

// Publisher publishes the events of one session.
type Publisher struct {
	Feed      *feed.Feed
	SessionID string
	Directory string
}

// Publish adds the session's id to the properties.
func (p Publisher) Publish(eventType string, properties Properties) {
	properties.SessionID = p.SessionID
	p.Feed.Publish(p.Directory, eventType, properties)
}

// Terminal says that a terminal has moved to this session, from the previous one if it had any.
func (p Publisher) Terminal(terminalID, previous string) {
	p.Feed.PublishFor(terminalID, p.Directory, "easel.terminal", Properties{SessionID: p.SessionID, Previous: previous})
}

// State publishes a new state.
func (p Publisher) State(state State) { p.Feed.Publish(p.Directory, "easel.state", state) }

// Question publishes a dialog that has opened.
func (p Publisher) Question(question Question) {
	p.Feed.Publish(p.Directory, "question.asked", question)
}

// Status publishes a status.
func (p Publisher) Status(status Status) {
	p.Publish("session.status", Properties{Status: status})
	if status == Idle {
		p.Publish("session.idle", Properties{})
	}
}

// Reset tells clients to read the transcript again.
func (p Publisher) Reset() { p.Publish("easel.reset", Properties{}) }

// Failure publishes an error that belongs to no message.
func (p Publisher) Failure(message string) {
	p.Publish("session.error", Properties{Error: &chat.Error{Name: chat.UnknownError, Data: chat.ErrorData{Message: message}}})
}

// Notice shows the user a message. Its level is info, warning or error.
func (p Publisher) Notice(level, message string) {
	p.Publish("easel.notice", Properties{Level: level, Message: message})
}

// CodedNotice is a notice of Easel's own, which the page says in its language by the code.
func (p Publisher) CodedNotice(level, code, message string) {
	p.Publish("easel.notice", Properties{Level: level, Message: message, Code: code})
}

// NotSent shows prompts that will not be sent, so that the user can send them again.
func (p Publisher) NotSent(texts []string) {
	for _, text := range texts {
		p.Publish("easel.notice", Properties{Level: "warning", Message: text, Code: "not-sent"})
	}
}

// StoppedUnsent is NotSent for OpenCode's clients, which know neither notices nor the draft, but show errors.
func (p Publisher) StoppedUnsent(texts []string) {
	for _, text := range texts {
		p.Failure("Stopped before this was sent: " + text)
	}
}

// Message brings clients from the version of a message that they have, if any, to this one.
// They drop a part whose message they have not seen, and stop listening once it is completed.
func (p Publisher) Message(message chat.Message, had *chat.Message) {
	if had == nil || had.Info.ID != message.Info.ID {
		had = &chat.Message{Info: message.Info}
		p.Publish("message.updated", Properties{Info: message.Info})
	}
	before, after := partsByID(had.Parts), partsByID(message.Parts)
	for _, part := range had.Parts {
		if after[part.ID] == nil {
			p.Publish("message.part.removed", Properties{MessageID: message.Info.ID, PartID: part.ID})
		}
	}
	for _, part := range message.Parts {
		p.Part(part, before[part.ID])
	}
	if !reflect.DeepEqual(had.Info, message.Info) {
		p.Publish("message.updated", Properties{Info: message.Info})
	}
}

func partsByID(parts []chat.Part) map[string]*chat.Part {
	byID := make(map[string]*chat.Part, len(parts))
	for i, part := range parts {
		byID[part.ID] = &parts[i]
	}
	return byID
}

// Part sends a part unless clients have it as it is. It goes both flat, for PiAgentUI, and nested, for the SDK.
func (p Publisher) Part(part chat.Part, had *chat.Part) {
	if reflect.DeepEqual(had, &part) {
		return
	}
	p.Feed.Publish(p.Directory, "message.part.updated", struct {
		chat.Part
		Nested chat.Part `json:"part"`
	}{part, part})
}
