package attention

import (
	"testing"

	"github.com/pi-easel/pi-easel/bridge/events"
)

func TestAnAlertHasEaselsOwnQuestionInEachLanguage(t *testing.T) {
	asking := events.Attention{Reason: events.Asking, Text: "Let the agent change a.csv?", Code: "allow-write", Detail: "a.csv"}
	for language, want := range map[string]string{
		"en": "Waiting for you: Let the agent change a.csv?", "pt": "Permitir que o agente altere a.csv?", "zh": "允许代理修改 a.csv？",
	} {
		if got := newAlert("title", asking).Words[language].Body; got != want {
			t.Errorf("%s: got %q, want %q", language, got, want)
		}
	}
}
