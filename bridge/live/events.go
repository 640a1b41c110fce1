package live

import (
	"reflect"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/live/feed"
	"github.com/pi-easel/pi-easel/rpc"
)

// Status is what a session is doing, in the SDK's form.
type Status struct {
	Type    string `json:"type"`
	Attempt int    `json:"attempt,omitempty"`
	Message string `json:"message,omitempty"`
	Next    int64  `json:"next,omitempty"`
}

var (
	idle = Status{Type: "idle"}
	busy = Status{Type: "busy"}
)

// State is what the page shows around a transcript.
type State struct {
	SessionID      string            `json:"sessionID"`
	Status         Status            `json:"status"`
	Model          *rpc.ModelRef     `json:"model,omitempty"`
	Thinking       string            `json:"thinking,omitempty"`
	ThinkingLevels []string          `json:"thinkingLevels"`
	Queue          []rpc.Queued      `json:"queue"`
	Compacting     bool              `json:"compacting"`
	Waiting        *rpc.Dialog       `json:"waiting,omitempty"`
	Context        *rpc.ContextUsage `json:"context,omitempty"`
	Untrusted      bool              `json:"untrusted"`
}

// properties holds the fields of most events. Each sets the few that its type has.
type properties struct {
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
	Level     string      `json:"level,omitempty"`
	Message   string      `json:"message,omitempty"`
	Code      string      `json:"code,omitempty"`
	Previous  string      `json:"previous,omitempty"`
}

// announcer publishes the events of one session.
type announcer struct {
	feed      *feed.Feed
	id        string
	directory string
}

func (h *Hub) announcer(id, directory string) announcer { return announcer{h.Feed, id, directory} }

func (a announcer) publish(eventType string, p properties) {
	p.SessionID = a.id
	a.feed.Publish(a.directory, eventType, p)
}

func (a announcer) publishStatus(status Status) {
	a.publish("session.status", properties{Status: status})
	if status == idle {
		a.publish("session.idle", properties{})
	}
}

func (a announcer) publishFailure(message string) {
	a.publish("session.error", properties{Error: &chat.Error{Name: chat.UnknownError, Data: chat.ErrorData{Message: message}}})
}

func (a announcer) notify(level, message string) {
	a.publish("easel.notice", properties{Level: level, Message: message})
}

// publishPart sends the part both flat, for PiAgentUI, and nested, for the SDK.
func (a announcer) publishPart(part chat.Part) {
	a.feed.Publish(a.directory, "message.part.updated", struct {
		chat.Part
		Nested chat.Part `json:"part"`
	}{part, part})
}

// publishMessage brings clients from the version of a message that they have, if any, to this one.
// They drop a part whose message they have not seen, and stop listening once it is completed.
func (a announcer) publishMessage(message chat.Message, had *chat.Message) {
	if had == nil || had.Info.ID != message.Info.ID {
		had = &chat.Message{Info: message.Info}
		a.publish("message.updated", properties{Info: message.Info})
	}
	for _, part := range had.Parts {
		if !slices.ContainsFunc(message.Parts, func(p chat.Part) bool { return p.ID == part.ID }) {
			a.publish("message.part.removed", properties{MessageID: message.Info.ID, PartID: part.ID})
		}
	}
	for _, part := range message.Parts {
		if !slices.ContainsFunc(had.Parts, func(p chat.Part) bool { return p.ID == part.ID && reflect.DeepEqual(p, part) }) {
			a.publishPart(part)
		}
	}
	if !reflect.DeepEqual(had.Info, message.Info) {
		a.publish("message.updated", properties{Info: message.Info})
	}
}
