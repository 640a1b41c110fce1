package history

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

func TestALeanPageEqualsAWholeOneMadeLean(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", `\`, `"`, "\n", "\x01", "é", "画", "😀", `\u`}
	long := func() string {
		var text strings.Builder
		for some := pieces[random.IntN(len(pieces)):]; text.Len() < chunkBytes; {
			text.WriteString(some[random.IntN(len(some))])
		}
		return text.String()
	}
	s := newScript(1)
	for range 6 {
		s.user(long())
		s.assistant("toolUse", `{"type":"toolCall","id":"c","name":"bash","arguments":{"command":`+quote(long())+`}}`)
		failure := quote(long() + "\nCommand exited with code 3")
		s.message("toolResult", `"toolCallId":"c","isError":true,"content":[{"type":"text","text":`+failure+`}]`)
		s.reply(long())
	}
	store := newTestStore(t)
	transcript := store.open(store.save(s))
	lean := func(messages []chat.Message, _ bool, err error) string {
		check(t, err)
		for i := range messages {
			messages[i] = messages[i].Lean()
		}
		return encode(t, messages)
	}
	got := lean(transcript.LeanPage(transcript.Last(), "", 0))
	same(t, got == lean(transcript.Page(transcript.Last(), "", 0)), true)
	same(t, strings.Count(got, `"exit":3`), 6)
}
