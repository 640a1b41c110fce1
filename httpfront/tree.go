package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/session"
)

func treeRoutes(r *mux.Router, sc scope) {
	r.Handle("/session/{id}/revert", inSession(sc, revert)).Methods(http.MethodPost)
	r.Handle("/session/{id}/unrevert", inSession(sc, unrevert)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/tree", inSession(sc, getTree)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/tree", inSession(sc, moveInTree)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/tree/changes", inSession(sc, previewMove)).Methods(http.MethodGet)
}

func revert(s *session.Session, r *http.Request) (session.Moved, error) {
	body, err := decode[struct {
		MessageID string
		Files     bool
	}](r, smallBody)
	if err != nil {
		return session.Moved{}, err
	}
	return s.Tree().Move(r.Context(), session.Destination{Before: body.MessageID}, body.Files)
}

func unrevert(s *session.Session, r *http.Request) (session.Moved, error) {
	return s.Tree().Unrevert(r.Context())
}

func getTree(s *session.Session, _ *http.Request) ([]history.Node, error) {
	view, err := s.View()
	if err != nil {
		return nil, err
	}
	return append([]history.Node{}, view.Tree()...), nil
}

func moveInTree(s *session.Session, r *http.Request) (session.Moved, error) {
	body, err := decode[struct {
		ID    string
		Files bool
	}](r, smallBody)
	if err != nil {
		return session.Moved{}, err
	}
	return s.Tree().Move(r.Context(), session.Destination{Node: body.ID}, body.Files)
}

func previewMove(s *session.Session, r *http.Request) (changes.Review, error) {
	query := r.URL.Query()
	return s.Tree().PreviewMove(r.Context(), session.Destination{Before: query.Get("messageID"), Node: query.Get("id")})
}
