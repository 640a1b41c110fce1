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

// record stores a request if it can make the sidecar speak to the parent Pi, or change what it says.
func (s *Server) record(r *http.Request) error {
	if s.config.Recorder == nil || strings.HasPrefix(r.URL.Path, loginPath) {
		return nil
	}
	polls := r.URL.Path == surface.PollPath
	if !polls && r.Method != http.MethodPost && r.Method != http.MethodPatch {
		return nil
	}
	body, err := readBody(r, largeBody)
	r.Body = io.NopCloser(bytes.NewReader(body))
	var named struct{ SessionID string }
	if err != nil || len(body) > 0 && json.Unmarshal(body, &named) != nil {
		return err
	}
	terminal := s.hub.Pis.LatestSession()
	if polls || terminal != "" && (named.SessionID == terminal || strings.Contains(r.URL.Path, terminal)) {
		s.config.Recorder.Record(rpc.Step{Client: &rpc.ClientRequest{Method: r.Method, Path: r.URL.RequestURI(), Body: body}})
	}
	return nil
}
