package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/notes"
	"github.com/pi-easel/pi-easel/bridge/session"
)

// noteRoutes serve the notes that have been sent. Those that have not are part of the draft.
func noteRoutes(r *mux.Router, sc scope) {
	r.Handle("/api/easel/session/{id}/notes", inNotes(sc, listNotes)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/notes/{note}", inNotes(sc, resolveNote)).Methods(http.MethodPatch)
	r.Handle("/api/easel/session/{id}/receipts", inNotes(sc, listReceipts)).Methods(http.MethodGet)
}

func inNotes[T any](sc scope, serve func(notes.Session, *http.Request) (T, error)) handler {
	return inSession(sc, func(s *session.Session, r *http.Request) (result T, err error) {
		sent, err := s.Notes()
		if err != nil {
			return result, err
		}
		return serve(sent, r)
	})
}

func listNotes(sent notes.Session, r *http.Request) ([]notes.Listed, error) {
	return sent.List(r.Context()), nil
}

func resolveNote(sent notes.Session, r *http.Request) (bool, error) {
	body, err := decode[struct{ Resolved *bool }](r, smallBody)
	if err != nil {
		return false, err
	}
	if body.Resolved == nil {
		return false, failWith(http.StatusBadRequest, "resolved must be true or false")
	}
	return true, sent.Resolve(mux.Vars(r)["note"], *body.Resolved)
}

func listReceipts(sent notes.Session, r *http.Request) (notes.Receipts, error) {
	return sent.Receipts(r.Context(), r.URL.Query().Get("messageID"))
}
