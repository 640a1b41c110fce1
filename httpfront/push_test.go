package httpfront

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/events"
)

func subscriptionAt(t *testing.T, endpoint string) string {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	point := base64.RawURLEncoding.EncodeToString(key.PublicKey().Bytes())
	return fmt.Sprintf(`{"endpoint":%q,"expirationTime":null,"keys":{"p256dh":%q,"auth":"AAAAAAAAAAAAAAAAAAAAAA"}}`, endpoint, point)
}

func TestASubscriptionEndsWithItsCredential(t *testing.T) {
	for name, test := range map[string]struct {
		end  func(s *Server, service string)
		want []string
	}{
		"nothing":             {func(*Server, string) {}, []string{"/browser", "/script"}},
		"the keys go":         {func(s *Server, _ string) { _ = s.DropKeys() }, []string{"/script"}},
		"sign out everywhere": {func(s *Server, _ string) { askWith(s, "token-b", "POST", "/api/easel/sign-out") }, nil},
		"it unsubscribes": {func(s *Server, service string) {
			ask(s, "DELETE", pushPath, `{"endpoint":"`+service+`/script"}`, "Authorization", "Bearer token-a")
		}, []string{"/browser"}},
	} {
		t.Run(name, func(t *testing.T) {
			paths := make(chan string, 2)
			service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { paths <- r.URL.Path }))
			defer service.Close()
			s := newHost(t, Config{Port: 4747, AgentDir: t.TempDir()})
			for path, secret := range map[string]string{"/browser": trade(t, s, "token-a", ""), "/script": "token-a"} {
				if w := ask(s, "POST", pushPath, subscriptionAt(t, service.URL+path), "Authorization", "Bearer "+secret); w.Code != http.StatusNoContent {
					t.Fatalf("%s: %d %s", path, w.Code, w.Body)
				}
			}
			test.end(s, service.URL)
			s.push.Send(t.Context(), events.Alert{})
			var got []string
			for range test.want {
				got = append(got, <-paths)
			}
			s.Close()
			if slices.Sort(got); !slices.Equal(got, test.want) || len(paths) > 0 {
				t.Errorf("the pushes went to %v, and to %d more", got, len(paths))
			}
		})
	}
}

func TestTheUnseenPageNeitherReadsNorSubscribes(t *testing.T) {
	s := newHost(t, Config{AgentDir: t.TempDir()})
	secret, revoke := s.admitUnseen()
	defer revoke()
	for _, route := range [][2]string{
		{"PUT", "/api/easel/attention/viewing"}, {"PUT", "/api/easel/attention/read"}, {"POST", "/api/easel/attention/import"}, {"POST", pushPath},
	} {
		if w := askWith(s, secret, route[0], route[1]); w.Code != http.StatusForbidden {
			t.Errorf("%v gives %d", route, w.Code)
		}
	}
}
