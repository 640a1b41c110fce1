package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session"
)

// extensionRoutes serve what other extensions draw and run in a session.
func extensionRoutes(r *mux.Router, sc scope) {
	r.Handle("/api/easel/session/{id}/screen/{question}", handleInSession(sc, getScreen)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/screen/{question}", inSession(sc, pressKeys)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/renderings", inSession(sc, listRenderings)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/subagents", inSession(sc, listSubagents)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/subagents/stop", inSession(sc, stopSubagent)).Methods(http.MethodPost)
	r.Handle("/session/{id}/children", inSession(sc, listChildren)).Methods(http.MethodGet)
}

func getScreen(s *session.Session, w http.ResponseWriter, r *http.Request) error {
	columns, err := queryInt(r, "columns")
	if err != nil {
		return err
	}
	lines, eventID, err := s.Screen(mux.Vars(r)["question"]).Lines(r.Context(), int(columns))
	if err == nil {
		w.Header().Set("X-Event-Id", eventID)
		writeJSON(w, http.StatusOK, lines)
	}
	return err
}

func pressKeys(s *session.Session, r *http.Request) (bool, error) {
	body, err := decode[struct{ Keys []string }](r, smallBody)
	if err != nil {
		return false, err
	}
	if len(body.Keys) == 0 {
		return false, failWith(http.StatusBadRequest, `keys must be a list such as ["a", "\r"]`)
	}
	return true, s.Screen(mux.Vars(r)["question"]).Press(r.Context(), body.Keys)
}

func listRenderings(s *session.Session, r *http.Request) ([]events.Rendering, error) {
	return s.Renderings(r.URL.Query().Get("from"), r.URL.Query().Get("to"))
}

func listSubagents(s *session.Session, _ *http.Request) ([]events.Subagent, error) {
	return s.Subagents().List(), nil
}

func stopSubagent(s *session.Session, r *http.Request) (bool, error) {
	body, err := decode[struct{ ID string }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.Subagents().Stop(r.Context(), body.ID)
}

func listChildren(s *session.Session, r *http.Request) ([]chat.Session, error) {
	return s.Subagents().Sessions(r.Context())
}
