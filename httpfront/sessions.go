package httpfront

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/rpc"
)

// sessionRoutes list, make, describe and delete sessions.
type sessionRoutes struct{ scope }

func (s sessionRoutes) register(r *mux.Router) {
	r.Handle("/session", answer(s.listSessions)).Methods(http.MethodGet)
	r.Handle("/session", answer(s.createSession)).Methods(http.MethodPost)
	r.Handle("/session/status", answer(s.listStatuses)).Methods(http.MethodGet)
	r.Handle("/session/{id}", inSession(s.scope, getSession)).Methods(http.MethodGet)
	r.Handle("/session/{id}", inSession(s.scope, updateSession)).Methods(http.MethodPatch)
	r.Handle("/session/{id}", inSession(s.scope, deleteSession)).Methods(http.MethodDelete)
	r.Handle("/session/{id}/summarize", inSession(s.scope, compact)).Methods(http.MethodPost)
	r.Handle("/session/{id}/fork", inSession(s.scope, fork)).Methods(http.MethodPost)

	r.Handle("/api/easel/search", answer(s.search)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/state", inSession(s.scope, getState)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/warm", handleInSession(s.scope, warm)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/model", inSession(s.scope, configure)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/owner", answer(s.ownerLink)).Methods(http.MethodPost)
	r.Handle(ReleasePath("{id}"), answer(s.release)).Methods(http.MethodPost)
}

// ReleasePath is where one sidecar asks another to end a session's idle worker.
func ReleasePath(sessionID string) string { return "/api/easel/session/" + sessionID + "/release" }

func historyQuery(r *http.Request) (history.Query, error) {
	limit, limitErr := queryInt(r, "limit")
	since, sinceErr := queryInt(r, "start")
	return history.Query{Directory: askedRealDirectory(r), Since: since, Limit: int(limit)}, errors.Join(limitErr, sinceErr)
}

func (s sessionRoutes) listSessions(r *http.Request) ([]chat.Session, error) {
	query, err := historyQuery(r)
	if err != nil {
		return nil, err
	}
	s.picked.add(query.Directory)
	text := r.URL.Query().Get("search")
	if text == "" {
		return s.sessions.List(r.Context(), query)
	}
	hits, err := s.sessions.Search(r.Context(), text, query)
	return mapSlice(hits, func(hit listing.Hit) chat.Session { return hit.Session }), err
}

func (s sessionRoutes) search(r *http.Request) ([]listing.Hit, error) {
	query, err := historyQuery(r)
	if err != nil {
		return nil, err
	}
	return s.sessions.Search(r.Context(), r.URL.Query().Get("q"), query)
}

func (s sessionRoutes) createSession(r *http.Request) (chat.Session, error) {
	body, err := decode[struct {
		Title, Directory string
		Task, Reuse      bool
	}](r, smallBody)
	if err != nil {
		return chat.Session{}, err
	}
	directory := cmp.Or(body.Directory, s.directory(r))
	if body.Task {
		return s.sessions.Tasks().Create(r.Context(), directory, task.Label{Title: body.Title})
	}
	if body.Reuse && body.Title == "" {
		return s.sessions.ReuseOrCreate(directory)
	}
	return s.sessions.Create(directory, body.Title)
}

func (s sessionRoutes) listStatuses(*http.Request) (map[string]events.Status, error) {
	return s.sessions.Statuses(), nil
}

func getSession(s *session.Session, _ *http.Request) (chat.Session, error) {
	summary, err := s.Summary()
	return summary.Session, err
}

// switchTime is a time that a client sets to turn something on. It sends zero or null to turn that off.
type switchTime struct{ isGiven, isOn bool }

func (s *switchTime) UnmarshalJSON(data []byte) error {
	var milliseconds float64
	err := json.Unmarshal(data, &milliseconds)
	*s = switchTime{isGiven: true, isOn: milliseconds > 0}
	return err
}

func updateSession(s *session.Session, r *http.Request) (chat.Session, error) {
	body, err := decode[struct {
		Title *string
		Time  struct{ Pinned, Archived switchTime }
	}](r, smallBody)
	if err == nil && body.Title != nil {
		_, err = s.Rename(r.Context(), *body.Title)
	}
	if pinned := body.Time.Pinned; err == nil && pinned.isGiven {
		err = s.SetPinned(r.Context(), pinned.isOn)
	}
	switch archived := body.Time.Archived; {
	case err != nil || !archived.isGiven:
	case archived.isOn:
		err = s.Archive(r.Context())
	default:
		err = s.Unarchive(r.Context())
	}
	if err != nil {
		return chat.Session{}, err
	}
	return getSession(s, r)
}

func deleteSession(s *session.Session, r *http.Request) (bool, error) {
	return true, s.Delete(r.Context())
}

func compact(s *session.Session, r *http.Request) (bool, error) {
	body, err := decode[struct{ Instructions string }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.Compact(r.Context(), body.Instructions)
}

func fork(s *session.Session, r *http.Request) (chat.Session, error) {
	body, err := decode[struct{ MessageID string }](r, smallBody)
	if err != nil {
		return chat.Session{}, err
	}
	return s.Fork(r.Context(), body.MessageID)
}

func getState(s *session.Session, _ *http.Request) (events.State, error) { return s.State() }

func configure(s *session.Session, r *http.Request) (events.State, error) {
	body, err := decode[struct {
		Model    *rpc.ModelRef
		Thinking string
		Next     bool
	}](r, smallBody)
	switch {
	case err != nil:
	case body.Next:
		err = s.Composer().SetNextModel(r.Context(), events.ModelChoice{Model: body.Model, Thinking: thinkingLevel(body.Thinking)})
	default:
		err = s.Configure(r.Context(), body.Model, thinkingLevel(body.Thinking))
	}
	if err != nil {
		return events.State{}, err
	}
	return s.State()
}

// OwnerLink leads to the page of the sidecar that holds a session.
type OwnerLink struct {
	Link string `json:"link"`
}

func (s sessionRoutes) ownerLink(r *http.Request) (OwnerLink, error) {
	link, err := s.sessions.OwnerLink(sessionID(r))
	return OwnerLink{Link: link}, err
}

func (s sessionRoutes) release(r *http.Request) (bool, error) {
	return true, s.sessions.EndWorker(r.Context(), sessionID(r))
}

func warm(s *session.Session, w http.ResponseWriter, _ *http.Request) error {
	err := s.Warm()
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
