package httpfront

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/httpfront/preview"
)

// eventRoutes stream the feed. What only a listening client can see is watched only while one listens.
type eventRoutes struct {
	hub      *bridge.Hub
	previews *preview.Manager
	onPages  func(open int)

	mu    sync.Mutex
	pages int
}

func (s *eventRoutes) register(r *mux.Router) {
	r.Handle("/global/event", handler(s.globalEvents)).Methods(http.MethodGet)
	r.Handle("/event", handler(s.folderEvents)).Methods(http.MethodGet)
}

const (
	// heartbeat lets a page notice a dead connection within seconds.
	heartbeat = 5 * time.Second
	// writeTimeout is how long a client may leave its socket full before it is dropped.
	writeTimeout = 15 * time.Second
)

func appendPayload(frame []byte, event events.Encoded) []byte {
	return fmt.Appendf(frame, `{"id":"%s","type":"%s","properties":%s}`, event.ID, event.Type, event.Properties)
}

func (s *eventRoutes) globalEvents(w http.ResponseWriter, r *http.Request) error {
	var lastDirectory string
	quoted := []byte(`""`)
	return s.stream(w, r, "", func(frame []byte, event events.Encoded) []byte {
		if event.Directory != lastDirectory {
			lastDirectory = event.Directory
			quoted, _ = json.Marshal(lastDirectory) // a string always encodes
		}
		return append(appendPayload(fmt.Appendf(frame, `{"directory":%s,"payload":`, quoted), event), '}')
	})
}

func (s *eventRoutes) folderEvents(w http.ResponseWriter, r *http.Request) error {
	return s.stream(w, r, askedRealDirectory(r), appendPayload)
}

// stream writes the feed, or only one folder's part of it, until the client leaves or falls behind.
func (s *eventRoutes) stream(w http.ResponseWriter, r *http.Request, only string, appendData func([]byte, events.Encoded) []byte) error {
	reader := s.hub.Feed.Follow(r.Header.Get("Last-Event-ID"))
	defer reader.Close()
	client, lean := callerOf(r), r.Header.Get("X-Easel-Lean") == "1"
	if client.browser {
		s.countPages(1)
		defer s.countPages(-1)
		go s.hub.Kernels.PageOpened()
	}
	s.hub.Sessions.WatchExternal()
	go s.hub.Documents.Watcher.Run(r.Context())
	go s.previews.Watch(r.Context())
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	w.Header().Set("X-Accel-Buffering", "no")
	response := http.NewResponseController(w)
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()

	position := reader.StartID
	batch := []events.Encoded{connectionEvent(position, events.Connected{Timestamp: time.Now().UnixMilli(), Resumed: reader.Resumed})}
	for frame, following := []byte(nil), true; following; {
		for _, event := range batch {
			position = event.ID
			elsewhere := only != "" && event.Directory != "" && event.Directory != only
			if elsewhere || event.Terminal != "" && !client.follows(event.Terminal) {
				continue
			}
			if !lean {
				event = forOtherClients(event)
			}
			frame = append(appendData(fmt.Appendf(frame[:0], "id: %s\ndata: ", event.ID), event), "\n\n"...)
			_ = response.SetWriteDeadline(time.Now().Add(writeTimeout))
			if _, err := w.Write(frame); err != nil {
				return nil // the client has gone
			}
		}
		if cap(frame) > smallBody {
			frame = nil // one image is no reason to keep its buffer for hours
		}
		clear(batch)
		_ = response.Flush() // a failure ends the request's context
		select {
		case <-reader.Ready():
			batch, following = reader.Next(batch[:0])
		case <-beat.C:
			batch = append(batch[:0], connectionEvent(position, events.Heartbeat{Timestamp: time.Now().UnixMilli()}))
		case <-r.Context().Done():
			following = false
		}
	}
	return nil
}

func (s *eventRoutes) countPages(added int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages += added
	if s.onPages != nil {
		s.onPages(s.pages)
	}
}

// connectionEvent encodes an event about one connection, which is not in the feed. Its id is the client's place there.
func connectionEvent(id string, event events.Event) events.Encoded {
	encoded, _ := events.Encode(event) // these always encode
	encoded.ID = id
	return encoded
}
