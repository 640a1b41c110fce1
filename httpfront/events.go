package httpfront

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/live/feed"
)

func (s *Server) eventRoutes(r *mux.Router) {
	r.Handle("/global/event", handler(s.globalEvents)).Methods(http.MethodGet)
	r.Handle("/event", handler(s.projectEvents)).Methods(http.MethodGet)
}

const (
	// heartbeat lets a page notice a dead connection within seconds.
	heartbeat = 5 * time.Second
	// writeTimeout is how long a client may leave its socket full before it is dropped.
	writeTimeout = 15 * time.Second
)

func (s *Server) globalEvents(w http.ResponseWriter, r *http.Request) error {
	var lastDirectory string
	quoted := []byte(`""`)
	return s.streamEvents(w, r, func(frame []byte, event feed.Event) []byte {
		if event.Directory != lastDirectory {
			lastDirectory = event.Directory
			quoted, _ = json.Marshal(lastDirectory) // a string always encodes
		}
		return fmt.Appendf(frame, `{"directory":%s,"payload":%s}`, quoted, event.Payload)
	}, "")
}

func (s *Server) projectEvents(w http.ResponseWriter, r *http.Request) error {
	return s.streamEvents(w, r, func(frame []byte, event feed.Event) []byte {
		return append(frame, event.Payload...)
	}, askedProject(r))
}

// streamEvents writes the feed, or one folder's part of it, until the client leaves or falls behind.
func (s *Server) streamEvents(w http.ResponseWriter, r *http.Request, appendData func([]byte, feed.Event) []byte, only string) error {
	reader := s.hub.Follow(r.Header.Get("Last-Event-ID"))
	defer reader.Close()
	client := callerOf(r)
	if client.browser {
		s.countPages(1)
		defer s.countPages(-1)
		go s.hub.Kernels.PageOpened()
	}
	go s.hub.Documents.Watcher.Run(r.Context())
	go s.previews.Watch(r.Context())
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	w.Header().Set("X-Accel-Buffering", "no")
	response := http.NewResponseController(w)
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()

	position := reader.StartID
	batch := []feed.Event{serverEvent(position, "server.connected", &reader.Resumed)}
	for frame, following := []byte(nil), true; following; {
		for _, event := range batch {
			position = event.ID
			elsewhere := only != "" && event.Directory != "" && event.Directory != only
			if elsewhere || event.Terminal != "" && !client.follows(event.Terminal) {
				continue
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
			batch = append(batch[:0], serverEvent(position, "server.heartbeat", nil))
		case <-r.Context().Done():
			following = false
		}
	}
	return nil
}

func (s *Server) countPages(change int) {
	s.pagesMu.Lock()
	defer s.pagesMu.Unlock()
	s.pages += change
	if s.config.OnPages != nil {
		s.config.OnPages(s.pages)
	}
}

// ConnectionEvent holds the properties of server.connected and server.heartbeat.
type ConnectionEvent struct {
	Timestamp int64 `json:"timestamp"`
	// Resumed says, on connecting, whether the stream continues from the client's last event.
	Resumed *bool `json:"resumed,omitempty"`
}

// serverEvent is about one connection, and so is not in the feed. Its id is the client's place there.
func serverEvent(id, eventType string, resumed *bool) feed.Event {
	payload, _ := feed.Encode(id, eventType, ConnectionEvent{time.Now().UnixMilli(), resumed}) // this always encodes
	return feed.Event{ID: id, Payload: payload}
}
