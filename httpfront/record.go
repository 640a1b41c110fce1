package httpfront

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// record notes a request if it can make the sidecar speak to the parent Pi, or change what it says.
func (s *Server) record(r *http.Request) error {
	if s.config.Recorder == nil {
		return nil
	}
	path := r.URL.Path
	onBridge := path == surface.PollPath || path == surface.SettlePath
	changes := r.Method == http.MethodPost || r.Method == http.MethodPatch
	terminal := s.hub.Terminal()
	onTerminal := terminal != "" && strings.Contains(path, terminal) || path == "/api/messages/send" || strings.HasPrefix(path, "/api/sessions/")
	if !onBridge && (!changes || !onTerminal) {
		return nil
	}
	body, err := readBody(r, largeBody)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if err == nil && (len(body) == 0 || json.Valid(body)) {
		s.config.Recorder.Record(rpc.Step{Client: &rpc.ClientRequest{Method: r.Method, Path: r.URL.RequestURI(), Body: body}})
	}
	return err
}
