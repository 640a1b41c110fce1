package httpfront

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
)

func TestOtherClientsGetEventsInTheirOwnForm(t *testing.T) {
	in := events.InSession{SessionID: "s"}
	part := events.PartUpdated{InSession: in, Part: chat.Part{ID: "p", SessionID: "s", Type: chat.PartText, Text: new("hi")}}
	for _, test := range []struct {
		event                events.Event
		wantType, path, want string
	}{
		{part, "message.part.updated", "[sessionID,id,text,part.text]", `["s","p","hi","hi"]`},
		{events.StepStarted{InSession: in}, "session.status", "[sessionID,status.type]", `["s","busy"]`},
		{events.PromptAborted{InSession: in, Text: "hi"}, "session.error", "[sessionID,error.data.message]", `["s","Stopped before this was sent: hi"]`},
		{events.SessionIdle{InSession: in}, "session.idle", "@this", `{"sessionID":"s"}`},
	} {
		encoded, _ := events.Encode(test.event)
		got := forOtherClients(encoded)
		if !gjson.ValidBytes(got.Properties) || got.Type != test.wantType || gjson.GetBytes(got.Properties, test.path).Raw != test.want {
			t.Errorf("%s became %s %s", encoded.Type, got.Type, got.Properties)
		}
	}
}
