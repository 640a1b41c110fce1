package httpfront

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/live"
	"github.com/pi-easel/pi-easel/rpc"
)

func (s *Server) sessionRoutes(r *mux.Router) {
	r.Handle("/session", answer(s.listSessions)).Methods(http.MethodGet)
	r.Handle("/session", answer(s.createSession)).Methods(http.MethodPost)
	r.Handle("/session/status", answer(s.listStatuses)).Methods(http.MethodGet)
	r.Handle("/session/{id}", answer(s.getSession)).Methods(http.MethodGet)
	r.Handle("/session/{id}", answer(s.renameSession)).Methods(http.MethodPatch)
	r.Handle("/session/{id}", answer(s.deleteSession)).Methods(http.MethodDelete)
	r.Handle("/session/{id}/summarize", answer(s.compact)).Methods(http.MethodPost)
	r.Handle("/session/{id}/fork", answer(s.fork)).Methods(http.MethodPost)

	r.Handle("/api/easel/search", answer(s.search)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/state", answer(s.getState)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/warm", handler(s.warm)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/model", answer(s.configure)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/owner", answer(s.ownerLink)).Methods(http.MethodPost)
	r.Handle(ReleasePath("{id}"), answer(s.release)).Methods(http.MethodPost)
}

// ReleasePath is where one sidecar asks another to end a session's idle worker.
func ReleasePath(sessionID string) string { return "/api/easel/session/" + sessionID + "/release" }

func historyQuery(r *http.Request) (history.Query, error) {
	limit, limitErr := queryInt(r, "limit")
	since, sinceErr := queryInt(r, "start")
	return history.Query{Directory: askedProject(r), Since: since, Limit: int(limit)}, errors.Join(limitErr, sinceErr)
}

func (s *Server) listSessions(r *http.Request) ([]chat.Session, error) {
	query, err := historyQuery(r)
	if err != nil {
		return nil, err
	}
	s.picked.add(query.Directory)
	text := r.URL.Query().Get("search")
	if text == "" {
		return s.hub.Sessions(r.Context(), query)
	}
	hits, err := s.hub.Search(r.Context(), text, query)
	return mapSlice(hits, func(hit live.Hit) chat.Session { return hit.Session }), err
}

func (s *Server) search(r *http.Request) ([]live.Hit, error) {
	query, err := historyQuery(r)
	if err != nil {
		return nil, err
	}
	return s.hub.Search(r.Context(), r.URL.Query().Get("q"), query)
}

func (s *Server) createSession(r *http.Request) (chat.Session, error) {
	body, err := decode[struct{ Title, Directory string }](r, smallBody)
	if err != nil {
		return chat.Session{}, err
	}
	return s.hub.Create(cmp.Or(body.Directory, s.directory(r)), body.Title)
}

func (s *Server) listStatuses(*http.Request) (map[string]live.Status, error) {
	return s.hub.Statuses(), nil
}

func (s *Server) getSession(r *http.Request) (chat.Session, error) {
	return s.hub.Session(sessionID(r))
}

func (s *Server) renameSession(r *http.Request) (chat.Session, error) {
	body, err := decode[struct {
		Title *string
		Time  struct{ Archived *int64 }
	}](r, smallBody)
	switch {
	case err != nil:
		return chat.Session{}, err
	case body.Time.Archived != nil:
		return chat.Session{}, failWith(http.StatusNotImplemented, "Pi does not archive sessions; deleting one moves it to a trash folder")
	case body.Title == nil:
		return s.getSession(r)
	}
	return s.hub.Rename(r.Context(), sessionID(r), *body.Title)
}

func (s *Server) deleteSession(r *http.Request) (bool, error) {
	return true, s.hub.Delete(r.Context(), sessionID(r))
}

func (s *Server) compact(r *http.Request) (bool, error) {
	body, err := decode[struct{ Instructions string }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.hub.Compact(r.Context(), sessionID(r), body.Instructions)
}

func (s *Server) fork(r *http.Request) (chat.Session, error) {
	body, err := decode[struct{ MessageID string }](r, smallBody)
	if err != nil {
		return chat.Session{}, err
	}
	return s.hub.Fork(r.Context(), sessionID(r), body.MessageID)
}

func (s *Server) getState(r *http.Request) (live.State, error) { return s.hub.State(sessionID(r)) }

func (s *Server) configure(r *http.Request) (live.State, error) {
	body, err := decode[struct {
		Model    *rpc.ModelRef
		Thinking string
	}](r, smallBody)
	if err == nil {
		err = s.hub.Configure(r.Context(), sessionID(r), body.Model, body.Thinking)
	}
	if err != nil {
		return live.State{}, err
	}
	return s.getState(r)
}

// OwnerLink leads to the page of the sidecar that holds a session.
type OwnerLink struct {
	Link string `json:"link"`
}

func (s *Server) ownerLink(r *http.Request) (OwnerLink, error) {
	link, err := s.hub.OwnerLink(sessionID(r))
	return OwnerLink{Link: link}, err
}

func (s *Server) release(r *http.Request) (bool, error) {
	return true, s.hub.Release(r.Context(), sessionID(r))
}

func (s *Server) warm(w http.ResponseWriter, r *http.Request) error {
	err := s.hub.Prepare(sessionID(r))
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
