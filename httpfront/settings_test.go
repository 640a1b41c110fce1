package httpfront

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/settings"
)

func TestAnOriginIsAllowedAndRemovedAtOnceButNotByItsOwnPage(t *testing.T) {
	s := newHost(t, Config{Settings: settings.Open(settings.Config{Path: settings.Path(t.TempDir()), Started: settings.Defaults(), IsHost: true})})
	for _, step := range []struct {
		origin, body string
		status       int
		answer       string
	}{
		{"https://a.example", `{}`, http.StatusForbidden, "not allowed"},
		{"", `{"addOrigin":"HTTPS://a.example/"}`, http.StatusOK, `"allowOrigin":["https://a.example"]`},
		{"https://a.example", `{"removeOrigin":"https://a.example"}`, http.StatusConflict, "origin-in-use"},
		{"", `{"port":"1"}`, http.StatusBadRequest, "invalid"},
		{"", `{"removeOrigin":"https://a.example"}`, http.StatusOK, `"allowOrigin":[]`},
		{"https://a.example", `{}`, http.StatusForbidden, "not allowed"},
	} {
		w := ask(s, "PATCH", "/api/easel/settings", step.body, "Authorization", "Bearer token-a", "Origin", step.origin)
		if w.Code != step.status || !strings.Contains(w.Body.String(), step.answer) {
			t.Errorf("%+v: %d %s", step, w.Code, w.Body)
		}
	}
}
