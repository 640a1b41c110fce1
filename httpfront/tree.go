package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/live"
)

func (s *Server) treeRoutes(r *mux.Router) {
	r.Handle("/session/{id}/revert", answer(s.revert)).Methods(http.MethodPost)
	r.Handle("/session/{id}/unrevert", answer(s.unrevert)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/tree", answer(s.getTree)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/tree", answer(s.moveInTree)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/tree/changes", answer(s.previewMove)).Methods(http.MethodGet)
}

func (s *Server) revert(r *http.Request) (live.Moved, error) {
	body, err := decode[struct {
		MessageID string
		Files     bool
	}](r, smallBody)
	if err != nil {
		return live.Moved{}, err
	}
	return s.hub.Move(r.Context(), sessionID(r), live.Destination{Before: body.MessageID}, body.Files)
}

func (s *Server) unrevert(r *http.Request) (live.Moved, error) {
	return s.hub.Unrevert(r.Context(), sessionID(r))
}

func (s *Server) getTree(r *http.Request) ([]history.Node, error) {
	view, err := s.hub.View(sessionID(r))
	if err != nil {
		return nil, err
	}
	return append([]history.Node{}, view.Tree()...), nil
}

func (s *Server) moveInTree(r *http.Request) (live.Moved, error) {
	body, err := decode[struct {
		ID    string
		Files bool
	}](r, smallBody)
	if err != nil {
		return live.Moved{}, err
	}
	return s.hub.Move(r.Context(), sessionID(r), live.Destination{Node: body.ID}, body.Files)
}

func (s *Server) previewMove(r *http.Request) (changes.Review, error) {
	query := r.URL.Query()
	return s.hub.PreviewMove(r.Context(), sessionID(r), live.Destination{Before: query.Get("messageID"), Node: query.Get("id")})
}
