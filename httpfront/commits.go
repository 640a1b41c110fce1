package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/session"
)

func commitRoutes(r *mux.Router, sc scope) {
	r.Handle("/api/easel/session/{id}/head", inChanges(sc, getHead)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/commit", inChanges(sc, commit)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/commit/preview", inChanges(sc, previewCommit)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/commit/stop", inChanges(sc, stopCommit)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/commit/message", inSession(sc, writeCommitMessage)).Methods(http.MethodPost)
}

func getHead(recorded changes.Session, r *http.Request) (changes.Head, error) {
	return recorded.WorkDir.Head(r.Context()), nil
}

func commit(recorded changes.Session, r *http.Request) (changes.Committed, error) {
	request, err := decode[changes.CommitRequest](r, smallBody)
	if err != nil {
		return changes.Committed{}, err
	}
	return recorded.Commits.Commit(r.Context(), request)
}

func previewCommit(recorded changes.Session, r *http.Request) (changes.CommitPreview, error) {
	chosen, err := decode[changes.CommitFiles](r, smallBody)
	if err != nil {
		return changes.CommitPreview{}, err
	}
	return recorded.Commits.Preview(r.Context(), chosen.Whole)
}

func stopCommit(recorded changes.Session, _ *http.Request) (bool, error) {
	return recorded.Commits.Stop(), nil
}

// WrittenMessage is the model's proposal for a commit.
type WrittenMessage struct {
	Message string `json:"message"`
}

func writeCommitMessage(s *session.Session, r *http.Request) (WrittenMessage, error) {
	chosen, err := decode[changes.CommitFiles](r, smallBody)
	if err != nil {
		return WrittenMessage{}, err
	}
	message, err := s.WriteCommitMessage(r.Context(), chosen)
	return WrittenMessage{message}, err
}
