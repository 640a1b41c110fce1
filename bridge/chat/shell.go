package chat

import (
	"math"

	"github.com/tidwall/gjson"
)

// ShellType is the custom type of the message that stands for a "!command" which Easel ran in a terminal's
// session, where it cannot write Pi's own entry. Its details have that entry's fields.
const ShellType = "easel-shell"

// ConvertUnstored converts a "!command" that Pi has not stored yet. Its place on the branch is not known
// until then, so it gets a temporary id, which sorts after every other. Number orders several of them.
func (p Position) ConvertUnstored(run *PiMessage, number uint16, running bool) Message {
	p.Ordinal, p.Sub = math.MaxUint32, number%math.MaxUint16
	message := p.Convert(run)
	if running {
		message.Info.Finish, message.Info.Time.Completed = "", 0
		part := &message.Parts[0]
		metadata := decodeObject(part.State.Metadata)
		metadata.set("output", run.Output)
		part.State = &ToolState{
			Status: ToolRunning, Input: part.State.Input, Title: part.State.Title,
			Metadata: metadata.encode(), Time: &Span{Start: message.Info.Time.Created},
		}
	}
	return message
}

// ShellCommand is the command of a message of [KindBash].
func (m Message) ShellCommand() string {
	if m.Info.Kind != KindBash {
		return ""
	}
	return gjson.GetBytes(m.Parts[0].State.Input, "command").Str
}
