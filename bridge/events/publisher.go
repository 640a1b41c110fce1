package events

import (
	"reflect"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// SessionEvent is a pointer to an event that embeds [InSession].
type SessionEvent interface {
	Event
	setSession(id string)
}

// Publisher publishes the events of one session, in the order in which clients need them.
type Publisher struct {
	SessionID string
	Send      func(Event)
}

// Publish adds the session's id to an event, and sends it.
func (p Publisher) Publish(event SessionEvent) {
	event.setSession(p.SessionID)
	p.Send(event)
}

// Status publishes a status.
func (p Publisher) Status(status Status) {
	p.Publish(&StatusChanged{Status: status})
	if status == Idle {
		p.Publish(&SessionIdle{})
	}
}

// Failure publishes an error that belongs to no message, with its code if it is a refusal that has one.
func (p Publisher) Failure(err error) {
	p.Publish(&SessionFailed{Code: Code(refusal.CodeOf(err)), Error: unknownError(err.Error()), Detail: refusal.DetailOf(err)})
}

// OwnFailure publishes a failure that Easel has words for.
func (p Publisher) OwnFailure(code Code, details ...any) {
	p.Publish(&SessionFailed{Code: code, Error: unknownError(code.English(details...)), Detail: joinDetails(details)})
}

func unknownError(message string) chat.Error {
	return chat.Error{Name: chat.UnknownError, Data: chat.ErrorData{Message: message}}
}

// Notice publishes a notice of Easel's own.
func (p Publisher) Notice(level Level, code Code, details ...any) {
	p.Publish(&Notice{Level: level, Code: code, Message: code.English(details...), Detail: joinDetails(details)})
}

// NotSent shows the texts of prompts that will not be sent, so that the user can send them again.
func (p Publisher) NotSent(texts []string) {
	for _, text := range texts {
		p.Notice(Warning, NotSent, text)
	}
}

// Aborted shows the texts of prompts that an abort has kept from being sent.
func (p Publisher) Aborted(texts []string) {
	for _, text := range texts {
		p.Publish(&PromptAborted{Text: text})
	}
}

// Message brings clients from the version of a message that they had, which may be nil, to this one.
// A new message goes before its parts, and a completed one after them, because clients ignore
// the parts of a message that they do not know or that is completed.
func (p Publisher) Message(message chat.Message, had *chat.Message) {
	if had == nil || had.Info.ID != message.Info.ID {
		had = &chat.Message{Info: message.Info}
		p.Publish(&MessageUpdated{Info: message.Info})
	}
	before, after := partsByID(had.Parts), partsByID(message.Parts)
	for _, part := range had.Parts {
		if after[part.ID] == nil {
			p.Publish(&PartRemoved{MessageID: message.Info.ID, PartID: part.ID})
		}
	}
	for _, part := range message.Parts {
		p.Part(part, before[part.ID])
	}
	if !reflect.DeepEqual(had.Info, message.Info) {
		p.Publish(&MessageUpdated{Info: message.Info})
	}
}

func partsByID(parts []chat.Part) map[string]*chat.Part {
	byID := make(map[string]*chat.Part, len(parts))
	for i, part := range parts {
		byID[part.ID] = &parts[i]
	}
	return byID
}

// Part publishes a part, unless it equals the one that clients had.
func (p Publisher) Part(part chat.Part, had *chat.Part) {
	if !reflect.DeepEqual(had, &part) {
		p.Publish(&PartUpdated{Part: part})
	}
}
