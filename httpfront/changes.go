package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
)

func (s *Server) changeRoutes(r *mux.Router) {
	r.Handle("/session/{id}/diff", answer(s.diff)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/turns", answer(s.listTurns)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/changes", answer(s.review)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/changes/{revision}", handler(s.changedContent)).Methods(http.MethodGet)
}

func askedScope(r *http.Request) changes.Scope {
	query := r.URL.Query()
	return changes.Scope{MessageID: query.Get("messageID"), Onward: query.Get("onward") == "true"}
}

func (s *Server) diff(r *http.Request) ([]changes.FileDiff, error) {
	session, err := s.hub.Changes(sessionID(r))
	if err != nil {
		return nil, err
	}
	return session.Diff(r.Context(), askedScope(r))
}

func (s *Server) listTurns(r *http.Request) ([]changes.Turn, error) {
	session, err := s.hub.Changes(sessionID(r))
	if err != nil {
		return nil, err
	}
	return session.Turns(r.Context()), nil
}

func (s *Server) review(r *http.Request) (changes.Review, error) {
	session, err := s.hub.Changes(sessionID(r))
	if err != nil {
		return changes.Review{}, err
	}
	return session.Review(r.Context(), askedScope(r))
}

func (s *Server) changedContent(w http.ResponseWriter, r *http.Request) error {
	session, err := s.hub.Changes(sessionID(r))
	if err != nil {
		return err
	}
	data, err := session.Content(r.Context(), askedScope(r), mux.Vars(r)["revision"], r.URL.Query().Get("decode"))
	if err == nil {
		writeDownload(w, data)
	}
	return err
}

// withTurnDiffs gives each prompt whose turn changed files the SDK's summary, from which OpenCode's clients show the
// last turn. They offer that only for a project under git.
func (s *Server) withTurnDiffs(r *http.Request) func(chat.Message) any {
	type summary struct {
		Diffs []changes.FileDiff `json:"diffs"`
	}
	type info struct {
		chat.Info
		Summary summary `json:"summary"`
	}
	changed := map[string]bool{}
	session, err := s.hub.Changes(sessionID(r))
	if directory, _ := s.projectOf(r); err == nil && changes.InRepository(directory) {
		for _, turn := range session.Turns(r.Context()) {
			changed[turn.MessageID] = turn.Files > 0
		}
	}
	return func(message chat.Message) any {
		if !changed[message.Info.ID] || message.Info.Role != chat.RoleUser {
			return message
		}
		diffs, _ := session.Diff(r.Context(), changes.Scope{MessageID: message.Info.ID}) // it fails only for an unknown message
		return map[string]any{"info": info{message.Info, summary{diffs}}, "parts": message.Parts}
	}
}
