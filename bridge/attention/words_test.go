package attention

import (
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/events"
)

func TestAnExcerptIsOnePlainLine(t *testing.T) {
	for text, want := range map[string]string{
		"## Done\n\nI changed **`a.go`** and `b_c`, see [docs](http://x).\n```go\nx * y\n```": "Done I changed a.go and b_c, see docs. x * y",
		"\x1b[31mred\x1b[0m \x1b]8;;http://x\x07link\x1b]8;;\x07\r\n\x00end":                  "red link end",
		strings.Repeat("界", 5000): strings.Repeat("界", maxExcerptRunes-1) + "…",
	} {
		if got := excerpt(withoutMarkdown(text)); got != want {
			t.Errorf("%.60q gives %q", text, got)
		}
	}
}

func TestAProvidersErrorIsCutDownToItsMessage(t *testing.T) {
	for text, want := range map[string]string{
		`529 {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`: "529 Overloaded",
		`400: {"message":"No such model"}`:                                                "400: No such model",
		`500 {"code":7}`:                                                                  `500 {"code":7}`,
		`expected { here`:                                                                 `expected { here`,
	} {
		if got := errorExcerpt(text); got != want {
			t.Errorf("%s gives %q", text, got)
		}
	}
}

func TestAnAlertIsWordedInEachLanguage(t *testing.T) {
	for _, test := range []struct {
		entry          events.Attention
		language, want string
	}{
		{events.Attention{Reason: events.Unread, Text: "Done.", Change: events.RunChange{Files: 1, Additions: 5}}, "en", "New session|Finished: 1 file, +5 −0\nDone."},
		{events.Attention{Reason: events.Unread, Change: events.RunChange{Files: 2, Deletions: 3}}, "pt", "Nova sessão|Terminou: 2 arquivos, +0 −3"},
		{events.Attention{Reason: events.Asking}, "zh", "新会话|等待你回答"},
		{events.Attention{Reason: events.Failed, Code: events.PiCrashed, Text: "Pi ended"}, "zh", "新会话|Pi 意外结束。再次发送即可继续。"},
		{events.Attention{Reason: events.Asking, Code: SetupFailed, Text: "npm ci"}, "zh", "新会话|初始化失败：npm ci"},
	} {
		if words := newAlert("New session", test.entry).Words[test.language]; words.Title+"|"+words.Body != test.want {
			t.Errorf("%+v gives %q", test.entry, words)
		}
	}
}
