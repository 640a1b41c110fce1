package httpfront

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
)

// forOtherClients restates an event for OpenCode's SDK and for PiAgentUI, which know only OpenCode's types.
func forOtherClients(event events.Encoded) events.Encoded {
	switch event.Type {
	case events.TypeOf(events.PartUpdated{}): // PiAgentUI reads the part's fields from the properties, and the SDK from "part"
		part := []byte(gjson.GetBytes(event.Properties, "part").Raw)
		event.Properties = slices.Concat(part[:len(part)-len("}")], []byte(`,"part":`), part, []byte("}"))
	case events.TypeOf(events.StepStarted{}): // PiAgentUI never fetches the status, so it is repeated at each step
		return restate(event, func(step events.StepStarted) events.Event {
			return events.StatusChanged{InSession: step.InSession, Status: events.Busy}
		})
	case events.TypeOf(events.PromptAborted{}): // they know neither notices nor the draft, but they show errors
		return restate(event, func(aborted events.PromptAborted) events.Event {
			failure := chat.Error{Name: chat.UnknownError, Data: chat.ErrorData{Message: "Stopped before this was sent: " + aborted.Text}}
			return events.SessionFailed{InSession: aborted.InSession, Error: failure}
		})
	}
	return event
}

// restate puts another event in an event's place in the feed. Events of these types always decode and encode.
func restate[E events.Event](encoded events.Encoded, convert func(E) events.Event) events.Encoded {
	var event E
	_ = json.Unmarshal(encoded.Properties, &event)
	converted, _ := events.Encode(convert(event))
	encoded.Type, encoded.Properties = converted.Type, converted.Properties
	return encoded
}

// thinkingLevel reads a variant. OpenCode's word for no choice is "default".
func thinkingLevel(variant string) string {
	if variant == "default" {
		return ""
	}
	return variant
}
