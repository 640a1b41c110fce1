package httpfront

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/events"
)

// follow opens an event stream, and returns it with a function that reads its next event.
func follow(t *testing.T, url, lastID string) (io.Reader, func() gjson.Result) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	request.Header.Set("Authorization", "Bearer secret")
	request.Header.Set("Last-Event-ID", lastID)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(response.Body)
	return lines, func() gjson.Result {
		for {
			line, err := lines.ReadString('\n')
			if err != nil {
				t.Fatal(err)
			}
			if data, ok := strings.CutPrefix(line, "data: "); ok && !strings.Contains(data, "server.heartbeat") {
				return gjson.Parse(data)
			}
		}
	}
}

func TestAClientThatStopsReadingIsDroppedSlowsNobodyAndMustResync(t *testing.T) {
	s := newServer(t, nil)
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	stalled, nextStalled := follow(t, server.URL+"/global/event", "")
	start := nextStalled().Get("payload.id").Str
	_, next := follow(t, server.URL+"/global/event", "")
	next()

	const beyondSocketBuffers = 24
	megabyte := strings.Repeat("x", 1<<20)
	for range events.MaxBytes>>20 + beyondSocketBuffers {
		s.hub.Feed.Publish("/project", events.EditorTextSet{Text: megabyte})
		if event := next(); event.Get("directory").Str != "/project" {
			t.Fatalf("got %.100s", event)
		}
	}
	if received, _ := io.Copy(io.Discard, stalled); received > beyondSocketBuffers<<20 {
		t.Errorf("the stalled client got %d bytes before its stream ended", received)
	}
	if _, next := follow(t, server.URL+"/global/event", start); next().Get("payload.properties.resumed").Raw != "false" {
		t.Error("it was not told to resync")
	}
}

func TestTheBareStreamResumesAndKeepsToItsFolder(t *testing.T) {
	s := newServer(t, nil)
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	start := s.hub.Feed.LastID()
	s.hub.Feed.Publish("/other", events.FileUpdated{Path: "theirs"})
	s.hub.Feed.Publish("/project", events.FileUpdated{Path: "ours"})
	_, next := follow(t, server.URL+"/event?directory=/project", start)
	if connected, event := next(), next(); !connected.Get("properties.resumed").Bool() || event.Get("properties.path").Str != "ours" {
		t.Errorf("got %s, then %s", connected, event)
	}
}

func TestAQuietStreamHasAHeartbeat(t *testing.T) {
	s := newServer(t, nil)
	s.hub.Sessions.WatchExternal() // the watch on files cannot run in a bubble
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*heartbeat+time.Second)
		defer cancel()
		w := httptest.NewRecorder()
		if err := (&eventRoutes{hub: s.hub, previews: s.previews}).folderEvents(w, httptest.NewRequestWithContext(ctx, http.MethodGet, "/event", nil)); err != nil {
			t.Fatal(err)
		}
		if beats := strings.Count(w.Body.String(), "server.heartbeat"); beats != 2 {
			t.Errorf("%d beats in\n%s", beats, w.Body)
		}
	})
}
